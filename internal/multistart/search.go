package multistart

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

const (
	// openingBatches is how many batches of random points a search starts from the best of.
	openingBatches = 6
	// leapShare is the work that descents from leaps get, as a part of the work of the hops.
	leapShare = 0.5
)

// searcher makes searches, one after another. A search is monotonic basin hopping
// (Leary, 2000): it descends from the best of some random points, and then hops
// from the bottom in all directions and at all scales. It descends again from any hop
// that is better, and ends when none has been for a while.
type searcher struct {
	*local.Search
	screen *screen
	points [][]float64 // the values of a batch
	goal   core.Fitness

	sampler sampler
	budget  local.Budget

	descentWork float64 // of the last descent
	leapCredit  float64 // the work that descents from leaps may still take
}

// outcome is how a search ended.
type outcome struct {
	best    local.Point
	opening core.Fitness   // the best of its first batch
	counts  bool           // as evidence: it was independent, did not lie on a plateau, and was not cut short
	probed  *local.Point   // where its probe ended, if it made one
	valleys []local.Valley // where the descents of a rough search ended
	spent   local.Budget
}

// spentOf is what has been used of a budget, given what is left.
func spentOf(budget, left local.Budget) local.Budget {
	return local.Budget{Work: budget.Work - left.Work, Evaluations: budget.Evaluations - left.Evaluations}
}

func newSearcher(s *local.Search, goal core.Fitness) *searcher {
	points := make([][]float64, problem.BatchSize)
	for i := range points {
		points[i] = make([]float64, len(s.Codings))
	}
	return &searcher{Search: s, screen: newScreen(s), points: points, goal: goal}
}

// patience is the batches of hops without a gain that end a search. A quarter of them scan, so each gene is scanned at least once.
func patience(genes int) int { return 8 + 4*genes }

func (s *searcher) search(from []float64, probes bool, random *rand.Rand, budget local.Budget) outcome {
	s.sampler, s.budget, s.leapCredit = sampler{Problem: s.Problem, random: random}, budget, 0
	o := outcome{best: local.Point{Fitness: core.Worst()}, opening: core.Worst()}
	startedFlat := false
	for n := 0; n < openingBatches && from == nil && s.budget.Affords(problem.BatchSize); n++ {
		best, even := s.sample(o.best, s.sampler.anywhere)
		if n == 0 {
			o.opening, startedFlat = best.Fitness, even
		}
		if best.Better(o.best.Fitness) {
			o.best = best
		}
		if s.budget.Work < budget.Work*7/8 {
			break // The descent needs the rest.
		}
	}
	if from != nil {
		o.best = s.At(from)
	}
	if o.best.Finite() {
		var settled bool
		o.best, settled = s.descendAndHop(o.best, o.opening)
		o.counts = settled && from == nil && (!startedFlat || o.best.Better(o.opening))
	}
	return s.finish(o, probes, budget)
}

// finish makes a search's probe, if it has one, and counts what both have spent of their budget.
func (s *searcher) finish(o outcome, probes bool, budget local.Budget) outcome {
	if probes && o.counts && s.budget.Affords(1) {
		o.probed = new(s.probe())
	}
	o.spent = spentOf(budget, s.budget)
	return o
}

// descendAndHop reports whether it has settled, and not run out of its budget or reached the goal.
func (s *searcher) descendAndHop(from local.Point, opening core.Fitness) (best local.Point, settled bool) {
	best = s.descend(from)
	s.sampler.genes = genesOf(s.Problem, best.Values)
	for n, idle := 0, 0; idle < patience(len(s.Codings)); n++ {
		if !s.budget.Affords(problem.BatchSize+1) || !s.goal.Better(best.Fitness) {
			return best, false
		}
		idle++
		next := s.hop(best, n, leastGain(1e-11, best.Fitness, opening))
		if next.GainsBy(leastGain(core.GainMargin, best.Fitness, opening), best.Fitness) {
			idle = 0
			s.sampler.gained()
		}
		if next.Better(best.Fitness) {
			best, s.sampler.genes = next, genesOf(s.Problem, next.Values)
		}
	}
	return best, true
}

// leastGain is a part of a cost or, if that has a large constant in it, of its depth below the opening's. It is more than rounding.
func leastGain(part float64, best, opening core.Fitness) float64 {
	size := math.Abs(best.Cost)
	return max(part*min(size, math.Abs(opening.Cost-best.Cost)), 1e-15*size)
}

// hop tries a batch of hops, and descends from the best if it is better by a margin. Now and then
// it descends from one long hop instead, however bad: in many dimensions, a basin is far larger than the part of it that is better.
func (s *searcher) hop(from local.Point, n int, margin float64) local.Point {
	if s.leapCredit >= s.descentWork {
		values := slices.Clone(from.Values)
		s.sampler.leap(values)
		s.budget.Evaluations--
		end := s.descend(s.At(values))
		s.leapCredit -= s.descentWork
		return end
	}
	before := s.budget.Work
	hop, _ := s.sample(from, s.sampler.way(n))
	s.leapCredit += leapShare * (before - s.budget.Work)
	if hop.GainsBy(margin, from.Fitness) {
		return s.descend(hop)
	}
	return from
}

func (s *searcher) descend(from local.Point) local.Point {
	before := s.budget.Work
	s.budget.Work -= s.Work()
	if from.Finite() {
		from = s.Minimize(from, &s.budget)
	}
	s.descentWork = max(before-s.budget.Work, batchWork(s.Problem, problem.BatchSize))
	return from
}

func genesOf(p *problem.Problem, values []float64) []float64 {
	genes, _ := p.Encode(values) // They were decoded, or kept within their bounds.
	p.Bounds.Clamp(genes)
	return genes
}

// sample draws a batch of points, each from a copy of a point's values. It returns the best, if that is better than the point.
func (s *searcher) sample(from local.Point, draw func(values []float64)) (best local.Point, even bool) {
	for _, values := range s.points {
		copy(values, from.Values)
		draw(values)
	}
	best, even, work := s.screen.best(s.points, from.Fitness)
	s.budget.Work, s.budget.Evaluations = s.budget.Work-work, s.budget.Evaluations-problem.BatchSize
	return best, even
}
