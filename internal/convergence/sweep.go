package convergence

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/spec"
)

// Under each, the stop rules are those of every single run, and the island that makes one applies
// them. The tracker of the whole takes its counts and its end from the ledger, and has no best.

// AttachLedger gives a task with each its ledger.
func (t *Tracker) AttachLedger(l *sweep.Ledger) {
	t.ledger = l
	t.Follow()
}

func (t *Tracker) followLedger() {
	for slot, evaluations := range t.ledger.Evaluations() {
		i := t.island(slot)
		i.Evaluations, i.forfeited, i.earlier = evaluations, 0, 0
	}
}

func (t *Tracker) sweepVerdict() spec.StopReason {
	if ended, total := t.ledger.Progress(); ended == total {
		return spec.StopCompleted
	}
	return ""
}

func (t *Tracker) sweepRule() Rule {
	ended, total := 0, t.task.Sweep.Len()
	if t.ledger != nil {
		ended, _ = t.ledger.Progress()
	}
	return Rule{spec.StopCompleted, humanize.Comma(int64(ended)) + " of " + humanize.Comma(int64(total)) + " runs", new(float64(ended) / float64(total))}
}

// addRuns completes the result of a task with each.
func (t *Tracker) addRuns(result *spec.Result) {
	result.Runs = t.ledger.Results()
	result.Feasible = slices.ContainsFunc(result.Runs, func(r *spec.Result) bool { return r.Feasible })
	if outdated := t.ledger.Outdated(); outdated > 0 {
		result.Notes = append(result.Notes, fmt.Sprintf("the settings have changed, so each run is made again; %d still have their earlier results", outdated))
	}
}

// failureOfRuns is the error of a result in which no run has an answer.
func failureOfRuns(runs []*spec.Result) error {
	at := slices.IndexFunc(runs, func(r *spec.Result) bool { return r.Error != "" })
	if at < 0 {
		return spec.ErrNoFeasiblePoint
	}
	return fmt.Errorf("%w in any of the %d runs; the first failed with: %s", spec.ErrNoFeasiblePoint, len(runs), runs[at].Error)
}
