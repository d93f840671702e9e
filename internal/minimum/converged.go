package minimum

import "github.com/skerry-ea/skerry/internal/core"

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

// Evidence applies the rule to the reports of all islands at work.
func (rule StopRule) Evidence(reports []core.Report) core.Evidence {
	patience := rule.Patience
	// stillFor asks that each best has stood for so long, and for a part of the time that it took to find.
	stillFor := func(generations func(core.Report) int64, part float64) core.Evidence {
		return core.Stillness(reports, "no gain", func(r core.Report) float64 { return float64(max(generations(r), int64(part*float64(r.Gained)))) })
	}
	settled := stillFor(func(r core.Report) int64 {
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
	if !rule.Restarts {
		return settled
	}
	quiet := stillFor(func(core.Report) int64 { return quietPatience * patience }, 0.25)
	return core.Either(core.AllOf(rule.searches(reports), quiet), settled)
}

// searches is how near the independent searches are to being enough.
func (rule StopRule) searches(reports []core.Report) core.Evidence {
	onHost := core.HostSearchesOf(reports)
	if rule.CountsHost && areEnough(onHost) && !onHost.AreBeaten(reports) {
		return core.Agreement(onHost.Tally, "searches on the host", 1)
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
	name := "restarts"
	if onHost.Finished > 0 {
		name = "restarts on the device"
	}
	return core.Agreement(tally, name, max(
		core.ShareOf(searches, mostSearches),
		min(core.ShareOf(searches, leastSearches), core.ShareOf(work, affordableWork)),
		min(core.ShareOf(searches, leastAgreeing), core.ShareOf(work, excessiveWork))))
}

// areEnough reports whether many of the host's searches have found their best.
func areEnough(s core.HostSearches) bool {
	return s.Finished >= leastOnHost && s.Agreeing >= leastAgreeingOnHost && s.Best.Feasible()
}
