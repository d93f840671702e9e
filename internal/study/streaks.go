package study

import (
	"math"

	"github.com/skerry-ea/skerry/internal/trials"
)

// An island whose program is broken fails at once, and so would take most of the budget. After a few failures in a
// row it gets one call at a time, and between two of those the other islands end twice as many each time.

const suspectStreak, mostDoublings = 4, 6

// streak is an island's failures since its last answer.
type streak struct {
	failures int
	last     int64 // the calls of all islands that had ended with the last of them
}

func (s *Study) followStreak(t trials.Trial) {
	if !t.State.Informs() {
		return
	}
	s.ended++
	if t.State == trials.Answered {
		delete(s.streaks, t.Island)
	} else {
		s.streaks[t.Island] = streak{s.streaks[t.Island].failures + 1, s.ended}
	}
}

// roomOnTrust is the most calls that an island may take now.
func (s *Study) roomOnTrust(slot int) int {
	streak := s.streaks[slot]
	if streak.failures < suspectStreak || !s.anyUnderWay(func(t *trials.Trial) bool { return t.Island != slot }) {
		return math.MaxInt
	}
	hasWaited := s.ended-streak.last >= 1<<min(streak.failures-suspectStreak, mostDoublings)
	if hasWaited && !s.anyUnderWay(func(t *trials.Trial) bool { return t.Island == slot }) {
		return 1
	}
	return 0
}
