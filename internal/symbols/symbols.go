// Package symbols parses a run's formulas, and knows which names they define and use.
package symbols

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Formulas are the parsed formulas of a run. Those that it lacks are nil.
type Formulas struct {
	Let         []Definition
	Objective   *formula.Formula
	Objectives  []*formula.Formula // several, in place of one
	Responses   []Response
	Constraints []*formula.Comparison
	Report      []Definition
}

// Definition is an entry of let or of report.
type Definition struct {
	Name string
	*formula.Formula
	Matrix *spec.Matrix // the run's own, or nil; beside it the formula is 0
	ODE    *ODE         // or nil; beside it there is no name, and the formula lists all of its own
}

// Parse reads all the formulas of a run. An objective that is no formula counts as 0.
func Parse(run *spec.Run) (f Formulas, err error) {
	if f.Let, err = ParseLet(run.Let, run.Variables); err != nil {
		return f, err
	}
	if err := refuseNamesOfOutputs(run, f.Let); err != nil {
		return f, err
	}
	if f.Let, err = withODE(run, f.Let); err != nil {
		return f, err
	}
	switch {
	case run.IsFit():
		f.Responses, err = parseResponses(run.Responses())
	case run.HasFront():
		f.Objectives, err = parseGoals(run.Objectives)
	default:
		f.Objective, err = formula.Parse(run.ObjectiveKey(), cmp.Or(run.Objective().Formula, "0"))
	}
	if err == nil {
		f.Report, err = parseReport(run.Report)
	}
	for i := 0; err == nil && i < len(run.SubjectTo); i++ {
		f.Constraints = append(f.Constraints, nil)
		f.Constraints[i], err = formula.ParseComparison(fmt.Sprint("subject_to.", i), run.SubjectTo[i])
	}
	if err != nil {
		return f, err
	}
	if err := f.settleNames(run); err != nil {
		return f, err
	}
	f.linkReport(Inputs(run))
	return f, nil
}

func parseGoals(goals []spec.Goal) (parsed []*formula.Formula, err error) {
	parsed = make([]*formula.Formula, len(goals))
	for k, g := range goals {
		parsed[k], err = formula.Parse(g.Key(), g.Formula())
		if err != nil {
			return nil, err
		}
	}
	return parsed, nil
}

func namesOf(variables []spec.Variable) map[string]bool {
	names := map[string]bool{}
	for _, v := range variables {
		names[v.Name] = true
	}
	return names
}

// Roots lists the formulas that no other can use by name.
func (f Formulas) Roots() []*formula.Formula {
	roots := append([]*formula.Formula{f.Objective}, f.Objectives...)
	for _, r := range f.Responses {
		roots = append(roots, r.Roots()...)
	}
	for _, c := range f.Constraints {
		roots = append(roots, c.Formula)
	}
	for _, d := range f.Report {
		roots = append(roots, d.Formula)
	}
	return slices.DeleteFunc(roots, func(f *formula.Formula) bool { return f == nil })
}

// ParseLet reads the entries of let. None may have a variable's name, or an earlier entry's.
func ParseLet(let []spec.Definition, variables []spec.Variable) (parsed []Definition, err error) {
	taken := namesOf(variables)
	for _, d := range let {
		key := "let." + d.Name
		if d.Matrix != nil {
			d.Formula = "0"
		}
		name, body, err := formula.ParseDefinition(key, d.Name, d.Formula)
		if err != nil {
			return nil, err
		}
		if taken[name] {
			return nil, Errorf(key, "%q already names a variable or an earlier formula", name)
		}
		taken[name] = true
		parsed = append(parsed, Definition{Name: name, Formula: body, Matrix: d.Matrix})
	}
	return parsed, nil
}
