// Package fit is the kind of run that fits a model to a table: a minimum whose
// objective is a sum over rows, and whose answer has statistics.
package fit

import (
	"io"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Definition is what a fit is made from.
type Definition struct {
	Variables []spec.Variable // resolved
	Formulas  symbols.Formulas

	// These are optional.
	SubjectTo []string // the constraints as they were written
	Tolerance *float64
	Target    *float64
}

// Fit is a model bound to its rows. It does not change.
type Fit struct {
	*minimum.Minimum
	definition      Definition
	response, model formula.Series
}

// losses are formulas of a residual, a, and Huber's delta, b.
var losses = map[string]string{
	"squared":  "a^2",
	"absolute": "abs(a)",
	"huber":    "a^2/2 if abs(a) <= b else b*(abs(a) - b/2)",
}

// New binds a model to rows. Its objective is the sum of each row's weight times
// its loss. symbols.Locate gives an error its place in the run file.
func New(d Definition, data dataset.Data) (*Fit, error) {
	s, err := data.RowScope(d.Variables, d.Formulas.Let)
	if err != nil {
		return nil, err
	}
	response, err := s.Bind(d.Formulas.Responses[0].Observed)
	if err != nil {
		return nil, err
	}
	model, err := s.Bind(d.Formulas.Responses[0].Model)
	if err != nil {
		return nil, err
	}
	residual := s.Derive("a - b", response, model)
	if !residual.UsesRows() {
		return nil, symbols.Errorf("fit", "the fit uses no column of the data")
	}
	loss, weight := s.Derive(losses[d.Formulas.Responses[0].Loss.Name], residual, s.Number(d.Formulas.Responses[0].Loss.Delta)), s.Number(1)
	if d.Formulas.Responses[0].Weight != nil {
		if weight, err = bindWeight(s, d.Formulas.Responses[0].Weight); err != nil {
			return nil, err
		}
		loss = s.Derive("b*a if b else 0", loss, weight)
	}
	rows := func(v formula.Value) formula.Series { return s.Series(v.ForEachRow()) }
	f := &Fit{definition: d, response: rows(response), model: rows(model)}
	search := &local.Search{Residuals: &local.Residuals{Data: data, Residual: rows(residual), Weight: rows(weight), Loss: d.Formulas.Responses[0].Loss}}
	search.Problem, err = problem.New(problem.Definition{
		Variables: d.Variables, Scope: s, Objective: s.Sum(loss), Constraints: d.Formulas.Constraints, SubjectTo: d.SubjectTo, Tolerance: d.Tolerance,
	})
	if err != nil {
		return nil, err
	}
	f.Minimum = &minimum.Minimum{Search: search, Data: data, Target: d.Target}
	if data.Rows() > dataset.SampleRows {
		f.Sample = func() (*local.Search, error) { return f.onRows(data.Sample()) }
	}
	if d.Formulas.Responses[0].Weight != nil {
		return f, f.checkWeights()
	}
	return f, nil
}

// at is a series' number in one row.
func at(series formula.Series, values []float64, row int) float64 {
	return series.Rows(values, row, row+1)[0]
}

// responseText is the response as it was written.
func (f *Fit) responseText() string {
	return f.definition.Formulas.Responses[0].Name
}

// onRows is the same fit to some of the rows.
func (f *Fit) onRows(rows []int) (*local.Search, error) {
	other, err := New(f.definition, f.Data.Pick(rows))
	if err != nil {
		return nil, err
	}
	return other.Search, nil
}

// Conclude is the answer of a run that has finished, with its statistics.
func (f *Fit) Conclude(finds core.Finds) *answer.Answer {
	solution := f.Refine(*finds.Best)
	if !solution.Feasible() {
		return solution.Answer(f.Problem)
	}
	statistics := f.statistics(solution)
	f.noteDominantRows(solution)
	a := solution.Answer(f.Problem)
	a.Fit = statistics
	return a
}

// ResidualsFile is the name of the file that Files gives.
const ResidualsFile = "residuals.csv"

// Files gives the rows as CSV: the columns that the fit uses, the response, the model and their difference.
func (f *Fit) Files(variables spec.Values) []answer.File {
	values := variables.Numbers()
	return []answer.File{{Name: ResidualsFile, Write: func(to io.Writer) error {
		return dataset.WriteCSV(to, f.Data, dataset.SeriesColumn("observed", f.response, values),
			dataset.SeriesColumn("fitted", f.model, values), dataset.SeriesColumn("residual", f.Residuals.Residual, values))
	}}}
}
