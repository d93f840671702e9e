package symbols

import (
	"maps"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// settleNames spells the names in formulas as the run file declares them, and
// refuses an entry of let that uses itself or a later one. If there is data, such
// a name may be a column, and reading the data decides.
func (f Formulas) settleNames(run *spec.Run) error {
	declared := slices.Sorted(maps.Keys(namesOf(Inputs(run))))
	declared = append(declared, slices.Sorted(maps.Keys(run.Data.Columns))...)
	declared = append(declared, ODEOf(f.Let).defined()...)
	places := map[string]int{}
	for i, d := range f.Let {
		declared, places[d.Name] = append(declared, d.Name), i
	}
	spellings := formula.NewSpellings(declared)
	for _, root := range f.Roots() {
		root.Respell(spellings)
	}
	for i, d := range f.Let {
		d.Respell(spellings)
		for _, use := range d.Uses() {
			place, defined := places[use.Name]
			switch {
			case !defined || place < i:
			case use.Called && formula.IsBuiltin(use.Name):
			case !use.Called && formula.IsConstant(use.Name) && place == i:
			case use.Called || formula.IsConstant(use.Name) || !run.Data.IsSet():
				return MisplacedLet(run, use)
			}
		}
	}
	return f.refuseNamesOfGoals(run, declared)
}

// refuseNamesOfGoals explains an unknown name that is an objective's. If there is data, it may be a column's too.
func (f Formulas) refuseNamesOfGoals(run *spec.Run, declared []string) error {
	if !run.HasFront() || run.Data.IsSet() {
		return nil
	}
	for _, d := range f.Report {
		declared = append(declared, d.Name)
	}
	for _, use := range FreeNames(Inputs(run), f.Let, f.Roots()...) {
		namesAGoal := slices.ContainsFunc(run.Objectives, func(g spec.Goal) bool { return g.Name == use.Name })
		if namesAGoal && !slices.Contains(declared, use.Name) && !formula.IsConstant(use.Name) {
			return use.Errorf("%q only labels an objective; to use its formula elsewhere, define it in let", use.Name)
		}
	}
	return nil
}

// MisplacedLet is the error for a name that is unknown where it is used, if the
// reason is that let defines it only there or later. Otherwise it is nil.
func MisplacedLet(run *spec.Run, use formula.Use) error {
	for _, d := range run.Let {
		name, _, _ := strings.Cut(d.Name, "(")
		if strings.TrimSpace(name) != use.Name {
			continue
		}
		if fault := use.Errorf("%q is defined in terms of itself, and let has no recursion; a series is written with sum or prod", use.Name); fault.Key == "let."+d.Name {
			return fault
		}
		return use.Errorf("%q is defined further down in let; an entry can use only those above it, so none may depend on itself through others", use.Name)
	}
	return nil
}
