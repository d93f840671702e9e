package task

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func tableFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "d.csv")
	testkit.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func fitTo(t *testing.T, table, fit string, overrides ...string) (*Task, error) {
	run, err := spec.Parse("run.yaml", []byte("variables: {a: [0, 5]}\ndata: "+tableFile(t, table)+"\nfit: "+fit), overrides...)
	if err != nil {
		return nil, err
	}
	return New(run)
}

func TestNamesFindTheirColumns(t *testing.T) {
	for _, c := range []struct{ header, fit, set, want string }{
		{"X,Y,E", "y ~ a*x\nweight: 1/e^2", "", `"e" could be the number or the column "E"; for the column, add {e: E} to data.columns`},
		{"X,Y,E", "y ~ a*x\nweight: 1/e^2", "data.columns={e: E}", "[{y Y 2} {x X 1} {e E 3}]"},
		{"X,Y,E", "y ~ a*e^(-2*x)", "", "[{y Y 2} {x X 1}]"},
		{"X,Y,E", "y ~ a*e*E", "", "[{y Y 2} {E E 3}]"},
		{"x,y,e", "y ~ a*x\nweight: 1/e^2", "", "[{y y 2} {x x 1} {e e 3}]"},
		{"x,y,e", "y ~ a*e^x", "", "write exp(x) for e^x"},
		{"x,y,e", "y ~ a*e**x", "data.columns={error: e}", "[{y y 2} {x x 1}]"},
		{"x,y,pi", "y ~ a*sin(pi*x)", "", `"pi" could be the number or the column "pi"`},
		{"x,y,pi", "pi ~ a*x", "", "[{pi pi 3} {x x 1}]"},
		{"x,y,\u00b5", "y ~ a*\u03bc", "", "[{y y 2} {\u03bc \u00b5 3}]"},
		{"x,y,I/\u03bcA", "y ~ a*i", "data.columns={i: I/\u00b5A}", "{i I/\u03bcA 3}"},
		{"x,y,I/\xb5A", "y ~ a*i", "data.columns={i: I/\u00b5A}", "data.encoding: windows-1252"},
		{"0,0,0", "c2 ~ a*c1", "", "set data.header to false"},
		{"0,0,0", "c2 ~ a*c1", "data.header=false", "[{c2 c2 2} {c1 c1 1}]"},
		{"x,y,z", "y ~ a*x", "data.elapsed={day: days}", `no column "day"`},
		{"x,y,z", "y ~ a*x", "data.elapsed={x: weeks}", "must be days, hours, minutes or seconds"},
	} {
		p, err := fitTo(t, c.header+"\n1,2,3\n4,5,6\n", c.fit, strings.Split(c.set, "\n")[:min(1, len(c.set))]...)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(p.Data.Reading.Headers)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s with %s: %s; want %s", c.header, c.fit, got, c.want)
		}
	}
}

func TestNotesNameTheLinesLeftOut(t *testing.T) {
	for _, overrides := range [][]string{nil, {"data.where=x > 0"}} {
		p := testkit.Must(fitTo(t, "x,y\ns,m\n1,2\n2,\n3,4\nTotal,6\n", "y ~ a*x", overrides...))
		notes := strings.Join(p.Notes(), "\n")
		for _, want := range []string{"left out (line 4)", `line 2, starting "s m"`, `line 6, starting "Total 6"`} {
			if !strings.Contains(notes, want) {
				t.Errorf("%q lacks %q", notes, want)
			}
		}
	}
}

func TestNewRowsAreReadAsTheRunsWere(t *testing.T) {
	p := testkit.Must(fitTo(t, "day,y,e\n13/02/2021,2,1\n12/02/2021,4,1\n", "y ~ a*day*e", "data.elapsed={day: days}"))
	saved := func() *spec.Run { return testkit.Must(spec.Parse("run.yaml", p.Run.YAML())) }
	if testkit.Must(New(saved())).Digest != p.Digest {
		t.Error("the resolved run is another problem")
	}
	for table, want := range map[string]string{
		"day,e\n01/03/2021,1\n": "day,e,predicted\n17,1,34\n",
		"day\n01/03/2021\n":     `the data has no column "e"`,
	} {
		run := saved()
		run.Data.File = tableFile(t, table)
		var out strings.Builder
		err := Prediction{Table: run.Data.File}.Write(&out, run, spec.Result{Variables: spec.Values{{Name: "a", Numbers: []float64{2}}}})
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, want) {
			t.Errorf("%s; want %s", got, want)
		}
	}
}
