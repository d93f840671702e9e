package task

import (
	"io"

	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// HasModel reports whether a run's answer can be applied to new rows.
func HasModel(run *spec.Run) bool { return run.IsFit() || run.Discovers() || run.ODE.IsSet() }

// Prediction says which new rows to apply a run's answer to, and how.
type Prediction fit.Prediction

// Write gives the model for each row as CSV, beside the columns that it uses. The table needs
// only those. A row that lacks a value keeps its place, with an empty prediction.
func (p Prediction) Write(to io.Writer, stored *spec.Run, result spec.Result) error {
	if p.Bands && !stored.IsFit() {
		return &spec.Error{Message: "only a fit has bands, which come from the errors of its variables"}
	}
	if stored.Discovers() && result.Model != nil {
		run := *stored
		run.Data.File = p.Table
		return discover.Predict(to, &run, result.Model)
	}
	run, err := stored.Resolve()
	if err != nil {
		return err
	}
	if run.IsFit() {
		return symbols.Locate(run, fit.Prediction(p).WriteFit(to, run, result))
	}
	t, err := New(run) // The equations may use the run's own data.
	switch {
	case err != nil:
		return err
	case run.Data.IsSet() && t.Digest != p.Digest:
		return run.ErrorAt("data", 0, "the data or the formulas have changed since the run")
	}
	return symbols.Locate(run, fit.Prediction(p).WriteStates(to, t.Run, t.Data, result))
}
