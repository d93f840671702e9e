package multistart

import (
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

// A fit with a shortcut begins with brief searches, which cost a fifth of a full one. They are the
// more likely to end apart if there is a second minimum, and full ones follow if they do.

// isBrief reports whether the search of this number is a brief one.
func (m *Multistart) isBrief(search int64) bool {
	return search < fewestSearches && m.config.Shortcut != nil
}

// reviewShortcut withdraws the shortcut, from the last checks too, unless the best end is plain. A few searches
// can all agree on a broad minimum, and miss a narrow one that hundreds would find.
func (m *Multistart) reviewShortcut() {
	shortcut := m.config.Shortcut
	if shortcut == nil || m.begun < fewestSearches && m.workLeft() > 0 {
		return
	}
	if len(m.ends) == 0 || m.NeedsDevice() || !shortcut.IsPlain(m.ends[0].Values) {
		m.config.Shortcut = nil
	}
}

// searchBriefly descends from the best of one batch, and then scans some genes. The brief searches together scan them all.
func (s *searcher) searchBriefly(nth int, probes bool, random *rand.Rand, budget local.Budget) outcome {
	s.sampler, s.budget = sampler{Problem: s.Problem, random: random}, budget
	s.budget.NegligibleShare = 1e-9 // That is close enough to tell whether searches agree. The answer is polished later.
	first, even := s.sample(local.Point{Fitness: core.Worst()}, s.sampler.anywhere)
	o := outcome{best: first, opening: first.Fitness}
	if first.Finite() {
		o.best = s.descend(first)
		genes := len(s.Codings)
		for j := nth; j < max(genes, fewestSearches) && s.budget.Affords(LeastRound); j += fewestSearches {
			s.sampler.gene, s.sampler.part = j%genes, 0
			hop, _ := s.sample(o.best, s.sampler.scan)
			if hop.GainsBy(leastGain(1e-11, o.best.Fitness, o.opening), o.best.Fitness) {
				o.best = s.descend(hop)
			}
		}
		o.counts = s.budget.Affords(LeastRound) && (!even || o.best.Better(o.opening))
	}
	return s.finish(o, probes, budget)
}
