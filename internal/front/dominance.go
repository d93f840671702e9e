package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// point is a feasible individual with its costs.
type point = core.Individual

// addsNothing reports whether one of the points is no worse than some costs.
func addsNothing(costs []float64, to []point) bool {
	for i := range to {
		if core.NoWorse(to[i].Costs, costs) {
			return true
		}
	}
	return false
}

func byCosts(a, b point) int { return slices.Compare(a.Costs, b.Costs) }

// undominated returns the points that no other dominates, in the order of their costs. Of equal ones it keeps the first.
func undominated(points []point) (kept []point) {
	for _, p := range slices.SortedStableFunc(slices.Values(points), byCosts) {
		if !addsNothing(p.Costs, kept) {
			kept = append(kept, p)
		}
	}
	return kept
}
