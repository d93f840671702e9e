package multistart

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// An integration costs as much as a hundred evaluations of a plain formula, and a descent only as much as some
// tens of integrations. So a search of differential equations tries few points for each descent, and integrates roughly.
// Only an end that may be the best is polished exactly, and only if no earlier search has ended there.

const (
	roughOpening = 6 // the random points that a search starts from the best of
	// roughHops is the hops without a gain that end a search, for each gene.
	roughHops = 2
	// mostValleys is how many known ends a descent is compared with.
	mostValleys = 16
)

// roughSearcher is a searcher for a problem that has a Rough form.
type roughSearcher struct {
	*local.Search // the rough one
	exact         *local.Search
	valleys       *[]local.Valley // those of earlier rounds, the best first

	sampler sampler
	budget  local.Budget
	terrain local.Terrain
}

func (s *roughSearcher) search(from []float64, probes bool, random *rand.Rand, budget local.Budget) (o outcome) {
	s.sampler, s.budget = sampler{Problem: s.Problem, random: random, gene: random.IntN(len(s.Codings))}, budget
	start, isFlat := s.open(from)
	o.opening, o.best = start.Fitness, start
	s.terrain = local.Terrain{Search: s.exact, Valleys: *s.valleys, Opening: start.Cost, IsImpatient: true}
	if start.Finite() {
		end, settled := s.descendAndHop(start)
		o.best, o.valleys = end.Point, append(o.valleys, end)
		o.counts = settled && from == nil && (!isFlat || end.Better(start.Fitness))
	}
	if probes && o.counts && s.budget.Affords(1) {
		s.terrain.IsImpatient = false
		end := s.descend(s.try(s.randomPoint(), core.Worst()))
		o.probed, o.valleys = &end.Point, append(o.valleys, end)
	}
	o.spent = spentOf(budget, s.budget)
	return o
}

// open returns the point to start from, and whether all that were tried are equally fit.
func (s *roughSearcher) open(from []float64) (best local.Point, isFlat bool) {
	if from != nil {
		return s.try(from, core.Worst()), false
	}
	best, isFlat = s.try(s.randomPoint(), core.Worst()), true
	for n := 1; (n < roughOpening || !best.Finite() && n < problem.BatchSize) && s.budget.Affords(1); n++ {
		other := s.try(s.randomPoint(), best.Fitness)
		isFlat = isFlat && other.Fitness == best.Fitness
		if other.Better(best.Fitness) {
			best = other
		}
	}
	return best, isFlat
}

// randomPoint is as often near zero, on all scales, as anywhere: rate constants are often tiny for their bounds, and the rest of the box a plateau.
func (s *roughSearcher) randomPoint() []float64 {
	values := make([]float64, len(s.Codings))
	s.sampler.anywhere(values)
	if s.sampler.random.IntN(2) == 0 {
		s.sampler.shrink(values)
	}
	return values
}

// try scores values. It may give up on them, with the worst fitness, once they prove worse than a bar.
func (s *roughSearcher) try(values []float64, bar core.Fitness) local.Point {
	p, work := local.Point{Values: values}, s.Work()
	if s.Residuals != nil && !s.IsConstrained() && bar.Finite() {
		p.Cost, work = s.Residuals.Terms.SumUpTo(values, bar.Cost)
	} else {
		p = s.At(values)
	}
	s.budget.Work, s.budget.Evaluations = s.budget.Work-work, s.budget.Evaluations-1
	return p
}

// descendAndHop reports whether it has settled, and not run out of its budget.
func (s *roughSearcher) descendAndHop(from local.Point) (best local.Valley, settled bool) {
	best = s.descend(from)
	for n, idle := 0, 0; idle < 4+roughHops*len(s.Codings); n++ {
		if !s.budget.Affords(problem.BatchSize) {
			return best, false
		}
		idle++
		values := slices.Clone(best.Values)
		s.sampler.genes = genesOf(s.Problem, values)
		s.sampler.roughHop(values, n)
		bar := core.Fitness{Cost: best.RoughCost - s.terrain.Noise(best.RoughCost), Violation: best.Violation}
		if hop := s.try(values, bar); hop.Better(bar) {
			if end := s.descend(hop); end.Gains(best.Fitness) {
				best, idle = end, 0
			}
		}
	}
	return best, true
}

func (s *roughSearcher) descend(from local.Point) local.Valley {
	return s.terrain.Descend(from, &s.budget)
}

// withValleys returns the best few different ones among known valleys and further ones.
func withValleys(known, further []local.Valley) []local.Valley {
	all := slices.DeleteFunc(slices.Concat(known, further), func(v local.Valley) bool { return !v.Finite() })
	slices.SortStableFunc(all, func(a, b local.Valley) int { return local.ByFitness(a.Point, b.Point) })
	all = slices.CompactFunc(all, func(a, b local.Valley) bool { return slices.Equal(a.Values, b.Values) })
	return all[:min(mostValleys, len(all))]
}
