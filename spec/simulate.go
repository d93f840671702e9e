package spec

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
)

// Simulation computes named numbers from a point, for the run's formulas to use.
// One of Command, OpenCL and Func is set. docs/objectives.md describes them.
type Simulation struct {
	Command []string `yaml:"command"` // a program and its arguments
	OpenCL  string   `yaml:"opencl"`  // the path of a file of OpenCL C

	// Func is for island.Optimize, which calls it as it does an Objective's Evaluate. It returns
	// each of the Outputs by name. A point for which one is missing fails, and other names are ignored.
	Func func(ctx context.Context, point Values) (map[string]float64, error)

	Outputs []string `yaml:"outputs"`

	// These are as in an Objective.
	Folder  string        `yaml:"folder"`
	Timeout time.Duration `yaml:"timeout"`
	Workers int           `yaml:"workers"`
}

const maxOutputs = 1000

// Simulates reports whether the run has a simulator with named outputs.
func (r *Run) Simulates() bool { return !reflect.ValueOf(r.Simulate).IsZero() }

// Simulator returns what holds the run's OpenCL C, program or Go function, be that under simulate,
// minimize or maximize. It is not set if the run has none.
func (r *Run) Simulator() Objective {
	if r.Simulates() {
		return r.Simulate.asObjective()
	}
	if o := r.Objective(); o.Formula == "" {
		return o
	}
	return Objective{}
}

// SimulatorKey is the key of the run file that holds Simulator().
func (r *Run) SimulatorKey() string {
	if r.Simulates() {
		return "simulate"
	}
	return r.ObjectiveKey()
}

// SetWorkers sets the Workers of Simulator().
func (r *Run) SetWorkers(workers int) {
	if r.Simulates() {
		r.Simulate.Workers = workers
		return
	}
	o, _ := r.objective()
	o.Workers = workers
}

func (s Simulation) asObjective() Objective {
	o := Objective{OpenCL: s.OpenCL, Command: s.Command, Folder: s.Folder, Timeout: s.Timeout, Workers: s.Workers}
	if s.Func != nil {
		o.Evaluate = s.evaluate
	}
	return o
}

// evaluate calls Func, and puts the outputs in order.
func (s Simulation) evaluate(ctx context.Context, point Values) (Evaluation, error) {
	byName, err := s.Func(ctx, point)
	if err != nil {
		return Evaluation{}, err
	}
	outputs := make([]float64, len(s.Outputs))
	for i, name := range s.Outputs {
		x, given := byName[name]
		if !given {
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(key string) bool { return slices.Contains(s.Outputs, key) })
			return Evaluation{}, fmt.Errorf("the function gave no output %q%s", name, suggest.Hint(name, others))
		}
		outputs[i] = x
	}
	return Evaluation{Outputs: outputs}, nil
}

func (c *checker) simulate(run *Run) {
	if !run.Simulates() {
		return
	}
	s := &run.Simulate
	c.require(!run.Discovers(), "simulate", "cannot stand beside discover, which finds a formula of the columns and has no variables to simulate")
	c.require(!run.IsFit(), "simulate", `cannot stand beside fit, whose model has a value for each row; to match outputs to measurements, write "minimize: (drag - 0.31)^2 + (lift - 1.2)^2"`)
	c.require(!run.ODE.IsSet(), "simulate", "cannot stand beside ode; integrate the equations in the simulator, and make their states outputs")
	o, key := run.objective()
	c.require(!o.OnHost() && o.OpenCL == "", key, "must be a formula beside simulate, such as the name of an output")

	c.require(countTrue(s.Command != nil, s.OpenCL != "", s.Func != nil) == 1, "simulate", "takes one of command, opencl and a Go function")
	c.program(s.asObjective(), "simulate")
	if s.Command != nil {
		s.Timeout = cmp.Or(s.Timeout, defaultTimeout)
	}

	c.require(len(s.Outputs) > 0, "simulate", `needs the names of its outputs, such as "outputs: [drag, lift]"`)
	c.require(len(s.Outputs) <= maxOutputs, "simulate.outputs", "has %d names, and the most is %d", len(s.Outputs), maxOutputs)
	for i, name := range s.Outputs[:min(len(s.Outputs), maxOutputs)] {
		c.output(run, i, name)
	}
}

func (c *checker) output(run *Run, i int, name string) {
	fault := ""
	switch {
	case strings.Contains(name, "["):
		fault = "cannot be an array: an output is one number, so give each element a name of its own"
	case !formula.IsName(name):
		fault = "is no name that a formula can use: letters, digits and _, but not and, or, not, if, else, for, in"
	case slices.Contains(run.Simulate.Outputs[:i], name):
		fault = "is given twice"
	case slices.ContainsFunc(run.Variables, func(v Variable) bool { return v.Name == name }):
		fault = "has the name of a variable"
	}
	if fault != "" && c.err == nil {
		c.err = c.run.ErrorAt(fmt.Sprint("simulate.outputs.", i), 0, fmt.Sprintf("the output %q %s", name, fault))
	}
}

// trials checks the keys that only a program or a Go function gives a meaning.
func (c *checker) trials(run *Run) {
	c.require(run.StartFrom == "" || run.Simulator().OnHost(), "start_from", "belongs beside a program or a Go function, whose calls are kept as trials")
	c.require(!run.Noisy || run.Simulator().OnHost(), "noisy", "needs a program or a Go function: formulas and OpenCL C always give one point the same answer")
}
