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
	declared := slices.Sorted(maps.Keys(namesOf(run.Variables)))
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
