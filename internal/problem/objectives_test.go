package problem_test

import (
	"math"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

const twoObjectives = `
variables: {x: [-2, 2], y: [0, 3]}
objectives: {a: {maximize: x*y}, b: {minimize: sqrt(x) + y^2}}
subject_to: [x <= 1.5]
`

func TestScoreGivesEachObjectiveAsACost(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, twoObjectives, nil)).Problem
	if got := p.Score([]float64{1, 2}); !slices.Equal(got.Costs, []float64{-2, 5}) || got.Cost != -2 || !got.Feasible() {
		t.Errorf("scored %+v", got)
	}
	if got := p.OnDevice(64).Evaluate([]float64{1, 2}); !slices.Equal(got, []float64{2, 0, 5}) {
		t.Errorf("a device computes %v", got)
	}
	if got := p.Score([]float64{-1, 2}); got.Finite() {
		t.Errorf("a point whose second objective is NaN scored %+v", got)
	}
}

func TestAScalarisedProblemHasTheSlopesOfItsCost(t *testing.T) {
	p := testkit.Must(tasktest.Load(t, twoObjectives, nil)).Problem.Scalarised(func(costs, slopes []float64) float64 {
		copy(slopes, []float64{costs[1], costs[0]})
		return costs[0] * costs[1]
	})
	cost, slopes := p.CostAndSlopes([]float64{1, 2})
	if cost != -10 || p.Fitness([]float64{1, 2}).Cost != -10 || math.Abs(slopes[0]+11) > 1e-12 || math.Abs(slopes[1]+13) > 1e-12 {
		t.Errorf("the cost is %v, with slopes %v", cost, slopes)
	}
}
