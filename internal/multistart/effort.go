package multistart

import (
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// effort is amounts of work, in additions. A core does about 3e8 in a second.
type effort struct {
	round float64
	// undisturbed comes before the kernels are built, since a compiler would slow the search down.
	undisturbed float64
	// usual is what any problem gets.
	usual float64
	// most is what one gets whose searches agree, if it is enough for them to be conclusive.
	most float64

	// Searches are conclusive only after so many, and after the least work, which gives a cheap formula more of them.
	leastSearches int64
	least         float64
	// furtherLone adds to mostLone where nine in ten searches agree. It allows for probes that stall on a plateau, as one of rate constants.
	furtherLone float64
}

var (
	plainEffort = effort{round: 3e6, undisturbed: 1e7, usual: 5e7, most: 7e8, leastSearches: fullSearches, least: 1e8}
	// Differential equations take longer to compile, and descents gain more on a population there. A system whose
	// searches can miss the best minimum, as an oscillator's do, shows that early by ending in many others.
	roughEffort = effort{round: 8e6, undisturbed: 2e8, usual: 2e9, most: 1e10, leastSearches: 64, least: 3e7, furtherLone: 0.12}
	// A population gets nowhere with the values of many labels.
	groupedEffort = effort{round: 1e9, undisturbed: 1.5e9, usual: 3e9, most: 5e10}
)

func effortOf(s *local.Search) effort {
	switch {
	case s.IsGrouped():
		return groupedEffort
	case s.Rough != nil:
		return roughEffort
	default:
		return plainEffort
	}
}

// Affordable reports whether a problem is cheap enough for the host to get anywhere.
func Affordable(s *local.Search) bool {
	if s.IsGrouped() {
		return leastGroupedSteps*s.Quickest().GroupedWork() <= groupedEffort.usual
	}
	if s.Rough != nil {
		return 100*s.Rough.Work() <= roughEffort.usual
	}
	return 4*batchWork(s.Problem, problem.BatchSize) <= plainEffort.usual
}
