package task

import (
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

func (t *Task) initFront(formulas symbols.Formulas) error {
	search, report, err := t.compileSearch(formulas)
	if err != nil {
		return err
	}
	t.initObjectives(search, report, propertiesOf(search))
	return nil
}

func (t *Task) initSimulatedFront(formulas symbols.Formulas) error {
	p, report, properties, err := t.compileBlackBox(formulas)
	if err != nil {
		return err
	}
	t.initObjectives(&local.Search{Problem: p}, report, properties)
	return nil
}

// initObjectives completes a task that has several.
func (t *Task) initObjectives(search *local.Search, report minimum.Report, properties Properties) {
	p := search.Problem
	properties.Objectives = len(p.Objectives)
	t.Properties, t.kind, t.Problem, t.Bounds = properties, front.New(search, report, t.Run.Front), p, p.Bounds
	t.evidence = front.StopRule(p.Bounds.Genes(), t.Work)
	if p.Bounds.Permutations != nil {
		t.initOrdering()
	}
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
