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
	// and that cross two elites. The rest search round one.
	wholeShare, crossedShare = 0.15, 0.5
	// Of CMA-ES's, this part has four times the size, and a quarter of those the largest. They see past the finest ripples.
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

// learn turns a search that has just begun into a learning one. number counts the engine's searches.
func (ss *searches) learn(s *search, number int64, random *rand.Rand) {
	size, box := ss.learningSize, ss.elites.Around
	switch u := random.Float64(); {
	case ss.isCMAES && ss.largest > size && u < largeShare:
		size = min(ss.largest, 4*size)
		if u < largeShare/4 {
			size = ss.largest
		}
	case u > 1-wholeShare:
		box = func(*rand.Rand) elites.Box { return ss.elites.Whole() }
	case u > 1-wholeShare-crossedShare:
		box = ss.elites.Cross
	}
	s.size, s.top = size, max(1, s.top*size/s.size)
	s.seeding, s.box = inBox, box(random)
	if ss.isCMAES && random.IntN(2) == 0 {
		s.seeding = fromCentre
	}
	restarts := float64(number) / float64(len(ss.demes))
	s.deadline = s.started + 1 + int64(firstBudget*float64(len(s.box.Centre))*math.Sqrt(1+restarts/10))/int64(ss.learningSize)
	s.toBeat = s.box.ToBeat
}

// SetElites gives the points round which the learning demes restart.
func (e *Engine) SetElites(s elites.Set) { e.searches.elites = s }
