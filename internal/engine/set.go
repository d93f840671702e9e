package engine

import (
	"context"

	"github.com/skerry-ea/skerry/internal/core"
)

// Set is what a factory builds for one island, which then owns it.
type Set struct {
	// Primary counts the island's generations, and admits its migrants.
	// It must be a Member if there are secondaries.
	Primary Engine

	// Secondaries search beside it, each with a share of the evaluations.
	Secondaries []Secondary

	Objective Objective
}

// Secondary is an engine that searches beside the primary.
type Secondary struct {
	Member
	Method string // its name in checkpoints, unique within the set
}

// Objective is what an island asks of the objective that its engines share.
// The island never calls it while an engine advances.
type Objective interface {
	// Audit looks for faults that scoring again on the host would not show. The
	// island calls it after each round with its best so far, or nil; the pointer is
	// the same until the best improves. A *spec.Error says that the objective is at
	// fault, so that every cost so far may be wrong. Any other error says only that
	// the check could not be made.
	Audit(best *core.Individual) error

	// Finish makes the checks that are possible only after the last point, for one more
	// Audit to report. Once ctx has ended, it takes two more seconds at most.
	Finish(ctx context.Context)

	// Workers is the number of points that the host scores at once, or 0 if the device scores them.
	Workers() int

	// Failures counts the points that got no answer in this process, and says why the last did not.
	Failures() (count int64, last string)

	// Close frees what the objective holds. The engines are closed first.
	Close()
}

// Simulator is an Objective whose named outputs the engines do not keep.
type Simulator interface {
	// AddOutputs gives candidates their outputs, without which the archive cannot score them.
	AddOutputs(candidates []core.Individual) error
}

// InKernel is an Objective that is part of the engines' kernels, and needs no audit.
type InKernel struct{}

// Audit finds no fault.
func (InKernel) Audit(*core.Individual) error { return nil }

// Finish has nothing to check.
func (InKernel) Finish(context.Context) {}

// Workers is 0.
func (InKernel) Workers() int { return 0 }

// Failures counts none.
func (InKernel) Failures() (count int64, last string) { return 0, "" }

// Close has nothing to free.
func (InKernel) Close() {}
