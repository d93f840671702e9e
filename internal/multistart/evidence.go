package multistart

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// What it takes for the host to end a run with no target.
const (
	// leastSearches is as many as a device needs.
	leastSearches = 400
	// leastWork gives a cheap formula more searches, and so about as many points in all as a device would try.
	leastWork = 1e8
)

// conclusive reports whether searches show that more would be pointless. Most of them
// must agree: where they end in many places, a population is the better judge.
func conclusive(s core.HostSearches) bool {
	return s.Finished >= leastSearches && s.Work >= leastWork && 2*s.Agreeing > s.Finished && s.Best.Feasible()
}

// Converged reports whether the islands' searches on the host are conclusive together, and nothing else has beaten them.
func Converged(reports []core.Report) bool {
	all := core.HostSearchesOf(reports)
	return conclusive(all) && !slices.ContainsFunc(reports, func(r core.Report) bool {
		with := all.Tally
		with.Offer(r.Fitness())
		return with.Agreeing == 0
	})
}
