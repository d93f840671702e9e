package spec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"

	"github.com/skerry-ea/skerry/internal/core"
)

// ResultFormat is the version of result.json that this build writes.
const ResultFormat = 1

// Result is the answer of a run, or the answer so far.
type Result struct {
	Format int        `json:"format"`
	Name   string     `json:"name"`
	State  State      `json:"state"`
	Stop   StopReason `json:"stop,omitempty"`
	Error  string     `json:"error,omitempty"` // why the run failed
	Seed   uint64     `json:"seed"`

	// Objective has the user's sign, and is computed in float64 from Variables.
	// Until a point is Feasible it is NaN, which JSON shows as null.
	Objective float64 `json:"objective"`
	Feasible  bool    `json:"feasible"`
	Variables Values  `json:"variables"`

	Evaluations int64          `json:"evaluations"`
	Seconds     float64        `json:"seconds"` // of evolution, without start-up
	Islands     []IslandResult `json:"islands"`
	Rejected    int64          `json:"rejected,omitempty"` // messages that the coordinator dropped
	Notes       []string       `json:"notes,omitempty"`    // what a reader of the answer should know
}

// IslandResult is one island's part in a run.
type IslandResult struct {
	Slot        int       `json:"slot"`
	State       State     `json:"state"`
	Device      string    `json:"device"`
	Precision   Precision `json:"precision,omitempty"`
	Objective   *float64  `json:"objective"` // the best that it has held
	Generations int64     `json:"generations"`
	Evaluations int64     `json:"evaluations"`
	Restarts    int64     `json:"restarts"`
	Checkpoint  int64     `json:"checkpoint,omitempty"` // the generation of its newest one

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

// The reasons. All but the last are named after their rule in Stop.
const (
	StopTarget      StopReason = "target"
	StopTime        StopReason = "time"
	StopEvaluations StopReason = "evaluations"
	StopGenerations StopReason = "generations"
	StopStall       StopReason = "stall"
	StopSpread      StopReason = "spread"
	StopConverged   StopReason = "converged"
	StopInterrupted StopReason = "interrupted"
)

// resultFields is Result without its methods.
type resultFields Result

// MarshalJSON writes the result as in result.json.
func (r Result) MarshalJSON() ([]byte, error) {
	if !math.IsNaN(r.Objective) {
		return json.Marshal(resultFields(r))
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

// Values is a point: each variable's value, in the order of the run file.
// In JSON it is an object.
type Values []Value

// Value is the value of one variable.
type Value struct {
	Name    string
	Numbers []float64
	IsArray bool
}

// Array returns the numbers of the named variable, or nil if there is none.
func (vs Values) Array(name string) []float64 {
	for _, v := range vs {
		if v.Name == name {
			return v.Numbers
		}
	}
	return nil
}

// Number returns the value of the named variable, or NaN unless it is one number.
func (vs Values) Number(name string) float64 {
	if numbers := vs.Array(name); len(numbers) == 1 {
		return numbers[0]
	}
	return math.NaN()
}

// MarshalJSON keeps the order of the variables.
func (vs Values) MarshalJSON() ([]byte, error) {
	var entries [][]byte
	for _, v := range vs {
		var value any = v.Numbers
		if !v.IsArray && len(v.Numbers) == 1 {
			value = v.Numbers[0]
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		name, _ := json.Marshal(v.Name) // A string always encodes.
		entries = append(entries, fmt.Appendf(nil, "%s:%s", name, text))
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(entries, []byte(","))), nil
}

// UnmarshalJSON keeps the order of the variables.
func (vs *Values) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for *vs = nil; decoder.More(); {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		v := Value{Name: fmt.Sprint(name), IsArray: raw[0] == '['}
		if !v.IsArray {
			raw = fmt.Appendf(nil, "[%s]", raw)
		}
		if err := json.Unmarshal(raw, &v.Numbers); err != nil {
			return err
		}
		*vs = append(*vs, v)
	}
	return nil
}
