package task

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/spec"
)

// rescorer is a kind whose individuals the host can score one by one.
type rescorer interface {
	Rescore(core.Individual) core.Individual
}

// Start returns the genes of the run file's start, or nil, and what is known of it before any search.
func (t *Task) Start() (genes []float64, known core.Finds) {
	if t.Problem == nil || t.Problem.Start == nil {
		return nil, known
	}
	if !t.isBlackBox() {
		start := slices.Clone(t.Problem.Start)
		t.Bounds.Clamp(start)
		known.Best = new(t.Problem.Score(start))
	}
	return t.Problem.Start, known
}

// Reconsider checks stored finds against this run's constraints. If they are
// outdated, so are all the costs that were stored beside them.
func (t *Task) Reconsider(finds core.Finds) (_ core.Finds, outdated bool) {
	if f, ok := t.kind.(*front.Front); ok {
		return f.ReconsiderFinds(finds)
	}
	if t.Problem != nil {
		finds.Best, outdated = t.Problem.Reconsider(finds.Best)
	}
	return finds, outdated
}

// Recover returns what can be found again in an earlier result of this task.
func (t *Task) Recover(result spec.Result) (finds core.Finds) {
	if f, ok := t.kind.(*front.Front); ok {
		return f.Recover(result.Front)
	}
	k, ok := t.kind.(rescorer)
	if !ok || !result.Feasible {
		return finds
	}
	genes, err := t.Problem.GenesOf(result.Variables)
	best := core.Individual{Genes: genes, Fitness: core.Fitness{Cost: t.Cost(result.Objective)}, Outputs: result.Outputs.Numbers()}
	// A result has null for an infinite output, from which its formulas may not follow any more.
	if err == nil && (!t.Run.Simulates() || t.Problem.Reassess(best).Finite()) {
		finds.Best = new(k.Rescore(best))
	}
	return finds
}

// Fits reports whether finds from another process have the shape of this task's.
func (t *Task) Fits(finds core.Finds) bool {
	fits := func(i core.Individual) bool {
		studyHasOutputs := t.Trials != nil && i.Outputs == nil // An island's engines then learn only a point's fitness.
		return t.Bounds.Contains(i.Genes) && len(i.Costs) == t.Objectives && (studyHasOutputs || len(i.Outputs) == len(t.Run.Simulate.Outputs))
	}
	misfits := func(i core.Individual) bool { return !fits(i) || !i.Feasible() || t.Objectives == 0 }
	if finds.Best == nil {
		return len(finds.Undominated) == 0
	}
	return fits(*finds.Best) && !slices.ContainsFunc(finds.Undominated, misfits)
}

// Cost turns an objective into a cost, which is always minimised.
func (t *Task) Cost(objective float64) float64 {
	if t.Problem != nil && t.Problem.Sign < 0 {
		return -objective
	}
	return objective
}

// MeetsTarget reports whether a fitness is as good as stop.target, if the run has that.
func (t *Task) MeetsTarget(f core.Fitness) bool {
	target := t.Run.Stop.Target
	return target != nil && !(core.Fitness{Cost: t.Cost(*target)}).Better(f)
}

// Objective is a fitness as the user sees it.
func (t *Task) Objective(f core.Fitness) float64 { return t.Cost(f.Cost) }
