package convergence

import (
	"math"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Allowance returns the total of evaluations that an island may reach.
//
// An island stops at its allowance by itself, so stop.evaluations is never
// overshot however late a message comes. Each grant is a small part of what is
// left, so a fast island comes back for more, one that joins late finds some,
// one that is lost takes little with it, and all finish together.
func (t *Tracker) Allowance(slot int) int64 {
	stop, i := t.task.Run.Stop, t.island(slot)
	switch {
	case stop.Evaluations == 0 || t.study != nil || t.inLockstep(): // A study keeps the budget call by call, and an island in lockstep its share.
		return math.MaxInt64
	case i.state == spec.Starting: // Until it reports, it is not known which checkpoint it has found.
		return 0
	case i.state != spec.Running || i.Next == 0:
		return i.granted
	case stop.Generations > 0 && i.Generation >= stop.Generations:
		i.granted = i.Evaluations // Another may need the rest.
		return i.granted
	}
	free, least := t.ungranted(), 16*i.Next
	if t.task.Slow {
		least = 4 * i.Next
	}
	if t.Alone() {
		least = 2 * Reserve(i.Progress)
	}
	share := max(least, free/int64(8*len(t.AtWork())))
	if left := i.granted - i.Evaluations; left < share/2 && left+free >= i.Next {
		i.granted += min(free, max(share, i.Next-left))
	}
	return i.granted
}

// Reserve is more evaluations than any round takes. While more can be granted,
// an island that works alone waits if it has less in hand: a round cut short at
// a moment that depends on timing would spoil its repeating.
func Reserve(p core.Progress) int64 { return 4 * core.LongestRound * p.Next }

// Granted is the last allowance that a slot got under a budget.
func (t *Tracker) Granted(slot int) int64 { return t.island(slot).granted }

// MoreToGrant reports whether there is a budget, and some of it is free.
func (t *Tracker) MoreToGrant() bool {
	return t.task.Run.Stop.Evaluations > 0 && t.study == nil && t.ungranted() > 0
}

// ungranted is the part of the budget that no island has used or may use.
// A lost island may still be using its grant.
func (t *Tracker) ungranted() int64 {
	free := t.task.Run.Stop.Evaluations
	for _, i := range t.islands {
		free -= i.unreported()
		if i.atWork() || i.state == spec.Lost {
			free -= max(i.granted, i.Evaluations)
		} else {
			free -= i.Evaluations
		}
	}
	return max(0, free)
}

// spent reports whether there are islands, and none can afford another generation.
func (t *Tracker) spent() (spent bool) {
	if t.task.Run.Stop.Evaluations == 0 {
		return false
	}
	free := t.ungranted()
	for _, i := range t.islands {
		if i.awaited() {
			spent = max(0, i.granted-i.Evaluations)+free < i.Next
			if !spent {
				break
			}
		}
	}
	return spent
}
