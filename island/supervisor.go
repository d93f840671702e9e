package island

import (
	"context"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// progressEvery is the least time between two calls of WithProgress's function.
const progressEvery = 100 * time.Millisecond

// localSupervisor does for the one island of Optimize what a coordinator does for many.
type localSupervisor struct {
	ctx      context.Context // the caller's
	scoring  context.Context // also ends at the time limit of an objective on the host
	tracker  *convergence.Tracker
	progress func(*spec.Result) // may be nil

	roundBegan time.Time
	shownAt    time.Time
	stop       spec.StopReason
}

func (s *localSupervisor) Orders(report core.Report) (Orders, error) {
	if !s.roundBegan.IsZero() && !report.Building && !s.tracker.Building() {
		s.tracker.Elapse(time.Since(s.roundBegan))
	}
	s.tracker.Follow()
	s.tracker.Observe(0, report)
	if s.progress != nil && s.tracker.Evaluations() > 0 && time.Since(s.shownAt) >= progressEvery {
		soFar := s.tracker.Result()
		soFar.State = spec.Running
		s.progress(&soFar)
		s.shownAt = time.Now()
	}
	s.stop = s.stopReason()
	if s.stop != "" {
		return Orders{Stop: true}, nil
	}
	allowance := s.tracker.Allowance(0)
	s.roundBegan = time.Now()
	return Orders{Allowance: allowance, More: s.tracker.MoreToGrant(), Alone: true}, nil
}

func (s *localSupervisor) stopReason() spec.StopReason {
	switch verdict := s.tracker.Verdict(); {
	case verdict != "":
		return verdict
	case s.scoring.Err() == nil && s.ctx.Err() == nil:
		return ""
	case s.ctx.Err() != nil:
		return spec.StopInterrupted
	default:
		return spec.StopTime
	}
}
