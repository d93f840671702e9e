package discover_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func discoveryOf(t *testing.T, table, discover string) (*task.Task, error) {
	path := filepath.Join(t.TempDir(), "d.csv")
	testkit.Check(t, os.WriteFile(path, []byte(table), 0o600))
	run, err := spec.Parse("run.yaml", []byte("data: "+path+"\ndiscover: "+discover))
	if err != nil {
		return nil, err
	}
	return task.New(run)
}

const birds = ",Wing (mm),mass,place,kind\n0,1,2,a,Tern\n1,2,3,b,=gull\n2,3,5,c,tern\n3,4,7,d,\n4,5,8,e,=gull\n"

func TestTheTableDecidesKindAndInputs(t *testing.T) {
	tk := testkit.Must(discoveryOf(t, birds, "{target: kind}"))
	d := tk.Discovery
	if got := fmt.Sprintln(d.Kind, d.Inputs, tk.Run.Data.Columns, d.Classes, tk.Data.Dropped, tk.Data.Skipped); got != "classification [Wing_mm mass] map[Wing_mm:Wing (mm)] [Tern =gull] 1 [ place]\n" {
		t.Error(got)
	}
	if again := testkit.Must(task.New(testkit.Must(spec.Parse("run.yaml", tk.Run.YAML())))); again.Digest != tk.Digest {
		t.Error("the resolved run is another problem")
	}
	var text strings.Builder
	testkit.Check(t, task.Prediction{Table: tk.Run.Data.File}.Write(&text, tk.Run, spec.Result{Model: &spec.Model{Outputs: spec.Definitions{{Name: "Tern", Formula: "2"}, {Name: "=gull", Formula: "Wing_mm"}}}}))
	if want := "Wing_mm,predicted\n1,Tern\n2,Tern\n3,'=gull\n4,'=gull\n5,'=gull\n"; text.String() != want {
		t.Errorf("the predictions are\n%s", &text)
	}
}

func TestEmptyListsFromGoAskForTheDefaults(t *testing.T) {
	want := testkit.Must(discoveryOf(t, birds, "{target: kind}"))
	run := &spec.Run{Data: spec.Data{File: want.Run.Data.File}, Discover: spec.Discover{Target: []string{"kind"}, Inputs: []string{}, Functions: []string{}}}
	if got := testkit.Must(task.New(run)); got.Digest != want.Digest {
		t.Errorf("got %+v", got.Run.Discover)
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
	tk := testkit.Must(discoveryOf(t, table, "{target: y}"))
	var front core.Front
	nodes := []genome.Node{{Function: genome.Multiply, A: 0, B: 1}, {Function: genome.Exp, A: 5}, {Function: genome.Sin, A: 0}}
	for _, outputs := range [][]int{{0}, {6}, {6, 7}} {
		_, entry := tk.Discovery.Assess(tk.Discovery.Layout.Encode(genome.Graph{Inputs: 1, Constants: []float64{-1.2, 0, 0, 0}, Nodes: nodes, Outputs: outputs}))
		front = front.With(entry)
	}
	a := tk.Conclude(graphFinds(tk, front[2].Genes, front...))
	if got := a.Model.Outputs[0].Formula; got != "3e-20*exp(-1.5*x)" || a.Discovery.Holdout.Rows != 20 || a.Cost > 1e-68 || len(a.Discovery.Front) < 2 {
		t.Errorf("%s: %+v", got, a.Discovery)
	}
}

func TestClassesThatAreNumbers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "d.csv")
	testkit.Check(t, os.WriteFile(path, []byte("x,y,word\n1,3,a\n2,1,b\n3,2,a\n4,1.0,b\n5,2,a\n"), 0o600))
	with := func(target string) (*task.Task, error) {
		return task.New(testkit.Must(spec.Parse("run.yaml", fmt.Appendf(nil,
			"data: {file: %s, where: %s != 3}\ndiscover: {target: %[2]s, kind: classification, inputs: [x]}", path, target))))
	}
	if tk := testkit.Must(with("y")); fmt.Sprint(tk.Discovery.Classes, tk.Data.Columns[0].Numbers) != "[1 2] [2 3 4 5]" {
		t.Error(tk.Discovery.Classes, tk.Data.Columns)
	}
	if _, err := with("word"); err == nil || !strings.Contains(err.Error(), `the class "a"`) {
		t.Errorf("got %v", err)
	}
}

func TestAwkwardHeadersGetNames(t *testing.T) {
	tk := testkit.Must(discoveryOf(t, "M (kg),m (kg),m²,Force (N)\n1,2,3,4\n2,3,5,7\n3,5,4,9\n", `{target: "Force (N)"}`))
	if got := fmt.Sprint(tk.Discovery.Inputs, tk.Discovery.Target); got != "[M_kg m_kg m2] [Force_N]" {
		t.Error(got)
	}
	if again := testkit.Must(task.New(testkit.Must(spec.Parse("run.yaml", tk.Run.YAML())))); again.Digest != tk.Digest {
		t.Error("the resolved run is another problem")
	}
}

func TestNumbersWithUnitsAreNoClasses(t *testing.T) {
	if _, err := discoveryOf(t, "x,y\n1,1 s\n2,2 s\n3,3 s\n4,4 s\n5,5 s\n", "{target: y}"); err == nil || !strings.Contains(err.Error(), `"1 s"`) {
		t.Errorf("got %v", err)
	}
}

