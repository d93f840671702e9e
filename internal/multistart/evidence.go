package multistart

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

const searchesName = "searches on the host"

// What it takes for the host to end a run with no target.
const (
	// fullSearches is as many as a device needs.
	fullSearches = 400
	// mostLone is the share of the probes that may end where no other has.
	mostLone = 0.03
	// fewestSearches is what a fit with a shortcut needs if all of them agree. Each that does not calls for more.
	fewestSearches, searchesForADissent = 8, 4
)

// weigh is how near searches are to showing that more would be pointless. Where they end in
// many places, or probes keep finding new minima, a population is the better judge.
func weigh(search *local.Search, s core.HostSearches) core.Evidence {
	if search.IsGrouped() {
		return weighGroups(s)
	}
	e := effortOf(search)
	needed := e.searchesNeeded(search, s)
	share := core.ShareOf(float64(s.Finished), needed)
	if needed >= float64(e.leastSearches) {
		share = min(share, core.ShareOf(s.Work, e.least))
	}
	searches := core.Agreement(s.Tally, searchesName, share)
	switch {
	case s.Finished == 0:
		return searches
	case s.Best == nil || !s.Best.Feasible():
		return core.AllOf(searches, core.Requirement(0, "none has ended at a feasible point"))
	}
	return core.AllOf(searches, e.plainness(s))
}

// searchesNeeded is fewer with a shortcut, if hardly any of those so far has ended elsewhere.
func (e effort) searchesNeeded(search *local.Search, s core.HostSearches) float64 {
	usual, dissent := float64(e.leastSearches), float64(s.Finished-s.Agreeing+s.LoneProbes)
	return min(usual, search.Portion(usual, fewestSearches)+searchesForADissent*dissent)
}

// plainness asks that most searches agree, and that few probes have ended alone.
func (e effort) plainness(s core.HostSearches) core.Evidence {
	share := mostLone
	if 10*s.Agreeing >= 9*s.Finished {
		share += e.furtherLone
	}
	return core.AllOf(
		core.Requirement(core.ShareOf(float64(2*s.Agreeing), float64(s.Finished+1)), "most must agree"),
		core.Requirement(core.ShareOf(share*float64(s.Probes), float64(s.LoneProbes)), "probes still find new minima"))
}

// mayBeConclusive is lenient while the searches are few.
func (e effort) mayBeConclusive(s core.HostSearches) bool {
	return e.plainness(s).Suffices() || s.Finished < fullSearches && 3*s.Agreeing > s.Finished && s.LoneProbes <= 3+s.Probes/20
}

// Evidence suffices when the islands' searches on the host are conclusive together, and nothing else has beaten them.
func Evidence(s *local.Search, reports []core.Report) core.Evidence {
	all := core.HostSearchesOf(reports)
	if all.Finished > 0 && all.AreBeaten(reports) {
		return core.Requirement(0, "a better point is known than any search on the host has ended at")
	}
	return weigh(s, all)
}
