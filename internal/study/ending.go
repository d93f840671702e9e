package study

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// mostKnownInARow is how many claims of points that have been tried show that the engines will find no other.
const mostKnownInARow = 100_000

// ending is what a study knows of why its search should end.
type ending struct {
	closed      spec.StopReason // the first reason that was found; only repeats are handed out after that
	closedAt    int64           // the calls until then, under noisy
	knownInARow int
}

// Close ends the search for a reason of the caller's, unless it has ended. The run must then go on until Stop gives a reason.
func (s *Study) Close(reason spec.StopReason) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = cmp.Or(s.reason(), reason)
}

// Stop says why the run should end. It is empty until the search has ended, and the last repeats have been made.
func (s *Study) Stop() spec.StopReason {
	s.mu.Lock()
	defer s.mu.Unlock()
	reason := s.reason()
	awaitsAll := reason == spec.StopEvaluations || reason == spec.StopExhausted
	if s.owesRepeats() || awaitsAll && len(s.underWay) > 0 {
		return ""
	}
	return reason
}

// reason says why no more points are to be searched, or is empty.
func (s *Study) reason() spec.StopReason {
	stop, idle := s.task.Run.Stop, len(s.underWay) == 0
	switch {
	case s.closed != "":
	case stop.Target != nil && s.isAnswered() && !(core.Fitness{Cost: s.task.Cost(*stop.Target)}).Better(s.archive.Finds().Fitness()):
		s.closed = spec.StopTarget
	case idle && !s.task.Run.Noisy && (s.dry || float64(len(s.byPoint)) >= pointsOf(s.task.Problem)):
		s.closed = spec.StopExhausted
	case s.knownInARow >= mostKnownInARow:
		s.closed, s.notes = spec.StopStall, append(s.notes, "the search came up with nothing but points that had been tried")
	case stop.Evaluations > 0 && s.calls >= stop.Evaluations-s.reserve():
		return spec.StopEvaluations // A call that is withdrawn undoes this.
	}
	return s.closed
}

func (s *Study) signal() Signal {
	switch {
	case s.reason() != "":
		return Stop
	case s.calls < s.task.Trials.Opening:
		return Wait
	default:
		return Search
	}
}

func (s *Study) canAffordACall() bool {
	budget := s.task.Run.Stop.Evaluations
	return budget == 0 || s.calls < budget
}
