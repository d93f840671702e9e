package convergence

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

func (t *Tracker) inLockstep() bool { return t.task.Run.Migration.Lockstep }

// Meet applies the stop rules to the reports of all islands at a meeting, in the order of their slots.
//
// If a rule holds, those reports alone make the result. What was observed before depends on timing: which
// of two equal points came first, what a bounded front has dropped, and what was counted before a replay.
func (t *Tracker) Meet(reports []core.Report) {
	t.metVerdict = Verdict(t.task, reports...)
	if t.metVerdict == "" && t.sharesSpent(reports) {
		t.metVerdict = spec.StopEvaluations
	}
	if t.metVerdict == "" {
		return
	}
	t.archive, t.mirrored, t.answer = t.task.NewArchive(), nil, nil
	for slot, r := range reports {
		t.archive.Merge(r.Finds)
		r.Front, r.Undominated = nil, nil // The archive has them.
		i := t.island(slot)
		i.Report, i.forfeited, i.earlier = r, 0, 0
	}
}

// sharesSpent reports whether there is a budget, and no island can make another generation.
func (t *Tracker) sharesSpent(reports []core.Report) bool {
	share, last := t.task.Run.IslandBudget(), t.task.Run.Stop.Generations
	return share > 0 && !slices.ContainsFunc(reports, func(r core.Report) bool {
		return share-r.Evaluations >= r.Next && (last == 0 || r.Generation < last)
	})
}
