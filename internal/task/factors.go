package task

import (
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// checkFactors refuses a factor of each that could not reach its runs, which would then all be the same.
// It asks one of those runs, since there an entry of let that is a factor uses no other.
func checkFactors(run *spec.Run, sample *Task) error {
	formulas, err := symbols.Parse(sample.Run)
	if err != nil {
		return err
	}
	roots := formulas.Roots()
	for _, d := range formulas.Let {
		if isPassed(run, d.Name) {
			roots = append(roots, d.Formula)
		}
	}
	needed := symbols.NeededByAll(roots, formulas.Let)
	usesRows := run.Discovers() || run.Simulator().OpenCL != "" ||
		slices.ContainsFunc(run.Variables, func(v spec.Variable) bool { return v.Per != "" }) ||
		len(sample.Data.Only(symbols.FreeUses(symbols.Inputs(run), needed, roots...))) > 0
	if usesRows {
		picking, err := dataset.NeededByWhere(sample.Run)
		if err != nil {
			return err
		}
		needed = append(needed, picking...)
	}
	for _, f := range run.Each {
		isInCommand := isPassed(run, f.Name)
		defines := func(d symbols.Definition) bool { return d.Name == f.Name }
		switch {
		case f.IsColumn() && isInCommand:
			return run.ErrorAt(run.SimulatorKey()+".command", 0, fmt.Sprintf(
				`{%s} in the command is a label, and a program gets only numbers from each; number the cases, as in "each: {case: [1, 2, 3]}", and pass {case}`, f.Name))
		case f.IsColumn() && !usesRows:
			return run.ErrorAt(f.Key(), 0, f.Key()+" divides the rows of the data, but no formula that the run depends on uses a column, so all runs would be the same")
		case slices.ContainsFunc(formulas.Let, defines) && !slices.ContainsFunc(needed, defines) && !isInCommand:
			return run.ErrorAt(f.Key(), 0, f.Key()+" is in no formula and no command that the run depends on, so all runs would be the same; "+
				`OpenCL C and a function do not see let; to repeat a run, write "each: {seed: [1, 2, 3]}"`)
		}
	}
	return nil
}

// isPassed reports whether the run has a program with a placeholder for the name.
func isPassed(run *spec.Run, name string) bool {
	command := run.Simulator().Command
	return len(command) > 0 && simulator.HasPlaceholder(command[1:], []string{name})
}
