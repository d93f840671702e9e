package multistart

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

// Searches favour good points, so they can all agree on a smooth basin and overlook
// a rugged funnel beside it, which a population would find. Probes show such ground: they
// descend from any point, and there they keep ending in new minima.

// probeEvery is the number of searches to each probe.
const probeEvery = 4

// probe descends from one random point.
func (s *searcher) probe() local.Point {
	values := make([]float64, len(s.Codings))
	s.sampler.anywhere(values)
	s.budget.Evaluations--
	return s.descend(s.At(values))
}

// census is the costs at which probes have ended.
type census struct {
	costs []float64 // of the feasible ends, in order
	scale float64   // the cost of a good random point
}

func (c *census) add(end, opening core.Fitness) {
	if !end.Feasible() {
		return
	}
	place, _ := slices.BinarySearch(c.costs, end.Cost)
	c.costs = slices.Insert(c.costs, place, end.Cost)
	if len(c.costs) == 1 || opening.Feasible() && opening.Cost < c.scale {
		c.scale = opening.Cost
	}
}

// lone counts the ends that no other is like. Their share is the chance that
// one more probe would find a new minimum (Good, 1953).
func (c *census) lone(best float64) (count int64) {
	alike := func(low, high float64) bool {
		return high-low <= max(1e-4*(low-best), 1e-4*(c.scale-best), 1e-15*math.Abs(high))
	}
	for i, cost := range c.costs {
		if (i == 0 || !alike(c.costs[i-1], cost)) && (i == len(c.costs)-1 || !alike(cost, c.costs[i+1])) {
			count++
		}
	}
	return count
}
