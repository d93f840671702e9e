package convergence

import (
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Tracker is the state of a run. Its times count only the search, and not the waits for a compiler.
type Tracker struct {
	task    *task.Task
	islands map[int]*island
	planned int

	elapsed  time.Duration
	archive  answer.Archive
	mirrored *island      // the one whose last report had just the archive's undominated points, or nil
	record   core.Fitness // the best at the last gain
	gainedAt time.Duration
	history  history

	metVerdict spec.StopReason // of the last meeting of islands in lockstep
	decisive   core.Evidence   // on which the run was first found to have converged

	study   *study.Study  // nil unless the task has trials
	summary study.Summary // when it was last followed

	ledger *sweep.Ledger // nil unless the task has each

	answer    *answer.Answer // nil until it is asked for
	concluded bool
	retracted bool
}

// NewTracker follows a new run.
func NewTracker(of *task.Task) *Tracker {
	return &Tracker{task: of, archive: of.NewArchive(), islands: map[int]*island{}, record: core.Worst()}
}

// Elapse moves the run's time on.
func (t *Tracker) Elapse(d time.Duration) { t.elapsed += d }

// Observe takes in an island's report.
func (t *Tracker) Observe(slot int, r core.Report) {
	i := t.island(slot)
	t.retracted = t.retracted || r.Retracted
	if t.metVerdict != "" {
		i.Saved = r.Saved
		return
	}
	if t.study != nil {
		r = i.asStudied(r)
	}
	if restored := r.Next > 0; restored && r.Saved < i.Saved && !t.inLockstep() {
		i.rewind(r)
	}
	if t.task.Objectives > 0 && r.Gained > i.Gained {
		t.gainedAt = t.elapsed
	}
	// A bounded archive depends on the order in which it sees points, and so on which reports were sent. But an island's
	// front has grown from its last one. While that is all that the run has, the new one takes its place, and so a seed repeats.
	supersedes := t.mirrored == i && r.Generation >= i.Generation && len(r.Undominated) > 0
	i.Report = merge(i.Report, r)
	i.Front, i.Undominated = nil, nil // The archive has them.
	if t.study != nil {
		return
	}
	t.take(r.Finds, supersedes)
	if len(r.Undominated) > 0 && t.archive.Finds().SameUndominated(r.Finds) {
		t.mirrored = i
	}
}

// Retracted reports whether an island has found the objective faulty. Any cost may
// then be wrong, on any island, so the run gives no answer.
func (t *Tracker) Retracted() bool { return t.retracted }

// Offer merges finds into the run's archive.
func (t *Tracker) Offer(finds core.Finds) { t.take(finds, false) }

// take merges finds into the archive, or if they supersede what it holds, puts them in its place.
func (t *Tracker) take(finds core.Finds, supersedes bool) {
	before := t.archive.Finds()
	if supersedes {
		t.archive = t.task.NewArchive()
		t.archive.Merge(core.Finds{Best: before.Best, Undominated: finds.Undominated})
		finds.Undominated = nil
	}
	t.archive.Merge(finds)
	frontChanged := !t.archive.Finds().SameUndominated(before)
	if frontChanged {
		t.mirrored = nil
	}
	if (frontChanged || t.archive.Finds().Best != before.Best) && !t.concluded {
		t.answer = nil
	}
	if t.Best().Better(before.Fitness()) {
		t.noteBest()
	}
}

// noteBest adds a new best to the history, and records it if it is a gain.
func (t *Tracker) noteBest() {
	best := t.Best()
	if best.Feasible() {
		t.history.add(t.sample(best))
	}
	if best.Gains(t.record) {
		t.record, t.gainedAt = best, t.elapsed
	}
}

// Best is the fitness of the best individual so far.
func (t *Tracker) Best() core.Fitness { return t.archive.Finds().Fitness() }

// Leaders returns points for a joining island to start from: the best of up to
// n islands, or n from all over a front. An island that has always been alone gets none, so that it replays
// exactly, and nor do islands that are in lockstep or meant to be apart. A study gives its own.
func (t *Tracker) Leaders(n int) (leaders [][]float64) {
	if t.study != nil || t.inLockstep() || t.Alone() && len(t.islands) == 1 || t.task.Run.Migration.Topology == "none" {
		return nil
	}
	if front := t.archive.Finds().Undominated; len(front) > 0 {
		n = min(n, len(front))
		for k := range n {
			leaders = append(leaders, front[k*(len(front)-1)/max(1, n-1)].Genes)
		}
		return leaders
	}
	var all []*core.Individual
	for _, i := range t.islands {
		if i.Best != nil && i.Best.Genes != nil && t.Best().Better(i.Best.Fitness) {
			all = append(all, i.Best)
		}
	}
	if best := t.archive.Finds().Best; best != nil {
		all = append(all, best)
	}
	slices.SortFunc(all, func(a, b *core.Individual) int { return core.Compare(a.Fitness, b.Fitness) })
	for _, individual := range all[:min(n, len(all))] {
		leaders = append(leaders, individual.Genes)
	}
	return leaders
}

// Finds are what the run's archive holds.
func (t *Tracker) Finds() core.Finds { return t.archive.Finds() }

// Front is a discovery's front so far.
func (t *Tracker) Front() core.Front { return t.archive.Finds().Front }
