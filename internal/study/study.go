// Package study is the ledger of a run whose calls are dear. Islands ask it what to try, and
// tell it the answers. Since one study hands out every call, no point is paid for twice, no
// worker waits for another, and the budget is exact. It has no network and no files.
package study

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/surrogate"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Config is what a study is made from.
type Config struct {
	Task *task.Task

	// Past are the trials so far, numbered from 1. Their outcomes are worked out again.
	Past []trials.Trial

	// Unrecorded counts each slot's calls from before the run kept trials, and Found is the best of those.
	Unrecorded map[int]stored.Calls
	Found      core.Finds

	// Record, unless it is nil, stores trials that have changed. No call is handed out before it has returned.
	Record func(changed []trials.Trial) error
}

// Study is the trials of a run. Any goroutine may call it.
type Study struct {
	task   *task.Task
	record func([]trials.Trial) error

	// turn is held for a whole exchange, which may take thought. It guards the proposer, and comes before mu.
	turn     sync.Mutex
	proposer *surrogate.Proposer

	mu       sync.Mutex
	all      []trials.Trial
	byPoint  map[string]int64 // the trial that has answered for a point, has failed there, or is under way
	underWay map[int64]bool
	unstored []trials.Trial // changes that have yet to be recorded
	unseen   []int64        // trials that have ended, and that the proposer has yet to observe
	misled   bool           // the proposer has observed trials that were taken back
	err      error          // of recording

	calls    int64 // that count against the budget, with those under way
	seconds  float64
	timed    int64 // the calls that took those seconds
	islands  map[int]Tally
	failure  string
	archive  answer.Archive
	best     int64 // the number of the archive's best, or 0
	revision int64 // counts the changes

	ending
	repeats
	listing *trials.Listing // nil when it is out of date
}

// Tally is an island's part in a study.
type Tally struct {
	Calls, Failures int64            // of those that have ended
	Best            *core.Individual // nil under noisy, where a single answer proves nothing
}

// New takes up a study where its past trials leave it.
func New(c Config) *Study {
	run := c.Task.Run
	s := &Study{
		task: c.Task, record: c.Record, archive: c.Task.NewArchive(),
		byPoint: map[string]int64{}, underWay: map[int64]bool{}, islands: map[int]Tally{},
		proposer: newProposer(c.Task),
	}
	for slot, calls := range c.Unrecorded {
		s.islands[slot], s.calls = Tally{Calls: calls.Count, Failures: calls.Failures}, s.calls+calls.Count
	}
	if s.calls > 0 && !run.Noisy {
		s.archive.Merge(c.Found)
	}
	for _, t := range c.Past {
		past := t
		t.State = trials.UnderWay
		s.begin(t)
		if past.State != trials.UnderWay {
			s.end(past)
		}
	}
	s.unstored = nil
	return s
}

func newProposer(t *task.Task) *surrogate.Proposer {
	return surrogate.New(surrogate.Config{Problem: t.Problem, Seed: *t.Run.Seed, Budget: t.Trials.Planned, Noisy: t.Run.Noisy})
}

func (s *Study) trial(number int64) *trials.Trial { return &s.all[number-1] }

// begin adds a trial that is under way, and gives it its number.
func (s *Study) begin(t trials.Trial) int64 {
	t.Number, t.Fitness = int64(len(s.all)+1), core.Worst()
	s.all, s.underWay[t.Number] = append(s.all, t), true
	if t.Island != trials.Earlier {
		s.calls++
	}
	if key := keyOf(t.Values); s.byPoint[key] == 0 {
		s.byPoint[key] = t.Number
	}
	s.beginRepeat(t)
	s.changed(t)
	return t.Number
}

