package convergence

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Tracker is the state of a run. Its times count from the first generation.
type Tracker struct {
	problem *problem.Problem
	islands map[int]*island
	planned int

	elapsed  time.Duration
	best     *core.Individual
	record   core.Fitness // the best at the last gain
	gainedAt time.Duration
	history  history
}

type island struct {
	core.Report
	state   spec.State
	granted int64
}

func (i *island) atWork() bool { return i.state == spec.Starting || i.state == spec.Running }

// NewTracker follows a run that starts with islands in the slots below planned.
func NewTracker(p *problem.Problem, planned int) *Tracker {
	t := &Tracker{problem: p, islands: map[int]*island{}, planned: planned, record: core.Worst()}
	for slot := range planned {
		t.SetState(slot, spec.Starting)
	}
	return t
}

func (t *Tracker) island(slot int) *island {
	if t.islands[slot] == nil {
		t.islands[slot] = &island{}
	}
	return t.islands[slot]
}

// SetState records an island's state. Rules wait only for islands that are
// starting or running.
func (t *Tracker) SetState(slot int, state spec.State) { t.island(slot).state = state }

// State is the state of the island in a slot; empty if there has been none.
func (t *Tracker) State(slot int) spec.State {
	if i, ok := t.islands[slot]; ok {
		return i.state
	}
	return ""
}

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

// Elapse moves the run's time on.
func (t *Tracker) Elapse(d time.Duration) { t.elapsed += d }

// Observe takes in an island's report.
func (t *Tracker) Observe(slot int, r core.Report) {
	if i := t.island(slot); r.Generation >= i.Generation {
		i.Report = r
	}
	if r.Best == nil || t.best != nil && !r.Best.Better(t.best.Fitness) {
		return
	}
	t.best = r.Best
	t.history.add(t.sample())
	if t.best.Gains(t.record) {
		t.record, t.gainedAt = t.best.Fitness, t.elapsed
	}
}

// Verdict says why the run should stop. It is empty while it should go on.
func (t *Tracker) Verdict() spec.StopReason {
	var reports []core.Report
	for _, slot := range t.AtWork() {
		reports = append(reports, t.islands[slot].Report)
	}
	stop, verdict := t.problem.Run.Stop, Verdict(t.problem, reports...)
	switch {
	case t.best != nil && OnTarget(t.problem, t.best.Fitness):
		return spec.StopTarget
	case verdict != "":
		return verdict
	case t.spent():
		return spec.StopEvaluations
	case stop.Time > 0 && t.elapsed >= stop.Time:
		return spec.StopTime
	case stop.Stall.Time > 0 && t.elapsed-t.gainedAt >= stop.Stall.Time:
		return spec.StopStall
	}
	return ""
}

func (t *Tracker) evaluations() (total int64) {
	for _, i := range t.islands {
		total += i.Evaluations
	}
	return total
}

// Result is the result so far, for the caller to give a state and a reason.
func (t *Tracker) Result() spec.Result {
	p := t.problem
	result := spec.Result{
		Format: spec.ResultFormat, Name: p.Run.Name, Seed: *p.Run.Seed, Objective: math.NaN(),
		Evaluations: t.evaluations(), Seconds: t.elapsed.Round(time.Millisecond).Seconds(), Islands: []spec.IslandResult{},
		Notes: p.Notes(),
	}
	if t.best != nil {
		result.Objective, result.Feasible, result.Variables = p.Objective(t.best.Fitness), true, p.Values(t.best.Genes)
	}
	for _, slot := range slices.Sorted(maps.Keys(t.islands)) {
		i := t.islands[slot]
		entry := spec.IslandResult{
			Slot: slot, State: i.state, Device: i.Device, Precision: spec.Precision(i.Precision),
			Generations: i.Generation, Evaluations: i.Evaluations, Restarts: i.Restarts,
			Sent: i.Sent, Received: i.Received, Dropped: i.Dropped,
		}
		if i.Best != nil {
			entry.Objective = new(p.Objective(i.Best.Fitness))
		}
		note := i.Device + " has no float64, so it searched in float32"
		if entry.Precision == spec.Float32 && p.Run.Precision == spec.Float64 && !slices.Contains(result.Notes, note) {
			result.Notes = append(result.Notes, note)
		}
		result.Islands = append(result.Islands, entry)
	}
	return result
}
