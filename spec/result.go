package spec

import (
	"encoding/json"
	"math"

	"github.com/skerry-ea/skerry/internal/core"
)

// ResultFormat is the version of result.json that this build writes.
const ResultFormat = 1

// Result is the answer of a run, or the answer so far.
type Result struct {
	Format  int        `json:"format"`
	Version string     `json:"version,omitempty"` // of the Skerry that wrote it
	Name    string     `json:"name"`
	Each    Values     `json:"each,omitempty"` // in one of Runs: its labels and numbers
	State   State      `json:"state"`
	Stop    StopReason `json:"stop,omitempty"`
	Error   string     `json:"error,omitempty"` // why the run failed
	Seed    uint64     `json:"seed"`

	// WaitsFor is what holds the run up, for a person, such as "an island to join". It is empty while the run searches, and once the result is final.
	WaitsFor string `json:"waits_for,omitempty"`

	// Objective has the user's sign, and is computed in float64 from Variables.
	// Unless a point is Feasible, they are the one that breaks the constraints
	// least. Until a point is finite, Objective is NaN, which JSON shows as null.
	Objective float64 `json:"objective"`
	Feasible  bool    `json:"feasible"`
	Variables Values  `json:"variables"`
	Outputs   Values  `json:"outputs,omitempty"` // of a simulator, at those

	// With several objectives, Variables are those of a suggested compromise, and Objective is the first of its
	// Objectives. It is one of the Front: feasible points of which none dominates another, the best in the first objective first.
	Objectives Values       `json:"objectives,omitempty"`
	Front      []FrontPoint `json:"front,omitempty"`
	Maximized  []string     `json:"maximized,omitempty"` // the names of those Objectives of which more is better

	Model     *Model           `json:"model,omitempty"`     // of a discovery, in place of Variables
	Discovery *DiscoveryResult `json:"discovery,omitempty"` // once that has ended

	Constraints []ConstraintResult `json:"constraints,omitempty"`
	Fit         *FitStatistics     `json:"fit,omitempty"` // once a fit has finished
	Report      *Report            `json:"report,omitempty"`
	Estimate    *Estimate          `json:"estimate,omitempty"` // under noisy
	Restarts    *Restarts          `json:"restarts,omitempty"` // if the algorithm restarts

	// Runs has a result for each run of a run file with Each. The whole then has no Objective
	// and no Variables, and is Feasible if any run is. A run that is Failed has an Error and no Objective.
	Runs []*Result `json:"runs,omitempty"`

	Evaluations int64          `json:"evaluations"`
	Seconds     float64        `json:"seconds"` // of evolution, without start-up
	Islands     []IslandResult `json:"islands"`
	Rejected    int64          `json:"rejected,omitempty"` // messages that the coordinator dropped
	Notes       []string       `json:"notes,omitempty"`    // what a reader of the answer should know
}

// ConstraintResult is how the answer stands to an entry of subject_to.
type ConstraintResult struct {
	Constraint string `json:"constraint"`
	Satisfied  bool   `json:"satisfied"`
	Equality   bool   `json:"equality,omitempty"` // the entry holds an "=="

	// Slack is the room left, in the units of the two sides: the least room, if
	// the entry holds several comparisons. An equality has no room: its slack is
	// 0 less the distance between its sides. So it is negative for a broken entry,
	// and may be so within the tolerance, or by rounding, for one that is Satisfied.
	Slack float64 `json:"slack"`
}

// Estimate says how well a noisy objective is known. The objective is the mean of repeats that
// were made after the point had been chosen, so that luck in the search does not flatter it.
type Estimate struct {
	Repeats       int64    `json:"repeats"`
	StandardError *float64 `json:"standard_error"` // nil with fewer than two repeats
}

// Restarts is the evidence that independent searches give for the answer.
type Restarts struct {
	Finished int64 `json:"finished"`
	Agreeing int64 `json:"agreeing"` // those that ended with the best objective
}

// IslandResult is one island's part in a run.
type IslandResult struct {
	Slot         int       `json:"slot"`
	State        State     `json:"state"`
	Compiling    bool      `json:"compiling,omitempty"` // it is running, and waits for its kernels
	Device       string    `json:"device"`
	Precision    Precision `json:"precision,omitempty"`
	Layout       string    `json:"layout,omitempty"`
	ComputeUnits int       `json:"compute_units,omitempty"` // that its sizes were planned for
	Demes        int       `json:"demes,omitempty"`         // of all its engines
	Workers      int       `json:"workers,omitempty"`       // of a program or a Go function
	Objective    *float64  `json:"objective"`               // the best that it has held
	Generations  int64     `json:"generations"`
	Evaluations  int64     `json:"evaluations"`
	Restarts     int64     `json:"restarts"`
	Nodes        float64   `json:"nodes,omitempty"`      // that a discovery has evaluated, each times its rows
	Failures     int64     `json:"failures,omitempty"`   // evaluations in which a program gave no answer
	Checkpoint   int64     `json:"checkpoint,omitempty"` // the generation of its newest one

	// Migrants to and from other islands.
	Sent     int64 `json:"sent"`
	Received int64 `json:"received"`
	Dropped  int64 `json:"dropped"`
}

// State is the state of a run or of an island.
type State string

// A run is Waiting, Running, Finished or Failed. An island is any but Waiting.
const (
	Waiting  State = "waiting"
	Starting State = "starting"
	Running  State = "running"
	Left     State = "left"
	Lost     State = "lost"
	Finished State = "finished"
	Failed   State = "failed"
)

// StopReason says why a run ended.
type StopReason string

// The reasons. Most are named after their rule in Stop.
const (
	StopTarget      StopReason = "target"
	StopTime        StopReason = "time"
	StopEvaluations StopReason = "evaluations"
	StopExhausted   StopReason = "exhausted" // every point has been tried
	StopGenerations StopReason = "generations"
	StopStall       StopReason = "stall"
	StopSpread      StopReason = "spread"
	StopConverged   StopReason = "converged"
	StopCompleted   StopReason = "completed" // every run of Each has ended
	StopInterrupted StopReason = "interrupted"
)

// resultFields is Result without its methods.
type resultFields Result

// MarshalJSON writes the result as in result.json.
func (r Result) MarshalJSON() ([]byte, error) {
	if !math.IsNaN(r.Objective) {
		return json.Marshal(resultFields(r))
	}
	if r.Each != nil {
		return json.Marshal(struct {
			resultFields
			Objective *float64 `json:"objective,omitempty"`
		}{resultFields: resultFields(r)})
	}
	return json.Marshal(struct {
		resultFields
		Objective *float64 `json:"objective"`
	}{resultFields: resultFields(r)})
}

// UnmarshalJSON reads a result.json, and refuses one of an unknown format.
func (r *Result) UnmarshalJSON(text []byte) error {
	fields := resultFields{Objective: math.NaN()}
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	if fields.Format != ResultFormat {
		return core.FormatError{What: "the result", Found: fields.Format, Known: ResultFormat}
	}
	*r = Result(fields)
	return nil
}

// CountRuns counts those of Runs that have finished, and those that have failed. One that was interrupted is neither.
func (r *Result) CountRuns() (finished, failed int) {
	for _, run := range r.Runs {
		if run.State == Failed {
			failed++
		} else if run.State == Finished && run.Stop != StopInterrupted {
			finished++
		}
	}
	return finished, failed
}
