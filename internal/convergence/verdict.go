// Package convergence follows a run: reports go in, and the best point, the
// history, each island's allowance and the decision to stop come out. It has
// no clock and does no I/O, so the coordinator and island.Optimize share it.
package convergence

import (
	"cmp"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Verdict applies the rules that need no clock and no budget to the reports of
// all islands at work. It is empty while the run should go on.
//
// An island that works alone applies it to itself after each round, and so
// stops at the same generation every time.
func Verdict(t *task.Task, reports ...core.Report) spec.StopReason {
	stop := t.Run.Stop
	all := func(holds func(core.Report) bool) bool {
		return len(reports) > 0 && !slices.ContainsFunc(reports, func(r core.Report) bool { return !holds(r) })
	}
	switch {
	case slices.ContainsFunc(reports, func(r core.Report) bool { return t.MeetsTarget(r.Fitness()) }):
		return spec.StopTarget
	case stop.Spread != nil && all(func(r core.Report) bool { return r.Spread != nil && *r.Spread <= *stop.Spread }):
		return spec.StopSpread
	case stop.Stall.Generations > 0 && all(func(r core.Report) bool { return r.Generation-r.Gained >= stop.Stall.Generations }):
		return spec.StopStall
	case stop.Generations > 0 && all(func(r core.Report) bool { return r.Generation >= stop.Generations }):
		return spec.StopGenerations
	case *stop.Converged && t.Evidence(reports).Suffices():
		return spec.StopConverged
	}
	return ""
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
