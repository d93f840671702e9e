// Package spec defines what users write and what they get: the run file and
// the result. docs/run-file.md describes each key.
//
// In every type here, a field left at its zero value means "the default".
package spec

import (
	"errors"
	"time"
)

// Run is a run file: a problem, how to search it, and when to stop.
type Run struct {
	Name      string       `yaml:"name"`
	Data      Data         `yaml:"data"`
	Each      []Factor     `yaml:"each"` // makes many runs of it
	Variables []Variable   `yaml:"variables"`
	Let       []Definition `yaml:"let"`
	ODE       ODE          `yaml:"ode"`
	Simulate  Simulation   `yaml:"simulate"`

	// Exactly one of these six is set.
	Minimize   Objective `yaml:"minimize"`
	Maximize   Objective `yaml:"maximize"`
	Fit        string    `yaml:"fit"`      // "response ~ model"
	Fits       []Fit     `yaml:"fit,list"` // several, which share the variables
	Discover   Discover  `yaml:"discover"`
	Objectives []Goal    `yaml:"objectives"` // 2 to 10, which are traded against each other

	Front Front `yaml:"front"`

	// Noisy says that a program or a Go function gives different answers for one point.
	Noisy bool `yaml:"noisy"`

	// StartFrom is the trials.csv or the folder of an earlier run, or a table like it. Its trials are not paid for again.
	StartFrom string `yaml:"start_from"`

	Sigma  string `yaml:"sigma"`  // the known standard deviation of each row of a fit, as a formula of the columns
	Weight string `yaml:"weight"` // of each row of a fit, as a formula of the columns
	Loss   Loss   `yaml:"loss"`

	Report []Definition `yaml:"report"` // formulas whose values at the answer go into the result

	SubjectTo []string `yaml:"subject_to"` // such as "a <= b", "a <= b <= c" and "a == b"
	Tolerance *float64 `yaml:"tolerance"`  // of an equality; without one, it scales to each

	Algorithm  Algorithm  `yaml:"algorithm"`
	Population Population `yaml:"population"`
	Migration  Migration  `yaml:"migration"`
	Stop       Stop       `yaml:"stop"`
	Precision  Precision  `yaml:"precision" among:"float64 float32"`
	Seed       *uint64    `yaml:"seed"`

	origin *origin // nil unless it was read from a file
}

// Definition is an entry of let or of report.
type Definition struct {
	Name    string // a name, or a function's head such as "r2(i, j)"
	Formula string // a list is written "[1, 2, 3]"

	Matrix *Matrix // in place of a Formula
}

// Population is the shape of each island's population.
type Population struct {
	Size  int `yaml:"size"`  // individuals in a deme
	Demes int `yaml:"demes"` // demes on an island

	// Layout is how they lie on the device. By default it suits the problem and the device.
	Layout string `yaml:"layout" among:"resident staged"`

	// ComputeUnits is what the default sizes are planned for. The default is the
	// device's own number; another makes a run repeat on a device with more or fewer.
	ComputeUnits int `yaml:"compute_units"`
}

// Migration says which individuals travel, where to, and when.
type Migration struct {
	Topology string `yaml:"topology" among:"random ring full none"`

	// An island sends either at intervals of time or of generations.
	Every       time.Duration `yaml:"every"`
	Generations int64         `yaml:"generations"`

	Migrants int    `yaml:"migrants"`
	Send     string `yaml:"send" among:"random best"`
	Replace  string `yaml:"replace" among:"worst random"`

	// BetweenDemes is the number of generations between exchanges among the
	// demes of one island; 0 keeps them apart.
	BetweenDemes *int64 `yaml:"between_demes"`

	// Lockstep has a fixed number of Islands wait for each other, so that the run repeats from its seed.
	Lockstep     bool  `yaml:"lockstep"`
	Islands      int   `yaml:"islands"`
	ComputeUnits []int `yaml:"compute_units"` // Population.ComputeUnits for each of them
}

// Stop holds the rules that end a run, or under Each every one of the runs. The first to hold ends it.
type Stop struct {
	Target      *float64      `yaml:"target"`
	Time        time.Duration `yaml:"time"`
	Evaluations int64         `yaml:"evaluations"` // for all islands together
	Generations int64         `yaml:"generations"` // for each island
	Stall       Stall         `yaml:"stall"`
	Spread      *float64      `yaml:"spread"`
	Converged   *bool         `yaml:"converged"` // by default, true unless there is a Target
}

// Stall is how long a run may go without a gain, in one unit or the other.
type Stall struct {
	Generations int64
	Time        time.Duration
}

// Precision is the type of number that a device computes with.
type Precision string

// The precisions.
const (
	Float64 Precision = "float64"
	Float32 Precision = "float32"
)

// ErrNoFeasiblePoint says that a run ended without any point that meets the
// constraints and has a finite objective.
var ErrNoFeasiblePoint = errors.New("no feasible point with a finite objective was found")
