package sweep

import (
	"errors"
	"math"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Exchange gives the ledger a request, and returns its response.
type Exchange func(Request) (Response, error)

// Worker makes one run at a time.
type Worker struct {
	Island int    `json:"island"`
	Holder string `json:"holder"` // the name of the island's process
	Number int    `json:"number"` // among that island's workers
}

// Request is a worker's last outcome, if it has one, and asks for its next run. It may be sent again if its response is lost.
type Request struct {
	Worker
	Outcome *Outcome `json:"outcome,omitempty"`
	Leaving bool     `json:"leaving,omitempty"` // it wants no further run
}

// Response says that the outcome has been recorded, and what to do next.
type Response struct {
	Run *int `json:"run,omitempty"`

	// Wait says that there is no run for now, but that one may come back from an island that goes.
	Wait bool `json:"wait,omitempty"`
}

// Outcome is how a run has ended. It is also a line of the journal, so its fields keep their names.
type Outcome struct {
	Run      int               `json:"run"`
	Settings string            `json:"settings"` // under which it was made
	Result   *spec.Result      `json:"result"`
	Sketch   *Sketch           `json:"sketch,omitempty"`
	Tables   map[string]string `json:"tables,omitempty"` // the CSV files that a single run would have, by name

	// Faulted says that a device, a program or an island failed, which at another try it might not.
	Faulted bool `json:"faulted,omitempty"`
}

// SettingsOf identifies all that bears on the runs' results and is no part of the task's digest.
func SettingsOf(t *task.Task) string {
	r := t.Run
	settings := spec.Run{
		Algorithm: r.Algorithm, Population: r.Population, Migration: r.Migration, Stop: r.Stop, Precision: r.Precision,
		Front: r.Front, Noisy: r.Noisy, Report: r.Report, Tolerance: r.Tolerance,
	}
	return core.Checksum(settings.YAML())[:16]
}

// Blank is the result of the ith run before it has been made.
func Blank(t *task.Task, i int) *spec.Result {
	return &spec.Result{
		Format: spec.ResultFormat, Name: t.Run.Name, Each: t.Sweep.Each(i), State: spec.Waiting, Seed: *t.Sweep.Run(i).Seed,
		Objective: math.NaN(), Islands: []spec.IslandResult{},
	}
}

// Fail makes a result that of a run which has no answer. It keeps the point that breaks the constraints least.
func Fail(r *spec.Result, cause error) {
	r.State, r.Error, r.Objective, r.Feasible = spec.Failed, cause.Error(), math.NaN(), false
	// An island knows only the resolved run file, whose lines mean nothing to the user.
	if fault := (*spec.Error)(nil); errors.As(cause, &fault) {
		r.Error = fault.Message
	}
}
