// Package convergence follows a run: reports go in, and the best point, the
// history, each island's allowance and the decision to stop come out. It has
// no clock and does no I/O, so the coordinator and island.Optimize share it.
package convergence

import (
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
