package spec

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"
)

// Objective is what to minimise or maximise. One of Formula, OpenCL, Command,
// Func and Evaluate is set. docs/objectives.md describes them.
type Objective struct {
	Formula string `yaml:"formula,short"`
	OpenCL  string `yaml:"opencl"` // the path of a file that defines the function cost

	Command []string      `yaml:"command"` // a program and its arguments
	Folder  string        `yaml:"folder"`  // where it runs, except on an island that joined from elsewhere
	Timeout time.Duration `yaml:"timeout"` // for one point

	// Evaluate is for island.Optimize, which calls it from several goroutines at
	// once. ctx ends with the run. An error costs that point alone: the result
	// counts such points, and quotes one of the errors.
	Evaluate func(ctx context.Context, point Values) (Evaluation, error)

	// Func is the short form of Evaluate, for a function that cannot fail and has no constraints.
	Func func(point Values) float64

	// Workers is how many points of a Command or a Go function an island evaluates
	// at once. The default is one for each of its cores.
	Workers int `yaml:"workers"`
}

// Evaluation is what a Go function or a program says of a point. A point whose
// cost is not finite loses to every other.
type Evaluation struct {
	Cost        float64   // the objective's value, also under Maximize
	Constraints []float64 // each is satisfied at zero or less
	Outputs     []float64 // of a Simulation, in place of the other two; Skerry puts them in the order of their names
}

const (
	maxWorkers     = 1024
	defaultTimeout = 10 * time.Minute
)

// OnHost reports whether the objective is evaluated beside the device, not on it.
func (o Objective) OnHost() bool { return o.Command != nil || o.Func != nil || o.Evaluate != nil }

func (o Objective) isSet() bool { return !reflect.ValueOf(o).IsZero() }

// Objective returns whichever of Minimize and Maximize is set. A fit, a discovery and a front have neither.
func (r *Run) Objective() Objective {
	o, _ := r.objective()
	return *o
}

// Maximizes reports whether a larger objective is better.
func (r *Run) Maximizes() bool { return r.Maximize.isSet() }

func (r *Run) objective() (_ *Objective, key string) {
	if r.Maximizes() {
		return &r.Maximize, "maximize"
	}
	return &r.Minimize, "minimize"
}

func (c *checker) objective(run *Run) {
	if run.HasFront() {
		c.goals(run)
		return
	}
	o, key := run.objective()
	c.require(o.isSet() || run.IsFit(), "", "the run needs one of minimize, maximize, fit and discover, or several objectives")
	c.require(!run.Minimize.isSet() || !run.Maximize.isSet(), "minimize", "cannot stand beside maximize: a run has one objective, or several under objectives")
	if !o.isSet() {
		return
	}
	c.require(!run.IsFit() || o.Formula != "", key, "cannot stand beside fit, whose model is a formula; leave fit out, and have the program, function or OpenCL C return the sum of squares")
	c.require(!run.IsFit(), key, "cannot stand beside fit: a run has one objective")
	c.require(o.Func == nil || o.Evaluate == nil, key, "takes Func or Evaluate, not both")
	kinds := countTrue(o.Formula != "", o.OpenCL != "", o.Command != nil, o.Func != nil || o.Evaluate != nil)
	c.require(kinds == 1 || o.Func == nil && o.Evaluate == nil, key, "takes no formula, opencl or command beside a Go function")
	c.require(kinds == 1, key, "takes one of a formula, opencl and command")
	c.program(*o, key)
	if o.Command != nil {
		o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	}
}

// program checks the command at a key, and the settings that belong to one.
func (c *checker) program(o Objective, key string) {
	c.require(o.Command != nil || o.Timeout == 0 && o.Folder == "", key, "takes timeout and folder only beside command")
	c.require(o.OnHost() || o.Workers == 0, key+".workers", "belongs beside command")
	c.count(key+".workers", o.Workers, 0, maxWorkers)
	c.require(o.Command == nil || len(o.Command) > 0 && o.Command[0] != "", key+".command", "needs a program")
}

func countTrue(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// ObjectiveKey is the key of the run file that holds Objective(), or the Objectives.
func (r *Run) ObjectiveKey() string {
	if r.HasFront() {
		return "objectives"
	}
	_, key := r.objective()
	return key
}
