package surrogate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// fitted returns a model of a few random trials, with a text choice, a limit and a constraint on the variables.
func fitted(t *testing.T) (*rig, *model) {
	variables := "{x: {min: -5, max: 5, count: 3}, kind: {choices: [a, b]}}\nsubject_to: ['x[0]*x[1] <= 1']"
	r := newRig(t, simulator{variables: variables, call: func(x []float64) []float64 { return []float64{funnel(x), ripples(x) - 60} }}, 1)
	for range 25 {
		r.tell(r.space.randomValues(r.random))
	}
	return r, r.local.model(r.archive.sites)
}

func TestSlopesOfTheWorth(t *testing.T) {
	r, m := fitted(t)
	m.expect([]float64{0.3, 0.3, 0.3, 0})
	centre := r.archive.best
	a := acquisition{space: r.space, model: m, box: r.space.whole(centre), bars: m.means(centre.point), daring: 0.5, caution: 0.3}
	for _, x := range [][]float64{{0.2, 0.6, 0.4}, {0.61, 0.6, 0.9}, {0.9, 0.1, 0.1}} {
		got := make([]float64, 3)
		a.worth(append(slices.Clone(x), 1), got, math.Inf(-1))
		worth := func(x []float64) float64 { return a.worth(append(slices.Clone(x), 1), nil, math.Inf(-1)) }
		if want := fd.Gradient(nil, worth, x, &fd.Settings{Formula: fd.Central}); floats.Distance(got, want, 2) > 1e-3*floats.Norm(want, 2) {
			t.Errorf("at %v the slopes are %v, want %v", x, got, want)
		}
	}
}

func TestSlopesOfTheLikelihood(t *testing.T) {
	_, m := fitted(t)
	p := m.costs[0]
	got, turn := p.likelihoodSlopes()
	got = append(got, turn.At(0, 1))
	likelihood := func(x []float64) float64 {
		k := *p.kernel
		k.logs, k.rotation = slices.Clone(x[:len(x)-1]), &mat.Dense{}
		k.rotation.Mul(mat.NewDense(3, 3, []float64{1, x[len(x)-1], 0, 0, 1, 0, 0, 0, 1}), p.rotation)
		// The slopes are those at a fixed extent, so undo its change.
		k.exponentiate()
		stretch := 2 * math.Log(newProcess(&k, p.sample).extent/p.extent)
		floats.AddScaled(k.logs[:commonParams], stretch, []float64{sharpness: 1, linearTerms: 1, squareTerms: 2, bowlTerm: 2, noiseTerm: 0})
		k.exponentiate()
		return newProcess(&k, p.sample).likelihood
	}
	want := fd.Gradient(nil, likelihood, append(slices.Clone(p.logs), 0), &fd.Settings{Formula: fd.Central, Step: 1e-4})
	if !floats.EqualApprox(got, want, 1e-3) {
		t.Errorf("the slopes are %.4g, want %.4g", got, want)
	}
}

func TestTheTailsOfTheNormalDistributionJoin(t *testing.T) {
	for _, f := range []func(float64) (float64, float64){logChance, logImprovement} {
		inner, innerSlope := f(farTail)
		outer, outerSlope := f(farTail - 1e-9)
		if math.Abs(inner-outer) > 0.01 || math.Abs(innerSlope-outerSlope) > 0.01 {
			t.Errorf("%g with a slope of %g, and then %g with %g", inner, innerSlope, outer, outerSlope)
		}
	}
}
