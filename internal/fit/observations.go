package fit

import (
	"iter"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/local"
)

// observation is one response in one row.
type observation struct {
	row, response                  int
	observed, model, sigma, weight float64
}

// residual is in units of sigma.
func (o observation) residual() float64 { return (o.observed - o.model) / o.sigma }

// observations yields those that have a weight, row by row, with the models at some values.
func (f *Fit) observations(values []float64) iter.Seq[observation] {
	return f.observationsOf(values, f.models)
}

// observationsOf takes the models from a series.
func (f *Fit) observationsOf(values []float64, models formula.Series) iter.Seq[observation] {
	return func(yield func(observation) bool) {
		for block := range local.EachBlock(f.Residuals, func(from, to int) []observation { return f.observe(values, models, from, to) }) {
			for _, o := range block {
				if o.weight != 0 && !yield(o) {
					return
				}
			}
		}
	}
}

// observe lists all the observations of some rows.
func (f *Fit) observe(values []float64, models formula.Series, from, to int) []observation {
	observed, fitted := f.Residuals.Observed.Rows(values, from, to), models.Rows(values, from, to)
	sigmas, weights := f.sigmas.Rows(nil, from, to), f.Residuals.Weight.Rows(nil, from, to)
	block := make([]observation, len(observed))
	for i := range block {
		block[i] = observation{from + i/len(f.responses), i % len(f.responses), observed[i], fitted[i], sigmas[i], weights[i]}
	}
	return block
}

// observationsIn lists all the observations of some rows, which are in order.
func (f *Fit) observationsIn(values []float64, rows []int) (picked []observation) {
	if f.Residuals.Integrates {
		return slices.DeleteFunc(f.observe(values, f.models, 0, f.Data.Rows()), func(o observation) bool { return !isAmong(rows, o.row) })
	}
	for _, row := range rows {
		picked = append(picked, f.observe(values, f.models, row, row+1)...)
	}
	return picked
}

func isAmong(sorted []int, row int) bool {
	_, found := slices.BinarySearch(sorted, row)
	return found
}

// precision is an observation's weight over its variance, as far as that is known.
func (r *response) precision(o observation) float64 {
	if r.isCount() {
		return o.weight / max(o.model, local.LeastCount)
	}
	return o.weight / o.sigma / o.sigma
}

// standardise gives an observation's residual over its standard deviation, as far as that is known.
func (r *response) standardise(o observation) float64 {
	return (o.observed - o.model) * math.Sqrt(r.precision(o))
}

// lossOf is an observation's part in the objective. It treats every robust loss as the absolute one, which it is for large residuals.
func (r *response) lossOf(o observation) float64 {
	switch residual := o.residual(); {
	case r.isRobust():
		return o.weight * math.Abs(residual)
	case !r.isCount():
		return o.weight * residual * residual
	case o.observed == 0:
		return o.weight * 2 * math.Abs(o.model)
	default:
		return o.weight * 2 * (o.observed*math.Log1p(residual/o.model) - residual)
	}
}
