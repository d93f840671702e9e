package operators

import (
	"math"

	"github.com/skerry-ea/skerry/internal/core"
)

// restartSettled begins a new search in each deme that has settled, and lists those demes.
// best is the best fitness known on the island, and leaderOf gives the genes of a deme's best.
//
// A deme may hold the best point without having converged on it, as when one individual has
// fallen into a hole in a plateau. It then restarts near that point, and that search does not
// count as an independent one.
func (ss *searches) restartSettled(stats []demeStats, best core.Fitness, generation int64, leaderOf func(deme int) []float64) (ended []int) {
	for d, s := range stats {
		current := &ss.demes[d]
		if s.best.Better(current.best) {
			current.best = s.best
		}
		if s.initialEpsilon > 0 && generation <= current.started+current.epsilonGenerations {
			current.lastGain = generation
			continue
		}
		if !ss.hasSettled(current, s, best, generation) {
			continue
		}
		// A search that never left a plateau is no evidence of convergence, and has found nothing.
		if flat := s.startedFlat && !current.best.Gains(s.firstBest); !flat {
			ending := core.Ending{Best: current.best, Opening: s.firstBest, Independent: current.independent()}
			if ss.learns != nil {
				ending.Leader = &core.Individual{Genes: leaderOf(d), Fitness: s.best}
				if !current.hasMigrants && current.seeding != nearBest {
					ending.Lineage = current.lineage
				}
			}
			ss.endings = append(ss.endings, ending)
		}
		scattered := s.best != s.bestSoFar || !(s.spread <= core.GainMargin*math.Abs(s.best.Cost))
		near := current.seeding != nearBest && scattered && s.bestSoFar == best && best.Finite() && (current.best == best || s.startedFlat)
		ss.begin(d, int64(len(ss.demes))+ss.restarts, generation)
		if near {
			current.seeding, current.deadline, current.batches = nearBest, 0, 1
		}
		ss.restarts++
		ended = append(ended, d)
	}
	return ended
}

// hasSettled also records a gain of the search. Once there are elites, one that
// is no evidence and is behind the best is hasty, since its deme has better things to do.
// In a side lineage, it is held only to that lineage's best.
func (ss *searches) hasSettled(current *search, s demeStats, best core.Fitness, generation int64) bool {
	patience, part := ss.patience*int64(current.batches), 1e-3
	if current.seeding >= inBox {
		if own, found := ss.elites.SideBest(current.lineage); found {
			best = own
		}
	}
	if ss.isLearning() && (current.seeding >= inBox || current.hasMigrants) && best.Gains(current.best) {
		patience, part = int64(hastyPatience*float64(patience)), hastyGap
	}
	if hasGained(current, s, best, part) {
		current.bestAtLastGain, current.lastGain = current.best, generation
	}
	late := current.deadline > 0 && generation >= current.deadline && !current.best.Gains(current.toBeat)
	return late || generation-current.lastGain >= patience || ss.hasCollapsed(s, best)
}

// gap is how far a fitness's cost is above the best's, or 0 if their violations differ.
func gap(f, best core.Fitness) float64 {
	if !f.Finite() || f.Violation != best.Violation {
		return 0
	}
	return max(0, f.Cost-best.Cost)
}

// hasCollapsed reports whether the best and the worst of a deme differ only by rounding, or by
// next to nothing compared with their distance from the island's best.
func (ss *searches) hasCollapsed(s demeStats, best core.Fitness) bool {
	if !s.worst.Finite() {
		return !s.best.Finite()
	}
	return s.worst.Violation-s.best.Violation <= ss.roundingTolerance*s.best.Violation &&
		math.Abs(s.worst.Cost-s.best.Cost) <= max(ss.roundingTolerance*math.Abs(s.best.Cost), 1e-6*gap(s.best, best))
}

// hasGained reports whether a search has improved enough since its last gain. Where the cost
// has a large constant part, the deme's own spread sets the margin. A search that is behind
// the best must close a part of the gap, or it would never catch up.
func hasGained(current *search, s demeStats, best core.Fitness, part float64) bool {
	if best.Feasible() && current.best.Violation > 0 && current.bestAtLastGain.Finite() {
		return current.best.Violation < 0.999*current.bestAtLastGain.Violation
	}
	margin := core.GainMargin * math.Abs(current.bestAtLastGain.Cost)
	if s.spread < 100*margin {
		margin = max(s.spread/100, 1e-7*margin)
	}
	return current.best.GainsBy(max(margin, part*gap(current.best, best)), current.bestAtLastGain)
}
