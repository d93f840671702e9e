package convergence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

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

type island struct {
	core.Report
	state   spec.State
	granted int64
	planned bool // if it goes, a successor will come

	// forfeited counts the evaluations whose checkpoints were lost. The slot's
	// reports no longer include them, and the run's totals do.
	forfeited int64
	// earlier counts those of a search on the host that ended the run, before that was resumed.
	earlier int64
}

// unreported is the slot's evaluations that its reports leave out.
func (i *island) unreported() int64 { return i.forfeited + i.earlier }

func (i *island) atWork() bool { return i.state == spec.Starting || i.state == spec.Running }

// awaited reports whether the rules wait for the island.
func (i *island) awaited() bool { return i.atWork() || i.planned }

// NewTracker follows a new run.
func NewTracker(of *task.Task) *Tracker {
	return &Tracker{task: of, archive: of.NewArchive(), islands: map[int]*island{}, record: core.Worst()}
}

// Plan says that a slot will have an island, and a successor to any that goes.
func (t *Tracker) Plan(slot int) {
	t.Replace(slot)
	t.island(slot).planned = true
	t.planned++
}

// Replace says that a new process is starting in a slot. What was granted to
// the last one and not reported is free again.
func (t *Tracker) Replace(slot int) {
	i := t.island(slot)
	i.state, i.granted = spec.Starting, i.Evaluations
	if t.mirrored == i {
		t.mirrored = nil // The new one may start from an old checkpoint.
	}
}

func (t *Tracker) island(slot int) *island {
	if t.islands[slot] == nil {
		t.islands[slot] = &island{}
	}
	return t.islands[slot]
}

// SetState records an island's state.
func (t *Tracker) SetState(slot int, state spec.State) { t.island(slot).state = state }

// State is the state of the island in a slot; empty if there has been none.
func (t *Tracker) State(slot int) spec.State {
	if i, ok := t.islands[slot]; ok {
		return i.state
	}
	return ""
}

// IsAtWork reports whether the island in a slot is starting or running.
func (t *Tracker) IsAtWork(slot int) bool { return t.islands[slot] != nil && t.islands[slot].atWork() }

// AtWork lists the slots of the islands that are starting or running.
func (t *Tracker) AtWork() (slots []int) {
	for slot, i := range t.islands {
		if i.atWork() {
			slots = append(slots, slot)
		}
	}
	return slots
}

// Alone reports whether the run is meant for one island, and has only one.
func (t *Tracker) Alone() bool { return t.planned == 1 && len(t.AtWork()) == 1 }

// Building reports whether the islands that are running all wait for their kernels. That time is not the run's.
func (t *Tracker) Building() (building bool) {
	for _, i := range t.islands {
		if i.state == spec.Running {
			if !i.Building && !t.inLockstep() { // There one holds up all.
				return false
			}
			building = building || i.Building
		}
	}
	return building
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

// rewind takes a slot back to an island that has not found its newest checkpoint.
// What it does from there is new work, and is counted.
func (i *island) rewind(to core.Report) {
	i.forfeited += max(0, i.Evaluations-to.Evaluations)
	to.Best = i.Best
	i.Report, i.granted = to, to.Evaluations
}

// merge keeps the most of each count: a successor replays the work since the
// checkpoint, and a report may come late.
func merge(a, b core.Report) core.Report {
	merged := b
	if b.Generation < a.Generation {
		merged = a
		merged.Device, merged.Precision, merged.Next = b.Device, cmp.Or(b.Precision, a.Precision), cmp.Or(b.Next, a.Next)
	}
	if a.OnHost.Work > b.OnHost.Work {
		merged.OnHost = a.OnHost
	}
	merged.Best, merged.Building = b.Best, b.Building
	if a.Fitness().Better(b.Fitness()) {
		merged.Best = a.Best
	}
	merged.Evaluations, merged.Restarts, merged.Saved = max(a.Evaluations, b.Evaluations), max(a.Restarts, b.Restarts), max(a.Saved, b.Saved)
	merged.Failures, merged.Failure, merged.Layout = max(a.Failures, b.Failures), cmp.Or(b.Failure, a.Failure), cmp.Or(b.Layout, a.Layout)
	merged.Sizes = cmp.Or(b.Sizes, a.Sizes)
	merged.Sent, merged.Received, merged.Dropped = max(a.Sent, b.Sent), max(a.Received, b.Received), max(a.Dropped, b.Dropped)
	return merged
}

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

// Saved is the generation of a slot's newest checkpoint. Under each, the runs that have ended stand for it.
func (t *Tracker) Saved(slot int) int64 {
	if t.ledger != nil {
		ended, _ := t.ledger.Progress()
		return int64(ended)
	}
	return t.island(slot).Saved
}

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

// Verdict says why the run should stop. It is empty while it should go on.
func (t *Tracker) Verdict() spec.StopReason {
	if t.ledger != nil {
		return t.sweepVerdict()
	}
	if t.inLockstep() {
		return cmp.Or(t.metVerdict, t.clockVerdict())
	}
	reports := make([]core.Report, 0, len(t.islands))
	for _, i := range t.islands {
		if i.awaited() {
			reports = append(reports, i.Report)
		}
	}
	verdict := Verdict(t.task, reports...)
	if verdict == spec.StopConverged && !t.decisive.Suffices() {
		t.decisive = t.task.Evidence(reports)
	}
	switch {
	case t.study != nil:
		verdict = t.studyVerdict(verdict)
	case t.task.MeetsTarget(t.Best()):
		verdict = spec.StopTarget
	case verdict == "" && t.spent():
		verdict = spec.StopEvaluations
	}
	return cmp.Or(verdict, t.clockVerdict())
}

// clockVerdict applies the rules of time.
func (t *Tracker) clockVerdict() spec.StopReason {
	switch limit := t.task.Run.Stop.Time; {
	case limit > 0 && t.elapsed >= limit:
		return spec.StopTime
	case t.study == nil && t.hasStalled():
		return spec.StopStall
	}
	return ""
}

func (t *Tracker) hasStalled() bool {
	limit := t.task.Run.Stop.Stall.Time
	return limit > 0 && t.elapsed-t.gainedAt >= limit
}

// Evaluations is the total of all islands.
func (t *Tracker) Evaluations() (total int64) {
	for _, i := range t.islands {
		total += i.Evaluations + i.unreported()
	}
	return total
}

// Forfeits says which islands have had to do without their newest checkpoints.
func (t *Tracker) Forfeits() (notes []string) {
	var slots []int
	var evaluations int64
	for slot, i := range t.islands {
		if i.forfeited > 0 {
			slots, evaluations = append(slots, slot), evaluations+i.forfeited
		}
	}
	if slots == nil {
		return nil
	}
	return []string{fmt.Sprintf("the newest checkpoints of %d island(s), such as island %d, were missing or damaged, so they started again from earlier ones or afresh; "+
		"the best point was kept, and the totals include the %s evaluations that were lost", len(slots), slices.Min(slots), humanize.Comma(evaluations))}
}
