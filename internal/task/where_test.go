package task

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestWherePicksRows(t *testing.T) {
	for _, c := range []struct{ objective, where, want string }{
		{"fit: n ~ a*t", "t >= 2", "[{n [5 10] []} {t [2 4] []}] 1 dropped, 1 filtered"},
		{"fit: n ~ a*t", "t != 3", "[{n [3 5 10] []} {t [1 2 4] []}] 0 dropped, 1 filtered"},
		{"fit: t ~ a", "n != 5", "[{t [1 4] []}] 1 dropped, 1 filtered"},
		{"let: {last: 2, early(x): x <= last}\nminimize: a*sum(n)", "early(t) and E > e", "[{n [3 5] []}] 0 dropped, 2 filtered"},
	} {
		p, err := load(t, head+c.objective, "data.where="+c.where)
		if err != nil {
			t.Errorf("%s: %v", c.where, err)
			continue
		}
		if got := fmt.Sprintf("%v %d dropped, %d filtered", p.Data.Columns, p.Data.Dropped, p.Data.Filtered); got != c.want {
			t.Errorf("%s: %s, want %s", c.where, got, c.want)
		}
		if note := fmt.Sprintf("data.where left out %d row(s)", p.Data.Filtered); !strings.HasPrefix(p.Notes()[0], note) {
			t.Errorf("%s: the notes are %q", c.where, p.Notes())
		}
	}
}

func TestWhereIsRefused(t *testing.T) {
	for where, want := range map[string]string{
		"t > 1 and tt < 3":            `run.yaml:3:20: unknown name "tt"`,
		"t >":                         "run.yaml:3:",
		"t > 9":                       "run.yaml:3:10: no row of the data is left",
		"t > a":                       "cannot depend on the variables",
		"1 > 0":                       "uses no column",
		"sqrt(1 - t)":                 "NaN, in line 3 of d.csv",
		"note > 0":                    `d.csv:2: column 4 ("note")`,
		"sum(t for i in range(10^9))": "operations",
	} {
		_, err := load(t, "data:\n  file: d.csv\n  where: "+where+"\nvariables: {a: [0, 1]}\nfit: t ~ a")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", where, err, want)
		}
	}
}

func TestWhereLeavesPredictionsAlone(t *testing.T) {
	p := testkit.Must(load(t, head+"fit: n ~ a*t", "data.where=t > 2"))
	var out strings.Builder
	testkit.Check(t, Prediction{Table: p.Run.Data.File}.Write(&out, p.Run, spec.Result{Variables: spec.Values{{Name: "a", Numbers: []float64{2}}, {Name: "b", Numbers: []float64{1, 1}}}}))
	if want := "t,predicted\n1,2\n2,4\n3,6\n4,8\n"; out.String() != want {
		t.Errorf("%q, want %q", out.String(), want)
	}
}

func TestFormulasShareTheColumns(t *testing.T) {
	for _, overrides := range [][]string{nil, {"data.where=t > 1"}} {
		p := testkit.Must(load(t, head+"fit: n ~ a*t", overrides...))
		if _, data := p.Problem.OnDevice(64).OpenCL("f", 64); &data[1][0] != &p.Data.Columns[0].Numbers[0] {
			t.Errorf("with %q the columns were copied", overrides)
		}
	}
}

func TestRowsKeepTheirPlaces(t *testing.T) {
	p := testkit.Must(load(t, head+"fit: n ~ a*t", "data.where=t >= 2"))
	if got := p.Data.Place(0) + ", " + p.Data.Place(1); got != "line 3 of d.csv, line 5 of d.csv" {
		t.Error(got)
	}
	if got := (dataset.Data{}).Place(1); got != "row 2 of the data" {
		t.Error(got)
	}
}
