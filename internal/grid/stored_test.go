package grid

import (
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// The files in testdata are never rewritten: what a release stored must open in every later one.

var writeFixtures = flag.Bool("write-fixtures", false, "write the fixture of format 2 again, as scripts/fixtures does")

func TestAProblemInFormat1OpensWhole(t *testing.T) {
	want := dataset.Data{
		Columns: []dataset.Column{{Name: "y", Numbers: []float64{0, 1, 1}}, {Name: "x", Numbers: []float64{0.5, -2, 1e300}}},
		Dropped: 1, Filtered: 2, Labels: []string{"no", "yes"}, Skipped: []string{"remark"}, Source: "// caf\xe9",
	}
	want.Reading.HeaderLine, want.Reading.Separator, want.Reading.Sheet, want.Reading.Decimal = 3, ';', "Sheet 2", ","
	want.Reading.Headers = []dataset.Header{{Name: "x", Text: "X (mm)", Column: 4}}
	p := testkit.Must(DecodeProblem(testkit.Must(os.ReadFile("testdata/problem-1.bin"))))
	if !reflect.DeepEqual(p.Data, want) || p.Digest != "cc7f21bf0f92ee503c11a1120b159dcd" {
		t.Errorf("got %+v with the digest %s", p.Data, p.Digest)
	}
}

func TestAProblemInFormat2OpensWhole(t *testing.T) {
	const fixture = "testdata/problem-2.bin"
	run := testkit.Must(spec.Parse("run.yaml", []byte("data: /absent/d.csv\nvariables: {a: {min: 0, max: 1, per: well}}\nfit: y ~ a*D[1][0] + v[2]\nseed: 1")))
	run.Let = []spec.Definition{
		{Name: "D", Matrix: &spec.Matrix{File: "/absent/d.csv", Numbers: []float64{1, 2, 3, 4}, Columns: 2}},
		{Name: "v", Matrix: &spec.Matrix{File: "/absent/v.csv", Numbers: []float64{5, 6, 7}}},
	}
	want := testkit.Must(task.WithData(run, dataset.Data{Columns: []dataset.Column{
		{Name: "y", Numbers: []float64{7.5, 8, 9}}, {Name: "well", Numbers: []float64{0, 1, 1}, Labels: []string{"A", "B"}},
	}}))
	if *writeFixtures {
		s := newStore(t)
		testkit.Check(t, os.WriteFile(fixture, testkit.Must(s.Get(t.Context(), testkit.Must(s.PutProblem(t.Context(), want)))), 0o600))
	}
	got := testkit.Must(DecodeProblem(testkit.Must(os.ReadFile(fixture))))
	if !reflect.DeepEqual(got.Data, want.Data) || !reflect.DeepEqual(got.Run.Let, want.Run.Let) || got.Digest != want.Digest {
		t.Errorf("got %+v with %+v", got.Data, got.Run.Let)
	}
}

func TestARecordInFormat1OpensWhole(t *testing.T) {
	s, ctx := newStore(t), t.Context()
	testkit.Check(t, s.write(ctx, "slot.1", testkit.Must(os.ReadFile("testdata/record-1.json"))))
	testkit.Must(s.put(ctx, "slot.1.7.1", []byte("older")))
	if c := loads(t, s, []byte("older"), 1); c.Epoch != 8 || c.checkpoints[0].SHA256 != core.Checksum([]byte("older")) {
		t.Errorf("got %+v", c)
	}
}
