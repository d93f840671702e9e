package local

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// groupDraws is how many random points each group descends from the best of.
	groupDraws = 24
	// restartSteps bounds that descent. It need only show whether its valley is the deeper one.
	restartSteps = 12
	// restartPatience is the restarts without a gain that end a search: two of each kind. Where
	// gains came late, some groups' best valleys are narrow, and it takes twice as many more.
	restartPatience = 6
	// openings is how many random shared values a search tries.
	openings = 4
)

// groupSearch looks for every group's best valley at once. One evaluation tries a point for each
// of them, and each keeps its best. So many labels take about as many evaluations as a few.
type groupSearch struct {
	*Search
	*Groups
	random *rand.Rand
	budget *Budget
}

// OpenGroups is a start for SearchGroups: the best of a few random shared values, with each group fitted to them roughly.
// It also returns the cost that the first had before any descent.
func (s *Search) OpenGroups(random *rand.Rand, budget *Budget) (values []float64, opening core.Fitness) {
	g := groupSearch{s, s.Residuals.Groups, random, budget}
	var best groupedPoint
	for n := 0; n == 0 || n < openings && len(g.Genes[NoGroup]) > 0 && g.affordsARestart(); n++ {
		start := make([]float64, len(s.Codings))
		for j := range start {
			start[j] = g.anyValue(j)
		}
		p := g.sample(start, g.drawAll)
		if n == 0 {
			opening.Cost = floats.Sum(p.costs)
		}
		p = s.newGroupDescent(budget).apart(p, restartSteps/3)
		if n == 0 || floats.Sum(p.costs) < floats.Sum(best.costs) {
			best = p
		}
	}
	return best.values, opening
}

// SearchGroups descends from some values, and restarts all groups until none gains by that. It
// reports whether it got so far within the budget. It ignores constraints.
func (s *Search) SearchGroups(from []float64, random *rand.Rand, budget *Budget) (values []float64, settled bool) {
	g := groupSearch{s, s.Residuals.Groups, random, budget}
	descend := func(p groupedPoint) groupedPoint {
		d := s.newGroupDescent(budget)
		return d.together(d.apart(p, restartSteps))
	}
	best := descend(s.scoreGroups(from, budget))
	draws := []func(values, best []float64){g.drawAll, g.drawFromOthers, g.drawOne}
	for n, gained := 0, 0; n < 3*gained+restartPatience; n++ {
		if !g.affordsARestart() {
			return best.values, false
		}
		start := g.sample(best.values, draws[n%len(draws)])
		next := g.withBetter(best, s.newGroupDescent(budget).apart(start, restartSteps))
		next = g.hopShared(next)
		cost := floats.Sum(next.costs)
		rounding := 1e-20 * floats.Min(start.costs[NoGroup+1:])
		if floats.Sum(best.costs)-cost > max(core.GainMargin, 10*s.Accuracy())*cost+rounding {
			next, gained = descend(next), n+1
		}
		best = next
	}
	return best.values, true
}

func (g *groupSearch) affordsARestart() bool { return g.budget.Affords(2*groupDraws + 2*mostTrials) }

// sample gives each group the best of some draws. The shared values stay as they are.
func (g *groupSearch) sample(from []float64, draw func(values, from []float64)) (best groupedPoint) {
	for n := range groupDraws {
		values := slices.Clone(from)
		draw(values, from)
		p := g.scoreGroups(values, g.budget)
		if n > 0 {
			p = g.withBetter(best, p)
		}
		best = p
	}
	return best
}

// hopShared tries other numbers for one shared value at a time. Only that moves a discrete one.
// An item of a permutation cannot move alone.
func (g *groupSearch) hopShared(best groupedPoint) groupedPoint {
	shared := slices.DeleteFunc(slices.Clone(g.Genes[NoGroup]), func(j int) bool { return g.Codings[j].IsItem })
	for n := 0; n < groupDraws/2 && len(shared) > 0 && g.budget.affordsAStep(); n++ {
		j := shared[g.random.IntN(len(shared))]
		p := g.scoreGroups(With(best.values, j, g.anyValue(j)), g.budget)
		if floats.Sum(p.costs) < floats.Sum(best.costs) {
			best = p
		}
	}
	return best
}

func (g *groupSearch) drawAll(values, _ []float64) {
	for j, group := range g.OfGene {
		if group != NoGroup {
			values[j] = g.anyValue(j)
		}
	}
}

// drawOne changes one of each group's values.
func (g *groupSearch) drawOne(values, _ []float64) {
	for _, own := range g.Genes[NoGroup+1:] {
		if len(own) > 0 {
			j := own[g.random.IntN(len(own))]
			values[j] = g.anyValue(j)
		}
	}
}

// drawFromOthers gives each group the values of another, since most labels are much alike.
func (g *groupSearch) drawFromOthers(values, from []float64) {
	labels := g.Genes[NoGroup+1:]
	for _, own := range labels {
		other := labels[g.random.IntN(len(labels))]
		if len(own) < g.widest || len(other) < g.widest {
			continue // Their values may be of different variables.
		}
		for k, j := range own {
			values[j] = min(max(from[other[k]], g.Codings[j].Min), g.Codings[j].Max)
		}
	}
}

func (g *groupSearch) anyValue(j int) float64 {
	c := &g.Codings[j]
	if c.Min == c.Max {
		return c.Min
	}
	lower, upper := c.Box()
	return c.Decode(lower + (upper-lower)*g.random.Float64())
}
