package minimum

import (
	"math"
	"math/rand/v2"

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
	const steps = 1000
	quickest := m.Quickest()
	budget := local.Budget{Work: min(steps*quickest.GroupedWork(), mostGroupedWork), Evaluations: math.MaxInt64}
	values, _ := quickest.SearchGroups(from.Values, rand.New(rand.NewPCG(0, 0)), &budget)
	found := m.Restore(values, local.RepairWork)
	if found.Exact() && found.Better(from.Fitness) {
		return found.Point
	}
	return from
}
