package convergence

import (
	"math"

	"github.com/skerry-ea/skerry/spec"
)

// Allowance returns the total of evaluations that an island may reach.
//
// An island stops at its allowance by itself, so stop.evaluations is never
// overshot however late a message comes. Each grant is a part of what is left,
// so a fast island comes back for more and all finish together.
func (t *Tracker) Allowance(slot int) int64 {
	if t.problem.Run.Stop.Evaluations == 0 {
		return math.MaxInt64
	}
	i, free := t.island(slot), t.ungranted()
	if i.state != spec.Running || i.Next == 0 {
		return i.granted
	}
	share := free
	if !t.Alone() {
		share /= int64(2 * len(t.AtWork()))
	}
	if left := i.granted - i.Evaluations; left < max(share/2, i.Next) && left+free >= i.Next {
		i.granted += max(share, i.Next-left)
	}
	return i.granted
}

// Granted is the last allowance that a slot got under a budget.
func (t *Tracker) Granted(slot int) int64 { return t.island(slot).granted }

// ungranted is the part of the budget that no island has used or may use.
// A lost island may still be using its grant.
func (t *Tracker) ungranted() int64 {
	free := t.problem.Run.Stop.Evaluations
	for _, i := range t.islands {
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
	if t.problem.Run.Stop.Evaluations == 0 {
		return false
	}
	free := t.ungranted()
	for _, i := range t.islands {
		if i.awaited() {
			if spent = max(0, i.granted-i.Evaluations)+free < i.Next; !spent {
				break
			}
		}
	}
	return spent
}
