package grid

import (
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func line(rows int) *task.Task {
	x, y := make([]float64, rows), make([]float64, rows)
	for i := range rows {
		x[i], y[i] = float64(i), float64(i)/3
	}
	return testkit.Must(task.WithData(
		testkit.Must(spec.Parse("run.yaml", []byte("data: d.csv\nvariables: {a: [0, 1]}\nfit: y ~ a*x\nseed: 1"))),
		dataset.Data{
			Columns: []dataset.Column{{Name: "y", Numbers: y}, {Name: "x", Numbers: x}},
			Dropped: 1, Filtered: 2, Reading: dataset.Reading{Decimal: ","}, Source: "// caf\xe9",
		}))
}

func TestAStoredProblemComesBackWhole(t *testing.T) {
	s, p := newStore(t), line(partBytes/8+3)
	blob := testkit.Must(s.PutProblem(t.Context(), p))
	if again := testkit.Must(s.PutProblem(t.Context(), p)); again != blob {
		t.Errorf("stored as %v, and then as %v", blob, again)
	}
	data := testkit.Must(s.Get(t.Context(), blob))
	if got := testkit.Must(DecodeProblem(data)); !reflect.DeepEqual(got.Data, p.Data) || got.Digest != p.Digest {
		t.Error("the problem has changed")
	}
	if _, err := DecodeProblem(data[:len(data)-8]); err == nil {
		t.Error("a problem that lacks a number was read")
	}
}

func TestMatricesTravelWithAProblem(t *testing.T) {
	base := line(3)
	run := *base.Run
	run.Fit, run.Let = "y ~ a*D[1][0] + v[2]", []spec.Definition{
		{Name: "D", Matrix: &spec.Matrix{File: "/absent/d.csv", Numbers: []float64{1, 2, 3, 4}, Columns: 2}},
		{Name: "v", Matrix: &spec.Matrix{File: "/absent/v.csv", Numbers: []float64{5, 6, 7}}},
	}
	s, p := newStore(t), testkit.Must(task.WithData(&run, base.Data))
	data := testkit.Must(s.Get(t.Context(), testkit.Must(s.PutProblem(t.Context(), p))))
	if got := testkit.Must(DecodeProblem(data)); !reflect.DeepEqual(got.Run.Let, run.Let) || got.Digest != p.Digest {
		t.Error("the problem has changed")
	}
	if _, err := DecodeProblem(data[:len(data)-8]); err == nil {
		t.Error("a matrix that lacks a number was read")
	}
	if plain := testkit.Must(encodeHead(base)); data[0] != 2 || plain[0] != 1 {
		t.Errorf("the format is %d with matrices, and %d without", data[0], plain[0])
	}
}

func TestARunFileThatNoIslandCouldReadIsRefused(t *testing.T) {
	p := line(3)
	p.Run.Name = strings.Repeat("n", spec.MaxFileBytes)
	if _, err := encodeHead(p); err == nil || !strings.Contains(err.Error(), "4 MiB") {
		t.Errorf("got %v", err)
	}
}
