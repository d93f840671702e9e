package operators

import (
	"math"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/elites"
)

// Under auto, some demes learn from the searches that have ended: they make short searches
// in small boxes round the elites. The other demes stay independent, and only they are evidence.

const (
	// learningSize is that of a learning deme, unless the run gives one.
	learningSize = 32
	// A learning search's first budget, in evaluations for each gene. It grows with the root of the restarts.
	firstBudget = 200
	// The parts of the learning searches that take all of the bounds, which finds new elites quickly,
	// that cross two elites, and that reopen some genes of one. The rest search round one.
	wholeShare, crossedShare, reopenedShare = 0.15, 0.4, 0.25
	// Of CMA-ES's, this part has four times the population, and a quarter of this part sixteen times. They see past the finest ripples.
	largeShare = 0.125
	// A hasty search gives up sooner if it is behind: it has a part of the patience, in which it must close a part of the gap.
	hastyPatience, hastyGap = 0.3, 1.0 / 30
)

// learningDemes reports which of a method's demes learn. It is half of them, and none that is open to migrants. A GA's do not.
func learningDemes(method string) func(deme int) bool {
	switch method {
	case "de":
		return func(deme int) bool { return deme%4 >= 2 }
	case "cmaes":
		return func(deme int) bool { return deme%2 == 1 }
	default:
		return func(int) bool { return false }
	}
}

// isLearning reports whether there are elites to learn from. One alone is a problem with one minimum, or a run that has just begun.
func (ss *searches) isLearning() bool {
	return ss.learns != nil && len(ss.elites) > 0 && len(ss.elites.Main().Members) > 1
}

// learn turns a search that has just begun into a learning one. number counts the engine's searches.
func (ss *searches) learn(s *search, from elites.Set, number int64, random *rand.Rand) {
	size, batches, box := ss.learningSize, 1, from.Around
	switch u := random.Float64(); {
	case ss.isCMAES && ss.largest > size && u < largeShare:
		size = min(ss.largest, 4*size)
		if u < largeShare/4 {
			batches = 4
		}
	case u > 1-wholeShare:
		box = func(*rand.Rand) elites.Box { return from.Whole() }
	case u > 1-wholeShare-crossedShare:
		box = from.Cross
	case u > 1-wholeShare-crossedShare-reopenedShare:
		box = from.Reopen
	}
	s.size, s.batches, s.top = size, batches, max(1, s.top*size/s.size)
	s.seeding, s.box = inBox, box(random)
	if ss.isCMAES && random.IntN(2) == 0 {
		s.seeding = fromCentre
	}
	restarts := float64(number) / float64(len(ss.demes))
	s.deadline = s.started + 1 + int64(batches)*int64(firstBudget*float64(len(s.box.Centre))*math.Sqrt(1+restarts/10))/int64(ss.learningSize)
	s.toBeat = s.box.ToBeat
}

// SetElites gives the points round which the learning demes restart.
func (e *Engine) SetElites(lineages elites.Lineages) { e.searches.elites = lineages }
