package task

import (
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// programOf lists each name of let, with its number if it is one constant.
func programOf(run *spec.Run, let []symbols.Definition, scope *formula.Scope) *simulator.Config {
	o := run.Simulator()
	c := &simulator.Config{Command: o.Command, Folder: o.Folder, Timeout: o.Timeout, Workers: 1, Outputs: run.Simulate.Outputs}
	for _, v := range run.Variables {
		c.Names = append(c.Names, v.Name)
	}
	for _, d := range let {
		c.Let = append(c.Let, spec.Value{Name: d.Name, Numbers: constantOf(scope, d.Name)})
	}
	return c
}

// constantOf returns the one number that a name stands for, or nothing if it is
// an array or a function, or depends on a variable or an output.
func constantOf(scope *formula.Scope, name string) []float64 {
	f, err := formula.Parse("let."+name, name)
	if err != nil {
		return nil
	}
	value, err := scope.Bind(f)
	if err != nil || value.Varies() {
		return nil
	}
	program, err := scope.Program(value)
	if err != nil {
		return nil
	}
	return program.Evaluate(nil)[:1]
}

// FindProgram checks that the run's command, if it has one, can run on this machine.
func (t *Task) FindProgram() error {
	if t.Program == nil {
		return nil
	}
	if err := simulator.Find(*t.Program); err != nil {
		return t.Run.ErrorAt(t.Run.SimulatorKey()+".command", 0, err.Error())
	}
	return nil
}
