package task

import (
	"time"

	"github.com/skerry-ea/skerry/internal/local"
)

// Properties are what engines, loops and stop rules need to know of a run, in place of its kind.
type Properties struct {
	Genome Genome
	Work   float64 // of one evaluation, in additions; a guess unless Predictable

	// Objectives is how many there are, or 0 for a run with one.
	Objectives int

	// OnHost says that the host scores each point. Otherwise the device does.
	OnHost bool

	// UserCode says that the objective is the user's OpenCL C, which is in Data.Source.
	UserCode bool

	// Predictable says that the time of an evaluation follows from Work. Rounds
	// then need no clock, so a run of one island repeats whichever rule ends it.
	Predictable bool

	// Coarse says that a device's costs have far more error than rounding, as an integration leaves.
	Coarse bool

	// Slow says that a generation takes longer than the time between reports, and that a run has few of them.
	Slow bool

	// Frugal says that evaluations are few or expensive, so that an engine should have one small deme.
	Frugal bool

	// Trials is nil unless calls are so dear that a study hands out each, and keeps its answer.
	Trials *Trials

	// Restarts says that settled demes start afresh, and that their agreement is evidence.
	Restarts bool

	// Multistart is the local methods with which the host searches before the first generation, or nil if it does not.
	Multistart *local.Search

	// OnSample says that Multistart has only some of the rows, so that its costs are not the run's.
	OnSample bool

	// ConvergesOnHost says that the run ends if those searches are conclusive.
	ConvergesOnHost bool

	// LastChecks is how long an island may need after its last round, to count a program's replies.
	LastChecks time.Duration

	// NeedsConclusion says that the best so far is no answer by itself, so even
	// a run that is interrupted is concluded.
	NeedsConclusion bool
}

// deviceIntegration is the work of a device's integration, for each unit of the host's rough one: its tolerance is tighter, and its lanes wait for the slowest.
const deviceIntegration = 16

// propertiesOf gives those of a fit or a formula.
func propertiesOf(s *local.Search) Properties {
	if s.Rough != nil {
		return Properties{Work: deviceIntegration * s.Rough.Work(), Predictable: true, Coarse: true}
	}
	return Properties{Work: s.Work(), Predictable: true}
}

// Genome is what an individual's genes stand for.
type Genome int

// The genomes.
const (
	Reals    Genome = iota // the values of a Problem's variables
	Ordering               // the same, of which some are permutations
	Graph                  // a graph of a Discovery
)
