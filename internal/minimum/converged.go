package minimum

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// How long an island's best must go without a gain, in multiples of the patience.
const (
	quietPatience   = 2   // before the results of its restarts count
	settledPatience = 10  // if it has no restarts
	longPatience    = 200 // if they show nothing, or it may be on a plateau with a narrow hole in it

	longestFlat = 20_000 // generations, for a best that has never gained
)

// How many independent searches are enough. One in N that all miss a better
// minimum makes a basin wider than about 3/N unlikely, so cheap problems get
// many. Expensive ones get as many as the work affords, which is some tens of
// seconds on two cores, and a tenth of that if nearly all agree.
const (
	leastSearches, mostSearches = 16, 400
	affordableWork              = 3e11
	excessiveWork               = 100 * affordableWork // past which leastAgreeing searches will do
	leastAgreeing               = 3
	// unconfirmedFactor multiplies the searches and the work that are needed if too few searches agree with the best.
	unconfirmedFactor = 3

	// A search on the host is shorter than a restart, so it takes several times as many.
	leastOnHost, leastAgreeingOnHost = 100, 16
)

// StopRule decides when more search for a minimum is pointless.
type StopRule struct {
	Patience int64   // generations without a gain, after which a deme has settled
	Work     float64 // of one evaluation with the engine's own work on it, in additions
	Slow     bool    // an evaluation takes so long that less evidence must do
	Restarts bool    // settled demes start afresh, and their agreement is evidence

	// CountsHost lets the host's searches stand in for restarts. With differential equations, it makes hundreds in the time of a few.
	CountsHost bool
}

// Converged applies the rule to the reports of all islands at work.
func (rule StopRule) Converged(reports []core.Report) bool {
	patience := rule.Patience
	// stillFor holds if each best has stood for so long, and for a part of the time that it took to find.
	stillFor := func(generations func(core.Report) int64, part float64) bool {
		return len(reports) > 0 && !slices.ContainsFunc(reports, func(r core.Report) bool {
			return r.Generation-r.Gained < max(generations(r), int64(part*float64(r.Gained)))
		})
	}
	if rule.Restarts && stillFor(func(core.Report) int64 { return quietPatience * patience }, 0.25) && rule.searchedEnough(reports) {
		return true
	}
	return stillFor(func(r core.Report) int64 {
		switch slow, flat := rule.Slow, r.Gained <= 1 && r.OnHost.Finished == 0; {
		case slow && !flat:
			return patience
		case !slow && flat:
			return min(longPatience*patience, longestFlat)
		case !slow && rule.Restarts:
			return longPatience * patience
		default:
			return settledPatience * patience
		}
	}, 1)
}

func (rule StopRule) searchedEnough(reports []core.Report) bool {
	if rule.CountsHost && searchedEnoughOnHost(reports) {
		return true
	}
	tally, work := core.TallyOf(reports), 0.0
	for _, r := range reports {
		work += float64(r.Evaluations) * rule.Work
	}
	searches := float64(tally.Finished)
	switch {
	case tally.Agreeing < leastAgreeing:
		searches, work = searches/unconfirmedFactor, work/unconfirmedFactor
	case 10*tally.Agreeing >= 9*tally.Finished:
		work *= 10
	}
	return searches >= mostSearches || searches >= leastSearches && work >= affordableWork || searches >= leastAgreeing && work >= excessiveWork
}

// searchedEnoughOnHost reports whether many of the host's searches have found the best. If the device has beaten them, they show nothing.
func searchedEnoughOnHost(reports []core.Report) bool {
	all := core.HostSearchesOf(reports)
	return all.Finished >= leastOnHost && all.Agreeing >= leastAgreeingOnHost && all.Best.Feasible() && !all.AreBeaten(reports)
}
