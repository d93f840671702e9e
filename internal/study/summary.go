package study

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Summary is what a study has found.
type Summary struct {
	Revision int64 // changes whenever the rest may have
	Finds    core.Finds
	Islands  map[int]Tally
	Failure  string // of the last call that failed
	Estimate *spec.Estimate
	Notes    []string
}

// Summary returns what it has found so far. Under noisy, the best can get worse.
func (s *Study) Summary() Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	summary := Summary{Revision: s.revision, Finds: s.archive.Finds(), Islands: maps.Clone(s.islands), Failure: s.failure}
	summary.Estimate, summary.Notes = s.estimate, slices.Clone(s.notes)
	if s.task.Run.Noisy && s.shown == nil && summary.Finds.Best != nil {
		summary.Notes = append(summary.Notes, "no point has been chosen and repeated yet, so the answer is just the first trial; any other single answer might be luck")
	}
	if s.doubt != "" {
		summary.Notes = append(summary.Notes, s.doubt)
	}
	return summary
}

// Trials returns all of the study's trials, but for those that were withdrawn.
func (s *Study) Trials() []trials.Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.all), isWithdrawn)
}

func isWithdrawn(t trials.Trial) bool { return t.State == trials.Withdrawn }

// Listing returns the trials for a person to read.
func (s *Study) Listing() *trials.Listing {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listing != nil {
		return s.listing
	}
	const latest = trials.MostListed / 4
	count := int64(len(s.all))
	numbers, older := []int64{cmp.Or(s.best, count)}, max(0, count-latest)
	for k, sampled := int64(0), min(older, trials.MostListed-latest-1); k < sampled; k++ {
		numbers = append(numbers, 1+k*older/sampled)
	}
	for number := older + 1; number <= count; number++ {
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	s.listing = &trials.Listing{Total: s.calls, UnderWay: int64(len(s.underWay))}
	for _, tally := range s.islands {
		s.listing.Failed += tally.Failures
	}
	for _, number := range slices.Compact(numbers) {
		if number > 0 && !isWithdrawn(*s.trial(number)) {
			s.listing.Trials = append(s.listing.Trials, *s.trial(number))
		}
	}
	return s.listing
}
