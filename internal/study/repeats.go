package study

import (
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// A study tries some points again. When the search ends, it checks that the best gives the same
// answer twice. Under noisy it makes estimates instead, which estimates.go describes.

// leastForACheck is the smallest budget that gives up a call for the check.
const leastForACheck = 10

// repeats is the state of the check, and of the estimates.
type repeats struct {
	check int64  // the number of the check that has come after the last point of the search, or 0
	doubt string // the note that a check has given rise to, if any

	nomination   *nomination // the latest
	shown        *nomination // the one that the archive holds
	estimate     *spec.Estimate
	confirmation int64 // the calls until the nomination that is to confirm a target, or 0
}

// reserve is the part of the budget that is kept for the last repeats.
func (s *Study) reserve() int64 {
	switch budget := s.task.Run.Stop.Evaluations; {
	case s.task.Run.Noisy:
		return s.lastRepeats(budget)
	case budget >= leastForACheck && s.best > 0:
		return 1
	default:
		return 0
	}
}

// orderRepeats hands out the trials that are owed.
func (e *exchange) orderRepeats() {
	for e.review(); e.hasRoom() && e.canAffordACall(); {
		switch noisy := e.task.Run.Noisy; {
		case noisy && e.owesEstimates():
			e.orderEstimate()
		case !noisy && e.owesCheck():
			e.order(trials.Trial{Values: e.trial(e.best).Values, Purpose: trials.Check})
		default:
			return
		}
	}
}

func (s *Study) owesCheck() bool { return s.best > 0 && s.check == 0 && s.reason() != "" }

// owesRepeats reports whether a repeat is under way, or has yet to be handed out.
func (s *Study) owesRepeats() bool {
	if s.anyUnderWay(func(t *trials.Trial) bool { return t.Purpose != trials.Search }) {
		return true
	}
	if s.task.Run.Noisy {
		return s.canAffordACall() && s.owesEstimates()
	}
	return s.canAffordACall() && s.owesCheck()
}

func (s *Study) beginRepeat(t trials.Trial) {
	switch t.Purpose {
	case trials.Search:
		s.check = 0
	case trials.Check:
		s.check = t.Number
	case trials.Estimate:
		s.beginEstimate(t)
	}
}

func (s *Study) endRepeat(t trials.Trial) {
	switch {
	case t.Purpose == trials.Check && t.State.Informs():
		s.compare(*s.trial(s.byPoint[trials.Key(t.Values)]), t)
	case t.Number == s.check: // It was lost, and is owed again.
		s.check = 0
	case s.task.Run.Noisy:
		s.endEstimate(t)
	}
}

// compare raises a doubt if a check differs from the first answer by more than the rounding of a parallel sum.
func (s *Study) compare(first, again trials.Trial) {
	same := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(math.Abs(a), math.Abs(b)) }
	const advice = "so its answers differ by chance, and the best is probably a lucky draw; set noisy: true"
	switch objective := s.task.Objective(first.Fitness); {
	case s.task.Run.Noisy:
	case !again.Finite():
		s.doubt = fmt.Sprintf("trial %d gave no finite answer when it was repeated as trial %d, so the objective may differ from call to call", first.Number, again.Number)
	case !same(first.Cost, again.Cost):
		s.doubt = fmt.Sprintf("the objective gave %.8g and then %.8g for one point, %s", objective, s.task.Objective(again.Fitness), advice)
	case !slices.EqualFunc(first.Costs, again.Costs, same) || first.Feasible() != again.Feasible():
		s.doubt = fmt.Sprintf("the objective gave other numbers in trials %d and %d, for one point, %s", first.Number, again.Number, advice)
	}
}
