package multistart

import (
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

// leastGroupedSteps is the work of a short search by groups, in steps of a descent.
const leastGroupedSteps = 150

// weighGroups is weigh for searches by groups. Each restarts every label
// several times, so a few that agree will do, once there has been some seconds of work.
func weighGroups(s core.HostSearches) core.Evidence {
	const leastAgreeing = 5
	work := max(core.ShareOf(s.Work, groupedEffort.round), core.ShareOf(float64(s.Finished), fullSearches))
	return core.Agreement(s.Tally, searchesName, min(core.ShareOf(float64(s.Agreeing), leastAgreeing), work))
}

// groupSearcher searches a fit that has values for each of many labels.
type groupSearcher struct{ *local.Search }

func (s groupSearcher) search(from []float64, _ bool, random *rand.Rand, budget local.Budget) outcome {
	o, left, quickest := outcome{opening: core.Worst()}, budget, s.Quickest()
	isIndependent := from == nil
	if isIndependent {
		from, o.opening = quickest.OpenGroups(random, &left)
	}
	values, settled := quickest.SearchGroups(from, random, &left)
	o.best, o.counts = s.At(values), settled && isIndependent
	left.Evaluations--
	if s.Rough != nil && o.best.Finite() {
		o.best = s.Minimize(o.best, &left)
	}
	o.spent = spentOf(budget, left)
	return o
}
