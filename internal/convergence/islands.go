package convergence

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

type island struct {
	core.Report
	state   spec.State
	granted int64
	planned bool // if it goes, a successor will come

	// forfeited counts the evaluations whose checkpoints were lost. The slot's
	// reports no longer include them, and the run's totals do.
	forfeited int64
	// earlier counts the evaluations of a search on the host that ended the run, before that was resumed.
	earlier int64
}

// unreported is the slot's evaluations that its reports leave out.
func (i *island) unreported() int64 { return i.forfeited + i.earlier }

func (i *island) atWork() bool { return i.state == spec.Starting || i.state == spec.Running }

// awaited reports whether the rules wait for the island.
func (i *island) awaited() bool { return i.atWork() || i.planned }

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

// Evaluations is the total of all islands.
func (t *Tracker) Evaluations() (total int64) {
	for _, i := range t.islands {
		total += i.Evaluations + i.unreported()
	}
	return total
}

// Saved is the generation of a slot's newest checkpoint. Under each, the runs that have ended stand for it.
func (t *Tracker) Saved(slot int) int64 {
	if t.ledger != nil {
		ended, _ := t.ledger.Progress()
		return int64(ended)
	}
	return t.island(slot).Saved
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

// CallsOf counts a slot's evaluations.
func (t *Tracker) CallsOf(slot int) int64 {
	return t.island(slot).Evaluations + t.island(slot).unreported()
}

// ComputeUnits is what the islands in a slot have planned their sizes for, or 0 if none has reported.
func (t *Tracker) ComputeUnits(slot int) int { return t.island(slot).ComputeUnits }

// Spread is the largest spread of the running islands' leading demes, or NaN if none has one.
func (t *Tracker) Spread() float64 {
	spread := math.NaN()
	for _, i := range t.islands {
		if i.state == spec.Running && i.Spread != nil && !(spread >= *i.Spread) {
			spread = *i.Spread
		}
	}
	return spread
}
