package convergence

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Conclusion returns the work that turns the finds of a run that has ended into
// its answer, for Conclude. That can take seconds, and does not touch the tracker.
// A run that was interrupted gives its best as it is, if its task allows.
func (t *Tracker) Conclusion(interrupted bool) func() *answer.Answer {
	finds := t.archive.Finds()
	return func() *answer.Answer {
		switch {
		case finds.Best == nil:
			return nil
		case interrupted && !t.task.NeedsConclusion:
			return t.task.Describe(finds)
		default:
			return t.task.Conclude(finds)
		}
	}
}

// Conclude makes an answer that of the result, whatever is reported later.
func (t *Tracker) Conclude(a *answer.Answer) { t.answer, t.concluded = a, true }

// Failure says why the result of a run that has finished is no answer, or is nil if it is one.
func Failure(t *task.Task, result spec.Result) error {
	switch {
	case result.Feasible:
		return nil
	case result.Runs != nil:
		return failureOfRuns(result.Runs)
	case result.Variables == nil && t.Doubt() != "":
		return fmt.Errorf("%w: %s", spec.ErrNoFeasiblePoint, t.Doubt())
	case result.Variables == nil && result.Evaluations == 0:
		return fmt.Errorf("%w: the run ended before its first evaluation", spec.ErrNoFeasiblePoint)
	default:
		return spec.ErrNoFeasiblePoint
	}
}

// Answer is the answer so far. It is nil if no point has been finite, or if costs have been retracted.
func (t *Tracker) Answer() *answer.Answer {
	if t.retracted {
		return nil
	}
	if finds := t.archive.Finds(); t.answer == nil && finds.Best != nil && !t.concluded {
		t.answer = t.task.Describe(finds)
	}
	return t.answer
}

// Result is the result so far, for the caller to give a state and a reason.
func (t *Tracker) Result() spec.Result {
	result := spec.Result{
		Format: spec.ResultFormat, Version: core.Version(), Name: t.task.Run.Name, Seed: *t.task.Run.Seed, Objective: math.NaN(),
		Evaluations: t.Evaluations(), Seconds: t.elapsed.Round(time.Millisecond).Seconds(), Islands: []spec.IslandResult{},
		Notes: t.task.Notes(),
	}
	for _, goal := range t.task.Run.Objectives {
		if goal.Maximizes() {
			result.Maximized = append(result.Maximized, goal.Name)
		}
	}
	if a := t.Answer(); a != nil {
		result.Objective, result.Feasible, result.Variables = t.task.Objective(a.Fitness), a.Feasible(), a.Variables
		result.Outputs, result.Objectives, result.Front = a.Outputs, a.Objectives, a.Front
		result.Model, result.Discovery, result.Report = a.Model, a.Discovery, a.Report
		result.Constraints, result.Fit, result.Notes = a.Constraints, a.Fit, append(result.Notes, a.Notes...)
	}
	if t.Answer() != nil {
		result.Estimate = t.summary.Estimate
	}
	result.Notes = append(result.Notes, t.summary.Notes...)
	var reports []core.Report
	for _, slot := range slices.Sorted(maps.Keys(t.islands)) {
		i := t.islands[slot]
		note := i.Device + " has no float64, so it searched in float32"
		if i.Precision == string(spec.Float32) && t.task.Run.Precision == spec.Float64 && !slices.Contains(result.Notes, note) {
			result.Notes = append(result.Notes, note)
		}
		result.Islands, reports = append(result.Islands, t.islandResult(slot)), append(reports, i.Report)
	}
	if t.ledger != nil {
		t.addRuns(&result)
		return result
	}
	if result.Evaluations == 0 && t.elapsed >= min(10*time.Second, cmp.Or(t.task.Run.Stop.Time, time.Hour)) {
		note := "the first generation is taking long; for a slow objective, lower population.size and population.demes"
		if t.task.Program != nil {
			note = "the first call is taking long; a program that reads its points must flush each answer"
		}
		result.Notes = append(result.Notes, note)
	}
	if t.archive.Finds().Best == nil && result.Evaluations > 0 && t.task.Doubt() != "" {
		result.Notes = append(result.Notes, t.task.Doubt())
	}
	if note := failuresOf(reports); note != "" {
		result.Notes = append(result.Notes, note)
	}
	if tally := core.Combine(core.TallyOf(reports), core.HostSearchesOf(reports).Tally); t.task.Restarts {
		result.Restarts = &spec.Restarts{Finished: tally.Finished, Agreeing: tally.Agreeing}
		if a := t.Answer(); a != nil && a.Elsewhere {
			result.Restarts.Agreeing = 0
		}
	}
	return result
}

func failuresOf(reports []core.Report) (note string) {
	var count int64
	for _, r := range reports {
		count, note = count+r.Failures, cmp.Or(note, r.Failure)
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("the objective gave no answer for %d point(s), such as: %s", count, note)
}

func (t *Tracker) islandResult(slot int) spec.IslandResult {
	i := t.islands[slot]
	entry := spec.IslandResult{
		Slot: slot, State: i.state, Compiling: i.Building && i.state == spec.Running, Device: i.Device, Precision: spec.Precision(i.Precision), Layout: i.Layout,
		Generations: i.Generation, Evaluations: i.Evaluations + i.unreported(), Restarts: i.Restarts, Nodes: i.Nodes, Failures: i.Failures, Checkpoint: i.Saved,
		Sent: i.Sent, Received: i.Received, Dropped: i.Dropped,
		ComputeUnits: i.ComputeUnits, Demes: i.Demes, Workers: i.Workers,
	}
	if i.Fitness().Feasible() && !t.retracted {
		entry.Objective = new(t.task.Objective(i.Best.Fitness))
	}
	return entry
}
