package study

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// A lost trial counts against the budget, but says nothing of its point, which may be tried again.

// Abandon takes the calls of islands that have gone for lost. If such an island answers after all, that counts.
func (s *Study) Abandon(hasGone func(slot int, holder string) bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, number := range slices.Sorted(maps.Keys(s.underWay)) {
		if t := *s.trial(number); hasGone(t.Island, t.Holder) {
			t.State, t.Failure = trials.Lost, "its island stopped during the call"
			s.end(t)
		}
	}
	return s.store()
}

// Retract takes back every answer of this run, since they cannot be trusted.
func (s *Study) Retract(why string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.takeBack(why, func(t trials.Trial) bool { return t.State == trials.Answered && t.Island != trials.Earlier })
	return s.store()
}

// Disown takes back the failures of an island whose program has never worked.
func (s *Study) Disown(holder string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.takeBack("", func(t trials.Trial) bool { return t.State == trials.Failed && t.Holder == holder })
	return s.store()
}

// dropUnlike takes back the earlier run's trials that have another number of constraints than
// the program's first answer. One that lacks some would pass for feasible.
func (s *Study) dropUnlike(first spec.Evaluation) {
	why := fmt.Sprintf("the program now gives %d constraint(s)", len(first.Constraints))
	count := s.takeBack(why, func(t trials.Trial) bool {
		return t.Island == trials.Earlier && t.Finite() && len(t.Reply.Constraints) != len(first.Constraints)
	})
	if count > 0 {
		s.notes, s.ending = append(s.notes, fmt.Sprintf("%d trial(s) of start_from were left out, since %s and they have not", count, why)), ending{}
	}
}

// takeBack makes some trials lost ones, and counts them. Those that have a failure keep it.
func (s *Study) takeBack(why string, which func(trials.Trial) bool) (count int) {
	for k, t := range s.all {
		if which(t) {
			t.State, t.Failure, t.Reply, t.Outcome = trials.Lost, cmp.Or(t.Failure, why), spec.Evaluation{}, trials.Unanswered()
			s.all[k], count = t, count+1
			s.changed(t)
		}
	}
	if count > 0 {
		s.replay(s.all)
	}
	return count
}
