package minimum

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
)

// mostGroupedWork bounds the last search of a fit's groups. It is some minutes of work.
const mostGroupedWork = 6e10

// searchGroups gives each label of a fit its best valley. A population is slow at that,
// as it cannot tell which label's values have made an individual better.
func (m *Minimum) searchGroups(from local.Point) local.Point {
	if m.Residuals == nil || m.Residuals.Groups == nil {
		return from
	}
	// That search ignores constraints. So the values that must move to meet them are held there for another.
	const mostSearches, steps = 3, 1000
	best, values, held := from, from.Values, map[int]float64{}
	for range mostSearches {
		search := m.Quickest().HoldingAll(held)
		budget := local.Budget{Work: min(steps*search.GroupedWork(), mostGroupedWork), Evaluations: math.MaxInt64}
		loose, _ := search.SearchGroups(values, rand.New(rand.NewPCG(0, 0)), &budget)
		found := m.Restore(loose, local.RepairWork)
		if found.Exact() && found.Better(best.Fitness) {
			best = found.Point
		}
		values = found.Values
		if slices.Equal(values, loose) {
			break
		}
		for j, x := range values {
			if x != loose[j] {
				held[j] = x
			}
		}
	}
	return best
}