func TestPredictionsQuoteLabelsAndKeepGaps(t *testing.T) {
	for kind, c := range map[string]struct {
		outputs spec.Definitions
		want    string
	}{
		spec.Classification: {spec.Definitions{{Name: `low, "very"`, Formula: "0.5"}, {Name: "high", Formula: "a"}}, "a,predicted\n0,\"low, \"\"very\"\"\"\n,\n1,high\n"},
		spec.Regression:     {spec.Definitions{{Name: "y", Formula: "a/a"}}, "a,predicted\n0,NaN\n,\n1,1\n"},
		spec.Circuit:        {spec.Definitions{{Name: "-y, out", Formula: "not a"}}, "a,\"'-y, out\"\n0,1\n,\n1,0\n"},
	} {
		tk := testkit.Must(discoveryOf(t, "a,y\n0,1\n1,0\n", "{target: y, kind: "+kind+"}"))
		testkit.Check(t, os.WriteFile(tk.Run.Data.File, []byte("a\n0\nNA\n1\n"), 0o600))
		var text strings.Builder
		testkit.Check(t, task.Prediction{Table: tk.Run.Data.File}.Write(&text, tk.Run, spec.Result{Model: &spec.Model{Outputs: c.outputs}}))
		if text.String() != c.want {
			t.Errorf("a %s gives %q, want %q", kind, &text, c.want)
		}
	}
}

func TestACircuitPredictsOnlyFromBits(t *testing.T) {
	tk := testkit.Must(discoveryOf(t, "a,y\n0,1\n1,0\n", "{target: y, kind: circuit}"))
	testkit.Check(t, os.WriteFile(tk.Run.Data.File, []byte("a\n2\n"), 0o600))
	err := task.Prediction{Table: tk.Run.Data.File}.Write(io.Discard, tk.Run, spec.Result{Model: &spec.Model{Outputs: spec.Definitions{{Name: "y", Formula: "not a"}}}})
	if err == nil || !strings.Contains(err.Error(), "only 0 and 1") {
		t.Errorf("got %v", err)
	}
}

// firstInput concludes a discovery whose only graph is its first input.
func firstInput(tk *task.Task) (core.Individual, *answer.Answer) {
	l := tk.Discovery.Layout
	best := *graphFinds(tk, l.Encode(genome.Graph{Inputs: l.Inputs, Constants: make([]float64, l.Constants), Outputs: []int{0}})).Best
	return best, tk.Conclude(core.Finds{Best: &best})
}

func TestRoundingSparesAClassifierOfLargeInputs(t *testing.T) {
	table := "time,y\n"
	for i := range 100 {
		table += fmt.Sprintf("%d,%v\n", 1_700_001_000+40*i, i < 50)
	}
	if _, a := firstInput(testkit.Must(discoveryOf(t, table, "{target: y}"))); a.Cost > 0.03 {
		t.Errorf("%+v is wrong in %v of the rows", a.Model, a.Cost)
	}
}

func TestTheModelKeepsATargetThatTheSearchReached(t *testing.T) {
	table := "x,y\n"
	for i := range 100 {
		table += fmt.Sprintf("%d,%v\n", i, math.Pi*float64(i)+math.Sin(float64(i)))
	}
	tk := testkit.Must(discoveryOf(t, table, "{target: y}"))
	best, _ := firstInput(tk)
	tk.Run.Stop.Target = new(best.Cost * (1 + 1e-9))
	tk = testkit.Must(task.New(tk.Run))
	if _, a := firstInput(tk); a.Cost > *tk.Run.Stop.Target || len(a.Notes) > 0 {
		t.Errorf("%v misses %v: %v", a.Cost, best.Cost, a.Notes)
	}
	tk.Run.Stop.Target = new(best.Cost / 2)
	tk = testkit.Must(task.New(tk.Run))
	if _, a := firstInput(tk); len(a.Notes) != 1 {
		t.Errorf("a missed target has the notes %q", a.Notes)
	}
}

func TestTheSmallestFlawlessClassifierIsChosen(t *testing.T) {
	table := "x,y\n"
	for i := range 100 {
		table += fmt.Sprintf("%v,%v\n", float64(i+i/50*10)/10-5.4, i < 50)
	}
	tk := testkit.Must(discoveryOf(t, table, `{target: y, functions: ["<"]}`))
	l := tk.Discovery.Layout
	surer := l.Encode(genome.Graph{Inputs: 1, Constants: make([]float64, l.Constants), Nodes: []genome.Node{{Function: genome.Less, A: 0, B: 1}}, Outputs: []int{0, l.Terminals()}})
	plain, _ := firstInput(tk)
	_, entry := tk.Discovery.Assess(plain.Genes)
	if a := tk.Conclude(graphFinds(tk, surer, entry)); a.Cost != 0 || strings.Contains(a.Model.Outputs[1].Formula, "<") {
		t.Errorf("%+v is wrong in %v of the rows", a.Model, a.Cost)
	}
}

func graphFinds(tk *task.Task, best []float64, front ...core.Entry) core.Finds {
	scored, _ := tk.Discovery.Assess(best)
	return core.Finds{Best: &scored, Front: front}
}
