// Package symbols parses a run's formulas, and knows which names they define and use.
package symbols

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
		f.Responses, err = ParseResponses(run.Responses())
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
	f.LinkReport(Inputs(run))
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

// FreeNames lists the names that formulas use and the run file does not define,
// which are those to look for among the columns. It has the first use of each.
func FreeNames(variables []spec.Variable, let []Definition, roots ...*formula.Formula) []formula.Use {
	return FirstUses(FreeUses(variables, let, roots...))
}

// FreeUses is FreeNames with every use. A variable per label uses its column, unless text indexes it.
func FreeUses(variables []spec.Variable, let []Definition, roots ...*formula.Formula) (free []formula.Use) {
	known, all, perLabel := namesOf(variables), slices.Clone(let), map[string]*spec.Variable{}
	for i, v := range variables {
		if v.Per != "" {
			perLabel[v.Name] = &variables[i]
		}
	}
	if o := ODEOf(let); o != nil {
		free = slices.Clone(o.columns)
		for _, name := range o.names {
			known[name] = true
		}
	}
	for _, root := range roots {
		all = append(all, Definition{Formula: root})
	}
	for _, d := range all {
		for _, use := range d.Uses() {
			if indexed := perLabel[use.IndexOf]; indexed != nil && indexed.Count == 0 {
				use.As = formula.AsText
			}
			switch v := perLabel[use.Name]; {
			case use.Called:
			case !known[use.Name]:
				free = append(free, use)
			case v != nil && !use.ByText:
				free = append(free, use.Naming(v.Per, formula.AsText))
			}
		}
		known[d.Name] = true
	}
	return free
}

// FirstUses keeps the first use of each name.
func FirstUses(uses []formula.Use) (first []formula.Use) {
	seen := map[string]bool{}
	for _, use := range uses {
		if !seen[use.Name] {
			first, seen[use.Name] = append(first, use), true
		}
	}
	return first
}

// Locate points a formula's error at its place in the run file.
func Locate(run *spec.Run, err error) error {
	if fault := (*formula.Error)(nil); errors.As(err, &fault) {
		located := run.ErrorAt(fault.Key, fault.Offset, fault.Message)
		if located.File == "" {
			located.Message = fault.Error()
		}
		return located
	}
	return err
}

// NeededBy picks the definitions that a formula uses, directly or through others.
func NeededBy(f *formula.Formula, let []Definition) []Definition {
	return NeededByAll([]*formula.Formula{f}, let)
}

// NeededByAll is NeededBy for several formulas.
func NeededByAll(roots []*formula.Formula, let []Definition) []Definition {
	needed, used := neededBy(roots, let)
	if !slices.ContainsFunc(ODEOf(let).defined(), func(name string) bool { return used[name] }) {
		return needed
	}
	equations := let[len(let)-1]
	needed, _ = neededBy(append(slices.Clip(roots), equations.Formula), let)
	return append(needed, equations)
}

func neededBy(roots []*formula.Formula, let []Definition) (needed []Definition, used map[string]bool) {
	used = map[string]bool{}
	for _, f := range roots {
		maps.Copy(used, Used(f.Uses()))
	}
	for _, d := range slices.Backward(let) {
		if used[d.Name] {
			needed = append(needed, d)
			maps.Copy(used, Used(d.Uses()))
		}
	}
	slices.Reverse(needed)
	return needed, used
}

// ColumnUses is FreeUses for some formulas and only those definitions that they need.
// It leaves out the columns that differential equations take from a trajectory's first row.
func ColumnUses(variables []spec.Variable, let []Definition, roots ...*formula.Formula) []formula.Use {
	return FreeUses(variables, NeededByAll(roots, withoutEquations(let)), roots...)
}

// Used is the set of the names in some uses.
func Used(uses []formula.Use) map[string]bool {
	used := map[string]bool{}
	for _, use := range uses {
		used[use.Name] = true
	}
	return used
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

// Errorf returns an error in the value of a key of the run file, for Locate.
func Errorf(key, format string, args ...any) error {
	return &formula.Error{Key: key, Message: fmt.Sprintf(format, args...)}
}
