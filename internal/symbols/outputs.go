package symbols

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Inputs lists what a run's formulas are functions of: its variables, and then each output of its simulator as one more.
func Inputs(run *spec.Run) []spec.Variable {
	inputs := slices.Clone(run.Variables)
	for _, name := range run.Simulate.Outputs {
		inputs = append(inputs, spec.Variable{Name: name})
	}
	return inputs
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

// refuseNamesOfOutputs refuses an entry of let that would hide an output.
func refuseNamesOfOutputs(run *spec.Run, let []Definition) error {
	for i, d := range let {
		if slices.Contains(run.Simulate.Outputs, d.Name) {
			return Errorf("let."+run.Let[i].Name, "%q already names an output of the simulator", d.Name)
		}
	}
	return nil
}
