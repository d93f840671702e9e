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
func checkFactors(run *spec.Run, formulas symbols.Formulas) error {
	uses, err := dataset.AllUses(run)
	if err != nil {
		return err
	}
	used := symbols.Used(uses)
	usesRows := run.Discovers() || run.Simulator().OpenCL != "" ||
		slices.ContainsFunc(run.Variables, func(v spec.Variable) bool { return v.Per != "" }) ||
		len(symbols.FreeUses(symbols.Inputs(run), formulas.Let, formulas.Roots()...)) > 0
	for _, f := range run.Each {
		isInCommand := isPassed(run, f.Name)
		isOfLet := slices.ContainsFunc(formulas.Let, func(d symbols.Definition) bool { return d.Name == f.Name })
		switch {
		case f.IsColumn() && isInCommand:
			return run.ErrorAt(run.SimulatorKey()+".command", 0, fmt.Sprintf(
				`{%s} in the command is a label, and a program gets only numbers from each; number the cases, as in "each: {case: [1, 2, 3]}", and pass {case}`, f.Name))
		case f.IsColumn() && !usesRows:
			return run.ErrorAt(f.Key(), 0, f.Key()+" divides the rows of the data, but no formula uses a column, so all runs would be the same")
		case isOfLet && !used[f.Name] && !isInCommand:
			return run.ErrorAt(f.Key(), 0, f.Key()+" is in no formula and no command, so all runs would be the same; "+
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
