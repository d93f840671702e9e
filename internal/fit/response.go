package fit

import (
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
)

// response is one "observed ~ model", bound to the rows.
type response struct {
	symbols.Response
	observed, model formula.Value
	sigma           formula.Value // 1 if there is none
	weight          formula.Value // 0 in a row that lacks a column of the response
	residual        formula.Value // in units of sigma
	term            formula.Value // of the objective

	observations, residuals formula.Series // of this response alone
}

// countRounding is how far below 0 the model of a count of 0 may be, as an integration may leave it.
const countRounding = 1e-6

// losses are formulas of a residual, a; Huber's delta, b; the observed value, c; and the model, d.
//
// The deviance of a count is written with log1p, as the two parts of c*log(c/d) - a cancel where counts
// are large. It is not finite for a model below 0, nor at 0 unless the count is 0 too.
var losses = map[string]string{
	"squared":  "a^2",
	"absolute": "abs(a)",
	"huber":    "a^2/2 if abs(a) <= b else b*(abs(a) - b/2)",
	"poisson":  fmt.Sprintf("2*(c*log1p(max(a/d, 1e-15 - 1) if d > 0 else -2) - a if c > 0 or d < -%g else abs(d))", countRounding),
}

// bindResponse takes a value that is 1 in the rows that have every column of the response, and otherwise 0.
func bindResponse(s *formula.Scope, written symbols.Response, complete formula.Value) (r response, err error) {
	r = response{Response: written, sigma: s.Number(1), weight: complete}
	if r.observed, err = s.Bind(r.Observed); err != nil {
		return r, err
	}
	if r.model, err = s.Bind(r.Model); err != nil {
		return r, err
	}
	r.residual = s.Derive("a - b", r.observed, r.model)
	if !r.residual.UsesRows() {
		return r, symbols.Errorf(r.ModelKey, "the fit uses no column of the data")
	}
	if r.isCount() && r.observed.Varies() {
		return r, symbols.Errorf(r.ModelKey, "under loss: poisson the response is a count, and cannot depend on the variables; move them into the model")
	}
	if r.Sigma != nil {
		if r.sigma, err = bindConstant(s, r.Sigma, r.SigmaKey, "sigma cannot depend on the variables: the fit would inflate it, and not shrink the residuals"); err != nil {
			return r, err
		}
		r.residual = s.Derive("a/b", r.residual, r.sigma)
	}
	if r.Weight != nil {
		weight, err := bindConstant(s, r.Weight, r.WeightKey, "a weight cannot depend on the variables: the fit would shrink the weights, not the residuals")
		if err != nil {
			return r, err
		}
		r.weight = s.Derive("a if b else 0", weight, complete)
	}
	r.term = s.Derive(losses[r.Loss.Name], r.residual, s.Number(r.Loss.Delta), r.observed, r.model)
	if r.Weight != nil || complete.UsesRows() {
		r.term = s.Derive("b*a if b else 0", r.term, r.weight)
	}
	r.observations, r.residuals = s.Series(r.observed.ForEachRow()), s.Series(r.residual)
	return r, nil
}

// bindConstant binds a formula that the variables must not affect.
func bindConstant(s *formula.Scope, f *formula.Formula, key, refusal string) (formula.Value, error) {
	v, err := s.Bind(f)
	if err == nil && v.Varies() {
		err = symbols.Errorf(key, "%s", refusal)
	}
	return v, err
}

func (r *response) isCount() bool { return r.Loss.Name == "poisson" }

func (r *response) isRobust() bool { return r.Loss.Name == "absolute" || r.Loss.Name == "huber" }

// hasKnownVariance tells a response whose scatter is given from one whose scatter the residuals must show.
func (r *response) hasKnownVariance() bool { return r.Sigma != nil || r.isCount() }

func (r *response) hasEstimatedVariance() bool { return !r.hasKnownVariance() }

// responsesThat lists the responses that pass a test.
func (f *Fit) responsesThat(test func(*response) bool) (passing []int) {
	for i := range f.responses {
		if test(&f.responses[i]) {
			passing = append(passing, i)
		}
	}
	return passing
}

// checkResponses refuses a weight, a sigma or a count that is out of its range, and a response that no row has.
func (f *Fit) checkResponses() error {
	if first := f.responses[0]; len(f.responses) == 1 && !first.weight.UsesRows() && first.Weight == nil && !first.hasKnownVariance() {
		return nil
	}
	counts, values := make([]bool, len(f.responses)), f.RandomPoint(0)
	for o := range f.observationsOf(values, f.Residuals.Observed) {
		r, where := &f.responses[o.response], func() string { return f.Data.DescribeRows([]int{o.row}) }
		switch {
		case o.weight < 0 || !core.IsFinite(o.weight):
			return symbols.Errorf(r.WeightKey, "the weight must be finite and not negative, and is %v in %s", o.weight, where())
		case o.sigma <= 0 || !core.IsFinite(o.sigma):
			return symbols.Errorf(r.SigmaKey, "sigma must be finite and above 0, and is %v in %s; correct it, or leave such rows out with data.where", o.sigma, where())
		case r.isCount() && o.observed < 0:
			return symbols.Errorf(r.ModelKey, "a count cannot be negative, and %s is %v in %s; under loss: poisson, fit the counts as they were measured, with any background in the model", r.Name, o.observed, where())
		}
		counts[o.response] = true
	}
	i := slices.Index(counts, false)
	switch {
	case i < 0:
		return nil
	case f.responses[i].Weight != nil:
		return symbols.Errorf(f.responses[i].WeightKey, "the weight of every row is 0")
	default:
		return symbols.Errorf(f.responses[i].ModelKey, "no row of the data has all the columns that this entry of fit uses")
	}
}

func (f *Fit) allResponses() []int { return f.responsesThat(func(*response) bool { return true }) }
