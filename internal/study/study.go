// Package study is the ledger of a run whose calls are dear. Islands ask it what to try, and
// tell it the answers. Since one study hands out every call, no point is paid for twice, no
// worker waits for another, and the budget is exact. It has no network and no files.
package study

import (
	"slices"
	"sync"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/surrogate"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
)

// Config is what a study is made from.
type Config struct {
	Task *task.Task

	// Past are the trials so far, numbered from 1. Their outcomes are worked out again.
	Past []trials.Trial

	// Unrecorded counts each slot's calls from before the run kept trials, and Found is the best of those.
	Unrecorded map[int]stored.Calls
	Found      core.Finds

	Notes []string // on the past trials

	// Record, unless it is nil, stores trials that have changed. No call is handed out before it has returned.
	Record func(changed []trials.Trial) error
}

// Study is the trials of a run. Any goroutine may call it.
type Study struct {
	task       *task.Task
	record     func([]trials.Trial) error
	unrecorded map[int]stored.Calls
	found      core.Finds

	// turn is held for a whole exchange, which may take thought. It guards the proposer, and comes before mu.
	turn     sync.Mutex
	proposer *surrogate.Proposer

	mu sync.Mutex
	ledger
	ending
	unstored []trials.Trial // changes that have yet to be recorded
	err      error          // the first failure to record
	revision int64          // counts the changes
	notes    []string
}

// ledger is the trials, and all that follows from them.
type ledger struct {
	all      []trials.Trial
	byPoint  map[string]int64 // the trial that has answered for a point, has failed there, or is under way
	underWay map[int64]bool

	unseen      []int64 // trials that have ended, and that the proposer has yet to observe
	hasProposer bool    // false after a replay, when the study's proposer is out of date
	dry         bool    // the proposer has no new point

	calls   int64 // that count against the budget, with those under way
	seconds float64
	timed   int64 // the calls that took those seconds
	widest  int   // the most calls that have been under way at once
	islands map[int]Tally
	streaks map[int]streak
	ended   int64 // counts the calls that have answered or failed
	failure string
	archive answer.Archive
	best    int64 // the number of the archive's best, or 0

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
	s := &Study{task: c.Task, record: c.Record, unrecorded: c.Unrecorded, found: c.Found, notes: c.Notes}
	s.replay(c.Past)
	if s.timed == 0 { // A program that has never answered may have been mended since.
		s.takeBack("", func(t trials.Trial) bool { return t.State == trials.Failed && t.Island != trials.Earlier })
	}
	return s
}

// replay makes the ledger afresh, from trials that have been recorded.
func (s *Study) replay(past []trials.Trial) {
	unstored := slices.Clone(s.unstored)
	s.ledger = ledger{archive: s.task.NewArchive(), byPoint: map[string]int64{}, underWay: map[int64]bool{}, islands: map[int]Tally{}, streaks: map[int]streak{}, widest: 1}
	for slot, calls := range s.unrecorded {
		s.islands[slot], s.calls = Tally{Calls: calls.Count, Failures: calls.Failures}, s.calls+calls.Count
	}
	if s.calls > 0 && !s.task.Run.Noisy {
		s.archive.Merge(s.found)
	}
	for _, t := range past {
		begun := t
		begun.State = trials.UnderWay
		t.Number = s.begin(begun)
		if t.State != trials.UnderWay {
			s.end(t)
		}
	}
	s.unstored = unstored
}

func (s *Study) trial(number int64) *trials.Trial { return &s.all[number-1] }

// begin adds a trial that is under way, and gives it its number.
func (s *Study) begin(t trials.Trial) int64 {
	t.Number, t.Fitness = int64(len(s.all)+1), core.Worst()
	s.all, s.underWay[t.Number] = append(s.all, t), true
	if t.Island != trials.Earlier {
		s.calls++
	}
	if key := trials.Key(t.Values); s.byPoint[key] == 0 {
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
	switch key := trials.Key(t.Values); {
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
	s.followStreak(t)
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
