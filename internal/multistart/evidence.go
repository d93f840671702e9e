package multistart

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

// What it takes for the host to end a run with no target.
const (
	// fullSearches is as many as a device needs.
	fullSearches = 400
	// mostLone is the share of the probes that may end where no other has.
	mostLone = 0.03
	// fewestSearches is what a fit with a shortcut needs if all of them agree. Each that does not calls for more.
	fewestSearches, searchesForADissent = 8, 4
)

// conclusive reports whether searches show that more would be pointless. Where they end in
// many places, or probes keep finding new minima, a population is the better judge.
func conclusive(search *local.Search, s core.HostSearches) bool {
	if search.IsGrouped() {
		return groupsAgree(s)
	}
	e := effortOf(search)
	needed := e.searchesNeeded(search, s)
	isEnough := float64(s.Finished) >= needed && (s.Work >= e.least || needed < float64(e.leastSearches))
	return isEnough && e.isPlain(s) && s.Best.Feasible()
}

// searchesNeeded is fewer with a shortcut, if hardly any of those so far has ended elsewhere.
func (e effort) searchesNeeded(search *local.Search, s core.HostSearches) float64 {
	usual, dissent := float64(e.leastSearches), float64(s.Finished-s.Agreeing+s.LoneProbes)
	return min(usual, search.Portion(usual, fewestSearches)+searchesForADissent*dissent)
}

// isPlain reports whether most searches agree, and few probes have ended alone.
func (e effort) isPlain(s core.HostSearches) bool {
	share := mostLone
	if 10*s.Agreeing >= 9*s.Finished {
		share += e.furtherLone
	}
	return 2*s.Agreeing > s.Finished && float64(s.LoneProbes) <= share*float64(s.Probes)
}

// mayBeConclusive is lenient while the searches are few.
func (e effort) mayBeConclusive(s core.HostSearches) bool {
	return e.isPlain(s) || s.Finished < fullSearches && 3*s.Agreeing > s.Finished && s.LoneProbes <= 3+s.Probes/20
}

// Converged reports whether the islands' searches on the host are conclusive together, and nothing else has beaten them.
func Converged(s *local.Search, reports []core.Report) bool {
	all := core.HostSearchesOf(reports)
	return conclusive(s, all) && !all.AreBeaten(reports)
}
