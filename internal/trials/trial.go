// Package trials is the record of the calls to a program or a Go function.
package trials

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Trial is one call. Its slices are never changed.
type Trial struct {
	Number  int64     // from 1, in the order in which the calls were handed out
	Values  []float64 // of the variables, one for each gene
	Purpose Purpose
	Island  int    // the slot that made the call, or Earlier
	Holder  string // the name of the process in that slot
	State   State

	// Nomination tells apart the estimates of points that were chosen at different times. It is the calls until then.
	Nomination int64

	Reply   spec.Evaluation // as it was given, if the state is Answered
	Failure string          // why there is none, if the state is Failed or Lost
	Seconds float64

	// Outcome is what the reply means. Without one, its fitness is the worst.
	problem.Outcome
}

// Earlier stands for the island of a trial that an earlier run made.
const Earlier = -1

// State is what has become of a call.
type State string

// The states.
const (
	UnderWay State = "under way"
	Answered State = "answered" // though perhaps with a number that is not finite
	Failed   State = "failed"   // the program crashed, timed out or gave a garbled answer
	Lost     State = "lost"     // the call was cut short, which says nothing of its point

	Withdrawn State = "withdrawn" // it was handed out but never made, and does not count
)

// Informs reports whether the state says something of the trial's point.
func (s State) Informs() bool { return s == Answered || s == Failed }

// HasEnded reports whether the state is one of those that follow UnderWay.
func (s State) HasEnded() bool { return s.Informs() || s == Lost || s == Withdrawn }

// Unanswered is the outcome of a trial that has no reply.
func Unanswered() problem.Outcome { return problem.Outcome{Fitness: core.Worst()} }

// Purpose is why a call was made.
type Purpose string

// The purposes.
const (
	Search   Purpose = "search"
	Check    Purpose = "check"    // a repeat of the best point, to see that its answer is the same
	Estimate Purpose = "estimate" // a repeat under noisy, of a point that was chosen beforehand
)

// The answer of a noisy run gets one estimate for so many calls, up to MostEstimates.
const (
	CallsPerEstimate = 12
	MostEstimates    = 400
)
