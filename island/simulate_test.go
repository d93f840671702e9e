package island

import (
	"context"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func simulatedBowl() *spec.Run {
	run := bowlOf(nil)
	run.Minimize, run.SubjectTo = spec.Objective{}, []string{"far <= 1"}
	run.Simulate = spec.Simulation{Outputs: []string{"near", "far", "unused"}, Workers: 3, Func: func(_ context.Context, p spec.Values) (map[string]float64, error) {
		x := p.Number("x")
		return map[string]float64{"far": (x - 2) * (x - 2), "near": x * x, "unused": math.NaN()}, nil
	}}
	return run
}

func TestTheResultHasTheOutputsOfItsPoint(t *testing.T) {
	t.Parallel()
	for _, budget := range []int64{1500, 30_000} { // With a study, and as a quick function.
		run := simulatedBowl()
		run.Minimize.Formula, run.Stop.Evaluations = "near", budget
		r := testkit.Must(Optimize(t.Context(), run))
		x := r.Variables.Number("x")
		if !testkit.Near(x, 1, 0.1) || r.Objective != x*x || r.Outputs.Number("near") != x*x || r.Constraints[0].Slack != 1-r.Outputs.Number("far") {
			t.Errorf("a budget of %d gives %+v", budget, r)
		}
	}
}

func TestAFunctionsOutputsMakeAFront(t *testing.T) {
	run := simulatedBowl()
	run.Objectives = []spec.Goal{{Name: "a", Minimize: "near"}, {Name: "b", Maximize: "-far"}}
	run.Population, run.Stop.Evaluations, run.Simulate.Workers = spec.Population{}, 60, 1
	r := testkit.Must(Optimize(t.Context(), run))
	if len(r.Front) < 3 || r.Evaluations > 60 {
		t.Fatalf("got %+v", r)
	}
	for _, p := range r.Front {
		x, far := p.Variables.Number("x"), p.Outputs.Number("far")
		if far != (x-2)*(x-2) || far > 1+1e-10 || p.Objectives.Number("a") != x*x || p.Objectives.Number("b") != -far {
			t.Errorf("the front has %+v", p)
		}
	}
}
