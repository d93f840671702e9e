package problem

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/genome"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func discoveryOf(t *testing.T, table, discover string) (*Problem, error) {
	path := filepath.Join(t.TempDir(), "d.csv")
	testkit.Check(t, os.WriteFile(path, []byte(table), 0o600))
	run, err := spec.Parse("run.yaml", []byte("data: "+path+"\ndiscover: "+discover))
	if err != nil {
		return nil, err
	}
	return New(run)
}

const birds = ",Wing (mm),mass,place,kind\n0,1,2,a,Tern\n1,2,3,b,=gull\n2,3,5,c,tern\n3,4,7,d,\n4,5,8,e,=gull\n"

func TestTheTableDecidesKindAndInputs(t *testing.T) {
	p := testkit.Must(discoveryOf(t, birds, "{target: kind}"))
	d := p.Discovery
	if got := fmt.Sprintln(d.Kind, d.Inputs, p.Run.Data.Columns, d.classes, p.Data.Dropped, p.Data.Skipped); got != "classification [Wing_mm mass] map[Wing_mm:Wing (mm)] [Tern =gull] 1 [ place]\n" {
		t.Error(got)
	}
	if again := testkit.Must(New(testkit.Must(spec.Parse("run.yaml", p.Run.YAML())))); again.Digest != p.Digest {
		t.Error("the resolved run is another problem")
	}
	var text strings.Builder
	testkit.Check(t, Predict(&text, p.Run, spec.Result{Model: &spec.Model{Outputs: spec.Formulas{{Name: "Tern", Formula: "2"}, {Name: "=gull", Formula: "Wing_mm"}}}}))
	if want := "Wing_mm,predicted\n1,Tern\n2,Tern\n3,'=gull\n4,'=gull\n5,'=gull\n"; text.String() != want {
		t.Errorf("the predictions are\n%s", &text)
	}
}

func TestBadDiscoveriesAreRefused(t *testing.T) {
	for discover, want := range map[string]string{
		"{target: kinds}":                       `did you mean "kind"`,
		"{target: mass, inputs: [mass]}":        "named twice",
		"{target: mass, inputs: [place]}":       "is not a number",
		"{target: mass, functions: [sinn]}":     `did you mean "sin"`,
		"{target: mass, functions: [xor]}":      "a regression cannot use",
		"{target: kind, loss: absolute}":        "only a regression",
		"{target: mass, kind: circuit}":         "only 0 and 1",
		"{target: mass, holdout: 1}":            "from 0 to 0.9",
		"{target: mass}\nvariables: {x: [0,1]}": "cannot stand beside",
	} {
		if _, err := discoveryOf(t, birds, discover); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", discover, err, want)
		}
	}
	if _, err := discoveryOf(t, "x,y\n1,1\n2,2\n3O,3\n4,4\n", "{target: y}"); err == nil || !strings.Contains(err.Error(), "d.csv:4") {
		t.Errorf("a slip in a column of numbers gave %v", err)
	}
}

func TestConstantsAreFittedAndTheSmallestGoodModelIsChosen(t *testing.T) {
	table := "x,y\n"
	for i := range 100 {
		table += fmt.Sprintf("%v,%v\n", float64(i)/50, 3e-20*math.Exp(-1.5*float64(i)/50))
	}
	p := testkit.Must(discoveryOf(t, table, "{target: y}"))
	var front core.Front
	nodes := []genome.Node{{Function: genome.Multiply, A: 0, B: 1}, {Function: genome.Exp, A: 5}, {Function: genome.Sin, A: 0}}
	for _, outputs := range [][]int{{0}, {6}, {6, 7}} {
		_, entry := p.Discovery.Assess(p.Discovery.Layout.Encode(genome.Graph{Inputs: 1, Constants: []float64{-1.2, 0, 0, 0}, Nodes: nodes, Outputs: outputs}))
		front = front.With(entry)
	}
	a := p.Conclude(p.Score(front[2].Genes), front...)
	if got := a.Model.Outputs[0].Formula; got != "3e-20*exp(-1.5*x)" || a.Discovery.Holdout.Rows != 20 || a.Cost > 1e-68 || len(a.Discovery.Front) < 2 {
		t.Errorf("%s: %+v", got, a.Discovery)
	}
}
