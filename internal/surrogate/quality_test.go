package surrogate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// Each bar is far below what random points reach, and well above the usual result.
func TestEachKindOfProblemIsSolved(t *testing.T) {
	for _, c := range []struct {
		name    string
		workers int
		bar     float64
	}{
		{"line", 1, 1e-4}, {"ellipsoid4", 1, 1e-6}, {"ellipsoid4", 8, 1e-3}, {"decades4", 2, 1e-6}, {"vertex5", 1, 0.01},
		{"equality3", 1, 1e-3}, {"failing4", 1, 0.2}, {"penalty4", 1, 1e-6}, {"shares5", 2, 1e-6}, {"mixed5", 2, 0.04},
		{"spring", 1, 0.01}, {"funnel8", 1, 5}, {"noisyvertex3", 1, 0.1}, {"front5", 2, 0.04},
	} {
		if got := regrets(t, named(c.name), 1, c.workers)[0]; !(got <= c.bar) {
			t.Errorf("%s with %d workers: %g, want at most %g", c.name, c.workers, got, c.bar)
		}
	}
}

// BenchmarkSimulators gives the time of a proposal, and the median and worst regrets of as many seeds as it has iterations.
func BenchmarkSimulators(b *testing.B) {
	for _, s := range simulators {
		for _, workers := range []int{1, 16} {
			b.Run(fmt.Sprintf("%s/workers=%d", s.name, workers), func(b *testing.B) {
				all := regrets(b, s, b.N, workers)
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*s.budget), "ms/proposal")
				b.ReportMetric(all[b.N/2], "median")
				b.ReportMetric(all[b.N-1], "worst")
			})
		}
	}
}

func TestUnderNoiseTheAnswerKeepsAMarginOnItsLimits(t *testing.T) {
	noise := rand.New(rand.NewPCG(1, 1))
	s := simulator{variables: cube(1), budget: 60, noise: 0.01, call: func(x []float64) []float64 {
		return []float64{-x[0], x[0] - 1 + 0.05*noise.NormFloat64()}
	}}
	if x := newRig(t, s, 1).run(60, 1).Recommend(1)[0][0]; x < 0.8 || x > 0.97 {
		t.Errorf("recommended %g, where the limit is 1", x)
	}
}

func TestUnderNoiseALongRunRepeatsPoints(t *testing.T) {
	r := newRig(t, simulator{variables: cube(2), budget: 1500, call: only(lopsided), noise: 1}, 1)
	for range 1000 {
		r.tell(r.space.randomValues(r.random))
	}
	if got := r.run(1500, 4).regret(); got > 0.05 || len(r.asked) > 250 {
		t.Errorf("the true cost is %g, from %d points", got, len(r.asked))
	}
}

func TestUnderNoiseTheBestOfAFewChoicesIsFound(t *testing.T) {
	for variables, want := range map[string]float64{"{a: [1, 1]}": 1, "{a: {type: binary}}": 1, "{a: {choices: [p, q, r, s]}}": 2} {
		s := simulator{variables: variables, budget: 60, noise: 0.5, call: only(func(x []float64) float64 { return math.Abs(x[0] - 2) })}
		if got := newRig(t, s, 1).run(60, 2).Recommend(1); got[0][0] != want {
			t.Errorf("%s: recommended %v", variables, got)
		}
	}
}

func TestUnderNoiseAFrontKeepsToTheBestChoice(t *testing.T) {
	s := simulator{variables: "{x: [0, 4], m: {choices: [p, q, r]}}", objectives: 2, budget: 100, noise: 0.003, call: func(x []float64) []float64 {
		penalty := math.Abs(x[1] - 1)
		return []float64{square(x[0]-1) + penalty, square(x[0]) + penalty, x[0] - 0.75}
	}}
	front := newRig(t, s, 3).run(100, 2).Recommend(18)
	if len(front) < 10 || slices.ContainsFunc(front, func(x []float64) bool { return x[1] != 1 }) {
		t.Errorf("recommended %v, where the second choice dominates the others", front)
	}
}

func TestAFrontOfThreeHasItsEndsAndItsMiddle(t *testing.T) {
	ends := [][]float64{{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}
	r := newRig(t, simulator{variables: cube(3), budget: 70, objectives: 3, call: func(x []float64) (costs []float64) {
		for _, end := range ends {
			costs = append(costs, square(floats.Distance(x, end, 2)))
		}
		return costs
	}}, 1).run(70, 2)
	for _, want := range append(ends, []float64{1, 1, 1}) {
		if !slices.ContainsFunc(r.Recommend(20), func(x []float64) bool { return floats.Distance(x, want, 2) < 0.7 }) {
			t.Errorf("no point is near %v", want)
		}
	}
}
