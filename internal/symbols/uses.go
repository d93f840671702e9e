package symbols

import (
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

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

// ConstraintsUsing says of each constraint whether it uses one of some names, directly or through let.
func (f Formulas) ConstraintsUsing(names []string) []bool {
	reached := map[string]bool{}
	for _, name := range names {
		reached[name] = true
	}
	reaches := func(f *formula.Formula) bool {
		return len(reached) > 0 && slices.ContainsFunc(f.Uses(), func(use formula.Use) bool { return reached[use.Name] })
	}
	for _, d := range f.Let {
		if reaches(d.Formula) {
			reached[d.Name] = true
		}
	}
	using := make([]bool, len(f.Constraints))
	for i, c := range f.Constraints {
		using[i] = reaches(c.Formula)
	}
	return using
}
