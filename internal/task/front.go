package task

import (
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

func (t *Task) initFront(formulas symbols.Formulas) error {
	search, report, err := t.compileSearch(formulas)
	if err != nil {
		return err
	}
	p := search.Problem
	t.Properties = propertiesOf(search)
	t.Objectives = len(p.Objectives)
	t.kind, t.Problem, t.Bounds = front.New(search, report, t.Run.Front), p, p.Bounds
	t.converged = front.StopRule(p.Bounds.Genes(), t.Work)
	if p.Bounds.Permutations != nil {
		t.initOrdering()
	}
	return nil
}

// bindGoals gives a definition its several objectives.
func bindGoals(d *problem.Definition, goals []spec.Goal, formulas []*formula.Formula) error {
	var values []formula.Value
	for k, g := range goals {
		value, err := d.Scope.Bind(formulas[k])
		if err != nil {
			return err
		}
		objective := problem.Objective{Name: g.Name, Sign: 1}
		if g.Maximizes() {
			objective.Sign = -1
		}
		values, d.Objectives = append(values, value), append(d.Objectives, objective)
	}
	d.Objective, d.Maximize, d.Others = values[0], goals[0].Maximizes(), values[1:]
	return nil
}
