package study

import (
	"math"
	"time"

	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// A run ends in two steps. First the search closes, and only repeats are handed out. When those have ended, the run stops.

// mostKnownInARow is how many claims of points that have been tried show that the engines will find no other.
const mostKnownInARow = 100_000

// ending is why the search has closed. A spent budget is not in it, since a call that is withdrawn undoes that.
type ending struct {
	closed      spec.StopReason
	closedAt    int64 // the calls until then
	knownInARow int
}

// Close ends the search for a reason of the caller's, unless it has ended. The run must then go on until Stop gives a reason.
func (s *Study) Close(reason spec.StopReason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.review()
	s.close(reason)
}

func (s *Study) close(reason spec.StopReason) {
	if s.closed == "" && (reason == spec.StopTarget || reason == spec.StopExhausted || !s.isSpent()) {
		s.closed, s.closedAt = reason, s.calls
	}
}

// TimeToStop is a guess at how long the run would go on if the search closed now.
func (s *Study) TimeToStop() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timed == 0 {
		return 0
	}
	turns := 1.0 // for the calls under way, beside the check
	if s.task.Run.Noisy {
		turns += math.Ceil(float64(s.lastRepeats(s.calls)) / float64(s.widest))
	}
	return time.Duration(1.25 * turns * s.seconds / float64(s.timed) * float64(time.Second))
}

// Stop says why the run should end. It is empty until the search has closed, and the last repeats have been made.
func (s *Study) Stop() spec.StopReason {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.review()
	reason := s.reason()
	awaitsAll := reason == spec.StopEvaluations || reason == spec.StopTime
	if s.owesRepeats() || awaitsAll && len(s.underWay) > 0 {
		return ""
	}
	return reason
}

// review closes the search if the trials give a reason to.
func (s *Study) review() {
	noisy := s.task.Run.Noisy
	switch {
	case s.closed != "":
	case noisy:
		s.reviewEstimate()
	case s.task.MeetsTarget(s.archive.Finds().Fitness()):
		s.close(spec.StopTarget)
	case len(s.underWay) == 0 && (s.dry || float64(len(s.byPoint)) >= s.task.Problem.Points()):
		s.close(spec.StopExhausted)
	case s.knownInARow >= mostKnownInARow:
		s.close(spec.StopStall)
		s.notes = append(s.notes, "the search came up with nothing but points that had been tried")
		s.knownInARow = 0
	}
}

// reason says why no more points are to be searched, or is empty.
func (s *Study) reason() spec.StopReason {
	if s.closed == "" && s.isSpent() {
		return spec.StopEvaluations
	}
	return s.closed
}

// isSpent reports whether the budget has nothing left but its reserve.
func (s *Study) isSpent() bool {
	budget := s.task.Run.Stop.Evaluations
	return budget > 0 && s.calls >= budget-s.reserve()
}

func (s *Study) canAffordACall() bool {
	budget := s.task.Run.Stop.Evaluations
	return budget == 0 || s.calls < budget
}

func (s *Study) signal() Signal {
	switch {
	case s.reason() != "":
		return EnginesStop
	case s.calls < s.task.Trials.Opening:
		return EnginesWait
	default:
		return EnginesSearch
	}
}

// anyUnderWay reports whether a trial that passes a test is under way.
func (s *Study) anyUnderWay(is func(*trials.Trial) bool) bool {
	for number := range s.underWay {
		if is(s.trial(number)) {
			return true
		}
	}
	return false
}
