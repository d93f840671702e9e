package problem

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// formulas are the parsed formulas of a run.
type formulas struct {
	let       []definition
	objective *formula.Formula
}

type definition struct {
	name string
	*formula.Formula
}

func parseFormulas(run *spec.Run) (f formulas, err error) {
	taken := map[string]bool{}
	for _, v := range run.Variables {
		taken[v.Name] = true
	}
	for _, d := range run.Let {
		key := "let." + d.Name
		name, body, err := formula.ParseDefinition(key, d.Name, d.Formula)
		if err != nil {
			return f, err
		}
		if taken[name] {
			return f, run.ErrorAt(key, 0, fmt.Sprintf("%q already names a variable or an earlier formula", name))
		}
		taken[name] = true
		f.let = append(f.let, definition{name, body})
	}
	switch {
	case run.Fit != "":
		f.objective, err = formula.ParseResidual("fit", run.Fit)
	case run.Maximize.Formula != "":
		f.objective, err = formula.Parse("maximize", run.Maximize.Formula)
	default:
		f.objective, err = formula.Parse("minimize", run.Minimize.Formula)
	}
	return f, err
}

// freeNames lists the names that the run file uses but does not define, which
// are those to look for among the columns.
func (f formulas) freeNames(run *spec.Run) (free []formula.Use) {
	known := map[string]bool{}
	for _, v := range run.Variables {
		known[v.Name] = true
	}
	for _, d := range append(slices.Clip(f.let), definition{Formula: f.objective}) {
		for _, use := range d.Uses() {
			if !known[use.Name] {
				free, known[use.Name] = append(free, use), true
			}
		}
		known[d.name] = true
	}
	return free
}

func (f formulas) compile(run *spec.Run, data Data) (*formula.Program, error) {
	scope := formula.NewScope()
	for _, column := range data.Columns {
		if run.Fit != "" {
			scope.Column(column.Name, column.Numbers)
		} else {
			scope.Array(column.Name, column.Numbers)
		}
	}
	first := 0
	for _, v := range run.Variables {
		if v.Count > 0 {
			scope.Genes(v.Name, first, v.Count)
		} else {
			scope.Gene(v.Name, first)
		}
		first += v.Genes()
	}
	for _, d := range f.let {
		if err := scope.Define(d.name, d.Formula); err != nil {
			return nil, err
		}
	}
	if run.Fit != "" {
		return scope.CompileSquares(f.objective)
	}
	return scope.Compile(f.objective)
}

// locate points a formula's error at its place in the run file.
func locate(run *spec.Run, err error) error {
	if fault := (*formula.Error)(nil); errors.As(err, &fault) {
		located := run.ErrorAt(fault.Key, fault.Offset, fault.Message)
		if located.File == "" {
			located.Message = fault.Error()
		}
		return located
	}
	return err
}
