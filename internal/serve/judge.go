package serve

import (
	"errors"
	"maps"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// A run keeps off an island that has failed in it, or has died so many times with no checkpoint between.
	// It fails when that leaves it no island, or after so many deaths in all.
	maxDeathsOnAnIsland, maxDeathsOfARun = 5, 20
	// retryPause follows a turn that failed through no island's fault.
	retryPause = 2 * time.Second
)

// judge reports whether a run has ended with its turn. If not, it queues it.
func (s *service) judge(t *turn, result *spec.Result, err error, isClosing bool) (hasEnded bool) {
	j, now := t.job, time.Now()
	switch {
	case errors.Is(err, errSuspended):
		if kept := j.workKept(result); kept > j.kept {
			j.kept, j.fruitless = kept, 0
			maps.DeleteFunc(j.deaths, func(island string, _ int) bool { return s.schedule.member(island) == nil })
		} else if t.isOver(now) {
			j.fruitless = min(j.fruitless+1, mostDoublings)
		}
	case err == nil || errors.Is(err, spec.ErrNoFeasiblePoint) && result.State == spec.Finished:
		return true
	case isClosing: // The fault may be the server's own.
	case len(t.members) == 0 || cli.ExitCode(err) == cli.BadInput || errors.As(err, new(*core.Crash)):
		return true
	default:
		s.log.Warn("a turn has failed", zap.String("run", j.ID), zap.Error(err))
		culprit := failedMember(t, result)
		j.blame(culprit, maxDeathsOnAnIsland, err)
		if culprit == "" {
			now = now.Add(retryPause)
		}
	}
	s.schedule.queue(j, now)
	return false
}

// workKept measures the work that the run's next turn will not do again. A search on the host
// has evaluations, but begins anew unless its island has reached a checkpoint.
func (j *job) workKept(result *spec.Result) (work int64) {
	if j.drains() {
		return result.Evaluations
	}
	for _, i := range result.Islands {
		work += i.Checkpoint
	}
	return work
}

// failedMember names the island that has failed in a turn, or is empty.
func failedMember(t *turn, result *spec.Result) string {
	if result == nil {
		return ""
	}
	for _, i := range result.Islands {
		if i.State == spec.Failed && i.Slot < len(t.members) {
			return t.members[i.Slot].name
		}
	}
	return ""
}

// blame counts deaths of an island in the run.
func (j *job) blame(island string, deaths int, fault error) {
	if j.deaths == nil {
		j.deaths = map[string]int{}
	}
	j.deaths[island] += deaths
	j.lastFault = fault
	total := 0
	for _, count := range j.deaths {
		total += count
	}
	if total >= maxDeathsOfARun {
		j.failure = fault
	}
}

// keepOff takes an island's word that it cannot work on the run, such as for lack of its program. Others may be able to.
func (j *job) keepOff(island string, why error) {
	if j.decliners == nil {
		j.decliners = map[string]bool{}
	}
	j.decliners[island], j.lastFault = true, why
}
