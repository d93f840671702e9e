package symbols

import (
	"slices"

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

// refuseNamesOfOutputs refuses an entry of let that would hide an output.
func refuseNamesOfOutputs(run *spec.Run, let []Definition) error {
	for i, d := range let {
		if slices.Contains(run.Simulate.Outputs, d.Name) {
			return Errorf("let."+run.Let[i].Name, "%q already names an output of the simulator", d.Name)
		}
	}
	return nil
}
