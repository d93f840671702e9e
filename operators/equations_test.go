package operators

import (
	"math"
	"testing"
)

// The first state is stiff in half of the box, and there are enough states for a sparse matrix.
const equations = `ode={time: t, to: 1, events: [{at: "x[1]", set: {q: q + 1}}], states: {
  p: {start: 1, rate: "(1e4 if x[0] > 0.5 else 1)*(t - p)"}, q: {start: 1, rate: p - q}, r: {start: 1, rate: q - r},
  s: {start: 1, rate: r - s}, u: {start: 1, rate: s - u}, v: {start: 1, rate: "u*x[2] - v^2"}}}`

func TestEveryKernelWithDifferentialEquations(t *testing.T) {
	for layout, f := range map[string]form{"resident": likeGPU, "staged": likeCPU} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, f, equations, "minimize=v", algorithm("name: de"), "precision=float32", "population.layout="+layout,
				"variables.x={min: 0, max: 1, count: 3}", "population.size=8", "population.demes=1", "migration.migrants=1")
			for _, m := range r.advance(2).all() {
				if want := r.problem.Score(m.genes).Cost; !(math.Abs(m.cost-want) < 1e-4) {
					t.Errorf("%v costs %v, not %v", m.genes, m.cost, want)
				}
			}
		})
	}
}
