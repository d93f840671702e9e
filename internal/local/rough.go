package local

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// A fit's descent that needs more steps than these is crawling along a rugged valley.
const mostRoughSteps, mostExactSteps = 70, 10

// Valley is where a descent of a problem with a Rough form has ended.
type Valley struct {
	Point             // exact, if it may be the best
	RoughCost float64 // at the same values
}

// valleyAt is the valley of an exact point.
func (s *Search) valleyAt(p Point) Valley { return Valley{p, s.Rough.Fitness(p.Values).Cost} }

// Terrain is what is known of a problem that has a Rough form.
type Terrain struct {
	*Search
	Valleys []Valley // the best first
	Opening float64  // the cost of a point that is far from a minimum

	// IsImpatient lets a descent end where it gains too slowly to catch up with the best valley.
	IsImpatient bool
}

// Noise is a difference of rough costs, near some cost, that may be only the integration's error.
func (t *Terrain) Noise(cost float64) float64 {
	depth, accuracy := math.Abs(t.Opening-cost), 10*t.Rough.Accuracy()
	if len(t.Valleys) > 0 {
		depth = max(depth, math.Abs(cost-t.Valleys[0].Cost))
	}
	return accuracy * (min(math.Abs(cost), depth) + accuracy*depth)
}

// Descend goes down roughly, until it is at the bottom or in a known valley. It goes on exactly only from a new end that may be the best.
func (t *Terrain) Descend(from Point, budget *Budget) Valley {
	if !from.Finite() {
		return Valley{from, from.Cost}
	}
	end := t.descendRoughly(from, budget)
	const exactEvaluations = 3
	switch known := t.valleyNear(end); {
	case known >= 0:
		return t.Valleys[known]
	case !t.mayBeBest(end) || budget.Evaluations < exactEvaluations:
		return Valley{end, end.Cost}
	}
	budget.Work, budget.Evaluations = budget.Work-t.Work()-2*t.Rough.Work(), budget.Evaluations-exactEvaluations
	if t.isLevelWithBest(end) {
		return t.Valleys[0]
	}
	exact := t.At(end.Values)
	if exact.Finite() {
		steps := 0
		budget.IsEnough = func(Point) bool {
			steps++
			return t.Residuals != nil && steps > mostExactSteps
		}
		exact = t.Minimize(exact, budget)
		budget.IsEnough = nil
	}
	return t.valleyAt(exact)
}

func (t *Terrain) descendRoughly(from Point, budget *Budget) Point {
	var path []core.Fitness
	budget.IsEnough = func(p Point) bool {
		path = append(path, p.Fitness)
		return t.valleyNear(p) >= 0 || t.IsImpatient && t.isHopeless(path) || t.Residuals != nil && len(path) > mostRoughSteps
	}
	defer func() { budget.IsEnough = nil }()
	if free := t.Continuous(); t.Residuals != nil && !t.IsConstrained() && len(free) > 0 && !t.IsGrouped() && t.Rough.CanLinearise() {
		from = t.Rough.approach(from, free, budget)
	}
	return t.Rough.Minimize(from, budget)
}

// isHopeless reports whether a descent, at the pace of its last few steps, would need a hundred more to reach the best valley.
func (t *Terrain) isHopeless(path []core.Fitness) bool {
	const steps = 8
	if len(path) <= steps || len(t.Valleys) == 0 || t.mayBeBest(Point{Fitness: path[len(path)-1]}) {
		return false
	}
	now, before := path[len(path)-1], path[len(path)-1-steps]
	return before.Feasible() && (before.Cost-now.Cost)*100/steps < now.Cost-t.Valleys[0].RoughCost
}

func (t *Terrain) mayBeBest(p Point) bool {
	if len(t.Valleys) == 0 {
		return true
	}
	best := t.Valleys[0]
	return !best.Feasible() || p.Feasible() && p.Cost <= max(best.Cost, best.RoughCost)+10*t.Noise(best.Cost)
}

// valleyNear returns the index of the known valley at whose bottom a point nearly is, or -1.
func (t *Terrain) valleyNear(p Point) int {
	return slices.IndexFunc(t.Valleys, func(v Valley) bool {
		noise := t.Noise(v.RoughCost)
		if !p.Feasible() || !v.Feasible() || p.Cost < v.RoughCost-noise || p.Cost > v.RoughCost+100*noise {
			return false
		}
		for j, c := range t.Codings {
			x, reach := v.Values[j], c.Reach(v.Values[j])
			if gap := math.Abs(p.Values[j] - x); gap > min(0.05*math.Abs(x), 0.01*reach)+1e-4*reach || gap > 0 && !c.Continuous() {
				return false
			}
		}
		return true
	})
}

// isLevelWithBest reports whether an end, and the point half way from it to the best valley, cost what that does. Its bottom is then flat.
func (t *Terrain) isLevelWithBest(end Point) bool {
	if len(t.Valleys) == 0 {
		return false
	}
	best, middle := t.Valleys[0], slices.Clone(end.Values)
	for j, x := range best.Values {
		switch c := &t.Codings[j]; {
		case x == middle[j]:
		case !c.Continuous():
			return false
		case c.Log:
			middle[j] = math.Sqrt(x) * math.Sqrt(middle[j])
		default:
			middle[j] = (x + middle[j]) / 2
		}
	}
	isLevel := func(f core.Fitness) bool {
		return f.Feasible() && math.Abs(f.Cost-best.RoughCost) <= t.Noise(best.RoughCost)
	}
	return best.Feasible() && isLevel(end.Fitness) && isLevel(t.Rough.Fitness(middle))
}