// end puts a trial that has ended in the place of one that was under way, or was taken for lost.
func (s *Study) end(t trials.Trial) {
	t.Outcome = trials.Unanswered()
	if t.State == trials.Answered {
		t.Outcome = s.task.Problem.Assess(t.Values, t.Reply)
	}
	s.count(t)
	*s.trial(t.Number), s.unseen = t, append(s.unseen, t.Number)
	delete(s.underWay, t.Number)
	switch key := keyOf(t.Values); {
	case t.State.Informs() && s.byPoint[key] == 0:
		s.byPoint[key] = t.Number
	case !t.State.Informs() && s.byPoint[key] == t.Number:
		delete(s.byPoint, key)
		s.dry = false
	}
	if t.Purpose == trials.Search && t.Finite() && !s.task.Run.Noisy {
		s.keep(t)
	}
	s.endRepeat(t)
	s.changed(t)
}

// count adds a trial that has just ended to the totals.
func (s *Study) count(t trials.Trial) {
	if t.Island == trials.Earlier {
		return
	}
	tally := s.islands[t.Island]
	if s.underWay[t.Number] {
		tally.Calls++
	}
	switch t.State {
	case trials.Withdrawn:
		tally.Calls, s.calls = tally.Calls-1, s.calls-1
	case trials.Failed:
		tally.Failures, s.failure = tally.Failures+1, t.Failure
	case trials.Answered:
		s.seconds, s.timed = s.seconds+t.Seconds, s.timed+1
	case trials.UnderWay, trials.Lost:
	}
	s.islands[t.Island] = tally
}

// keep offers an answer to the archive.
func (s *Study) keep(t trials.Trial) {
	i := s.individual(t)
	s.archive.Merge(s.findsOf(i))
	if best := s.archive.Finds().Best; best != nil && slices.Equal(best.Genes, i.Genes) {
		s.best = t.Number
	}
	if tally := s.islands[t.Island]; t.Island != trials.Earlier && (tally.Best == nil || i.Precedes(tally.Best)) {
		tally.Best = i
		s.islands[t.Island] = tally
	}
}

func (s *Study) individual(t trials.Trial) *core.Individual {
	i := &core.Individual{Genes: genesOf(s.task.Problem, t.Values), Fitness: t.Fitness, Outputs: t.Reply.Outputs}
	if s.task.Objectives > 0 {
		i.Costs = t.Costs
	}
	return i
}

func (s *Study) findsOf(i *core.Individual) core.Finds {
	if s.task.Objectives > 0 && i.Feasible() {
		return core.Finds{Best: i, Undominated: []core.Individual{*i}}
	}
	return core.Finds{Best: i}
}

func (s *Study) changed(t trials.Trial) {
	s.unstored, s.listing = append(s.unstored, t), nil
	s.revision++
}

// store records the changes. After one failure, it records nothing more.
func (s *Study) store() error {
	if s.record != nil && s.err == nil && len(s.unstored) > 0 {
		s.err = s.record(s.unstored)
	}
	s.unstored = s.unstored[:0]
	return s.err
}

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

// Retract takes back every answer of this run, since they cannot be trusted. The run is over.
func (s *Study) Retract(why string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range s.all {
		if t := &s.all[k]; t.State == trials.Answered && t.Island != trials.Earlier {
			s.lose(t, why)
		}
	}
	return s.store()
}

// Disown takes the failures of an island whose program has never worked for lost. They say nothing of their points.
func (s *Study) Disown(holder string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for k := range s.all {
		if t := &s.all[k]; t.State == trials.Failed && t.Holder == holder {
			s.lose(t, t.Failure)
			s.misled, s.dry = true, false
		}
	}
	return s.store()
}

func (s *Study) lose(t *trials.Trial, why string) {
	t.State, t.Failure, t.Reply, t.Outcome = trials.Lost, why, spec.Evaluation{}, trials.Unanswered()
	if key := keyOf(t.Values); s.byPoint[key] == t.Number {
		delete(s.byPoint, key)
	}
	s.changed(*t)
}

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
	summary.Estimate, summary.Notes = s.estimate, slices.DeleteFunc([]string{s.doubt, s.note}, func(note string) bool { return note == "" })
	return summary
}

// Trials returns all of them, but for those that were withdrawn.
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
