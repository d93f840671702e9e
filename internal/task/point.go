package task

import (
	"context"
	"errors"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/front"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/simulator"
)

// Point reads values from assignments such as "x=1.5", with notes on anything odd about them.
func (t *Task) Point(assignments []string) (values []float64, notes []string, err error) {
	if t.Problem == nil {
		return nil, nil, errors.New("a discovery has no variables to give values to")
	}
	if values, err = t.Problem.Point(assignments); err != nil {
		return nil, nil, err
	}
	if _, err := t.Problem.Encode(values); err != nil {
		notes = append(notes, err.Error())
	}
	notes = append(notes, t.Notes()...)
	switch k := t.kind.(type) {
	case *fit.Fit:
		notes = append(notes, k.NotesAt(values)...)
	case *minimum.Minimum, *front.Front:
		if failure := t.Problem.Failure(values); failure != "" {
			notes = append(notes, "at this point, "+failure)
		}
	}
	return values, notes, nil
}

// At describes values as they are. If the run has a program, it runs it once.
func (t *Task) At(ctx context.Context, values []float64) (*answer.Answer, error) {
	p := t.Problem
	a := &answer.Answer{Variables: p.Values(values)}
	if !t.isBlackBox() {
		a.Fitness, a.Constraints = p.Fitness(values), p.Constraints(values)
		if t.Objectives > 0 {
			costs, _ := p.Costs(values)
			a.Objectives = p.ObjectivesOf(costs)
		}
		return a, nil
	}
	if t.Program == nil {
		return nil, t.Run.ErrorAt(t.Run.SimulatorKey(), 0, "OpenCL C needs a device; to try a point, fix each variable there and run it")
	}
	if err := t.FindProgram(); err != nil {
		return nil, err
	}
	reply, err := simulator.Try(ctx, *t.Program, a.Variables)
	if err != nil {
		return nil, err
	}
	a.Fitness, a.Outputs, a.Constraints = p.Judge(values, reply), p.OutputsOf(reply.Outputs), p.Constraints(p.Inputs(values, reply.Outputs))
	if t.Objectives > 0 {
		costs, _ := p.CostsFrom(values, reply.Outputs)
		a.Objectives = p.ObjectivesOf(costs)
	}
	return a, nil
}
