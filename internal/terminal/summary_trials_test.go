package terminal

import (
	"math"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/spec"
)

func TestTheSummaryHasOutputsAnEstimateAndWhyTheRunStopped(t *testing.T) {
	r := &spec.Result{
		Objective: 1.23456, Feasible: true, Stop: spec.StopExhausted, Variables: spec.Values{{Name: "x", Numbers: []float64{1}}},
		Outputs:  spec.Values{{Name: "drag", Numbers: []float64{0.25}}, {Name: "lift", Numbers: []float64{math.NaN()}}},
		Estimate: &spec.Estimate{Repeats: 12, StandardError: new(0.0213)},
	}
	for _, want := range []string{"1.235 ± 0.021 (12 repeats)", "drag  0.25\nlift  not finite\n", "exhausted (every point has been tried)"} {
		if text := Answer(r, nil); !strings.Contains(text, want) {
			t.Errorf("%q is missing from\n%s", want, text)
		}
	}
	r.Estimate, r.Restarts = &spec.Estimate{Repeats: 1}, &spec.Restarts{}
	if text := Answer(r, nil); !strings.Contains(text, "1.23456 (1 repeat(s), too few") || strings.Contains(text, "restart") {
		t.Errorf("one repeat gives\n%s", text)
	}
}
