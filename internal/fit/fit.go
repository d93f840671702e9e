// Package fit is the kind of run that fits models to a table: a minimum whose
// objective is a sum over rows, and whose answer has statistics.
package fit

import (
	"slices"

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

// Fit is the models of some responses, bound to their rows. It does not change.
type Fit struct {
	*minimum.Minimum
	definition Definition
	responses  []response

	// In each row, these have a number for each response, as the series of Residuals do.
	models, sigmas formula.Series

	courses func(values []float64) []formula.Course // nil without differential equations
}

// New binds models to rows. Its objective is the sum, over the rows and the responses,
// of a weight times a loss. symbols.Locate gives an error its place in the run file.
func New(d Definition, data dataset.Data) (*Fit, error) {
	f, err := bind(d, data)
	if err != nil {
		return nil, err
	}
	f.Residuals.Groups = f.FindGroups()
	if f.Residuals.Groups != nil {
		f.Sample = nil // It would have too few rows of each label.
	}
	return f, f.checkResponses()
}

func bind(d Definition, data dataset.Data) (*Fit, error) {
	s, err := data.RowScope(d.Variables, d.Formulas.Let)
	if err != nil {
		return nil, err
	}
	f, residuals := &Fit{definition: d}, &local.Residuals{Data: data, Integrates: s.Integrates()}
	if s.Integrates() {
		f.courses = s.Courses
	}
	var terms formula.Value
	for i, written := range d.Formulas.Responses {
		r, err := bindResponse(s, written, data.Complete(s, d.Formulas.Let, d.Variables, written.Roots()...))
		if err != nil {
			return nil, err
		}
		if i == 0 {
			terms = r.term
		} else {
			terms = s.Derive("a + b", terms, r.term)
		}
		f.responses, residuals.Losses = append(f.responses, r), append(residuals.Losses, r.Loss)
	}
	interleaved := func(part func(response) formula.Value) formula.Series {
		var values []formula.Value
		for _, r := range f.responses {
			values = append(values, part(r))
		}
		return s.Series(s.Interleave(values...))
	}
	residuals.Observed = interleaved(func(r response) formula.Value { return r.observed })
	residuals.Residual = interleaved(func(r response) formula.Value { return r.residual })
	residuals.Weight = interleaved(func(r response) formula.Value { return r.weight })
	f.models = interleaved(func(r response) formula.Value { return r.model })
	f.sigmas = interleaved(func(r response) formula.Value { return r.sigma })
	residuals.Terms = s.Series(terms)

	definition := problem.Definition{
		Variables: d.Variables, Scope: s, Objective: s.Sum(terms), Constraints: d.Formulas.Constraints, SubjectTo: d.SubjectTo, Tolerance: d.Tolerance,
	}
	p, err := problem.New(definition)
	if err != nil {
		return nil, err
	}
	residuals.Accuracy = p.Accuracy()
	if p.IsConstrained() && !residuals.Integrates {
		definition.Objective = s.Number(0)
		if residuals.Constraints, err = problem.New(definition); err != nil {
			return nil, err
		}
	}
	f.Minimum = &minimum.Minimum{Search: &local.Search{Problem: p, Residuals: residuals}, Data: data, Target: d.Target}
	if data.Rows() > dataset.SampleRows && !residuals.Integrates {
		f.Sample = func() (*local.Search, error) { return f.on(data.Pick(data.Sample())) }
	}
	f.Report, err = minimum.BindReport(s, data, d.Variables, d.Formulas)
	return f, err
}

// on is the same fit to other data.
func (f *Fit) on(data dataset.Data) (*local.Search, error) {
	d := f.definition
	d.Formulas.Report = nil
	other, err := New(d, data)
	if err != nil {
		return nil, err
	}
	return other.Search, nil
}

// mostRestarts is how often the profiles may find a better answer, and so have to be made again.
const mostRestarts = 3

// Conclude is the answer of a run that has finished, with its statistics.
func (f *Fit) Conclude(finds core.Finds) *answer.Answer {
	solution := f.Refine(*finds.Best)
	if !solution.Feasible() {
		return f.AnswerOf(solution)
	}
	for restarts := 0; ; restarts++ {
		described := *solution
		described.Notes = slices.Clone(solution.Notes)
		statistics, covariance, better := f.statistics(&described)
		if better != nil && restarts < mostRestarts {
			solution = f.Replace(solution, *better)
			continue
		}
		if better != nil {
			described.Notes.Add("there are no intervals, since their search keeps finding better points, the last with an objective of %.7g; search for longer or with another seed", better.Cost)
		}
		f.noteDominantRows(&described)
		a := described.Answer(f.Problem)
		a.Fit, a.Report = statistics, f.Report.At(described.Values, func(slopes []float64) float64 { return standardErrorOf(covariance, slopes) })
		return a
	}
}
