package terminal

import (
	"testing"

	"github.com/skerry-ea/skerry/spec"
)

func TestAFrontShowsItsEndsAndItsCompromise(t *testing.T) {
	r := &spec.Result{Feasible: true, Maximized: []string{"gain"}, Variables: spec.Values{{Name: "x", Numbers: []float64{0.5}}}}
	for _, x := range []float64{0.25, 0.5, 0.75} {
		r.Front = append(r.Front, spec.FrontPoint{Objectives: spec.Values{{Name: "mass", Numbers: []float64{x}}, {Name: "gain", Numbers: []float64{1e9 + x}}}})
	}
	r.Objectives = r.Front[1].Objectives
	wantPhrases(t, Answer(r, nil), "least mass  0.25  1000000000.25\n", "most gain   0.75  1000000000.75\n", "compromise  0.5   1000000000.5\n", "\nx  0.5\n")
}
