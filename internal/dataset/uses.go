package dataset

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// allUses lists each use of a name in the run's formulas, data.where included.
func allUses(run *spec.Run) (uses []formula.Use, err error) {
	all, err := allFormulas(run)
	for _, f := range all {
		uses = append(uses, f.Uses()...)
	}
	return uses, err
}

func allFormulas(run *spec.Run) ([]*formula.Formula, error) {
	f, err := symbols.Parse(run)
	if err != nil {
		return nil, err
	}
	all := f.Roots()
	for _, d := range f.Let {
		all = append(all, d.Formula)
	}
	if run.Data.Where != "" {
		w, err := parseWhere(run)
		if err != nil {
			return nil, err
		}
		all = append(all, w.formula)
	}
	return all, nil
}

// usesOf lists the uses of columns in a run's formulas and in its OpenCL C.
func usesOf(run *spec.Run, f symbols.Formulas, source string) []formula.Use {
	return slices.Concat(symbols.FreeUses(symbols.Inputs(run), f.Let, f.Roots()...), sourceUses(run, source), groupings(run))
}

func namesOf(uses []formula.Use) (names []string) {
	for _, use := range symbols.FirstUses(uses) {
		names = append(names, use.Name)
	}
	return names
}

// groupings are the columns whose labels divide the rows into groups.
func groupings(run *spec.Run) (uses []formula.Use) {
	for _, v := range run.Variables {
		if v.Per != "" {
			uses = append(uses, formula.UseAt("variables."+v.Name+".per", v.Per).Naming(v.Per, formula.AsText))
		}
	}
	if by := run.ODE.By; by != "" {
		uses = append(uses, formula.UseAt("ode.by", by).Naming(by, formula.AsText))
	}
	return append(uses, eachColumns(run)...)
}
