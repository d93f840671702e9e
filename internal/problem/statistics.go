package problem

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// leastSingular is the smallest singular value, as a part of the largest, that
// differences can tell from zero.
const leastSingular = 1e-8

// addStatistics adds a fit's statistics to its answer.
func (p *Problem) addStatistics(a *Answer) {
	response, residual := p.momentsOf(p.fit.response, a.Values, p.Data.blocks), p.momentsOf(p.fit.residual, a.Values, p.Data.blocks)
	a.Fit = &spec.FitStatistics{Rows: residual.rows, DegreesOfFreedom: residual.rows}
	for _, c := range p.Codings {
		if c.Min < c.Max {
			a.Fit.DegreesOfFreedom--
		}
	}
	a.Fit.RSquared = ifFinite(1 - residual.square/response.about)
	if a.Fit.DegreesOfFreedom <= 0 {
		a.note("there are no more rows than variables, so the data cannot test the fit, and it has no standard errors")
		return
	}
	a.Fit.ResidualDeviation = ifFinite(math.Sqrt(residual.square / float64(a.Fit.DegreesOfFreedom)))
	if p.Run.Loss.Name == "squared" && a.Fit.ResidualDeviation != nil {
		a.Fit.StandardErrors = p.Values(p.standardErrors(a))
	}
}

func ifFinite(x float64) *float64 {
	if !core.IsFinite(x) {
		return nil
	}
	return &x
}

// standardErrors are the roots of the diagonal of s²(JᵀJ)⁻¹. A value that is
// fixed, discrete or on its bound is held where it is, and gets NaN.
func (p *Problem) standardErrors(a *Answer) []float64 {
	errors := slices.Repeat([]float64{math.NaN()}, len(a.Values))
	free := slices.DeleteFunc(p.continuous(), func(j int) bool { return slices.Contains(a.onBounds, j) })
	if len(free) == 0 {
		return errors
	} else if p.linearWork(free) > mostLinearWork {
		a.note("the fit has too many variables and rows for a polish or for standard errors")
		return errors
	}
	l := p.linearise(a.Values, free, p.nudges(a.Values, free), p.emphasis(a))
	if l == nil {
		a.note("the model is not finite close to the answer, so there are no standard errors")
		return errors
	}
	var tangled []int
	for k, j := range free {
		variance, unseen := 0.0, 0.0
		for i, s := range l.singular {
			if part := l.axes.At(k, i); s > leastSingular*l.singular[0] {
				variance += part * part / (s * s)
			} else {
				unseen += part * part
			}
		}
		if e := ifFinite(*a.Fit.ResidualDeviation * math.Sqrt(variance) / l.lengths[k]); unseen < 1e-13 && e != nil {
			errors[j] = *e
		} else {
			tangled = append(tangled, j)
		}
	}
	if len(tangled) == 1 {
		a.note("the data does not determine %s: other values fit as well, so it has no standard error", p.namesOf(tangled))
	} else if len(tangled) > 1 {
		a.note("%s cannot be told apart: other combinations fit as well, so they have no standard errors; fix one, simplify the model, or centre a column that lies far from zero", p.namesOf(tangled))
	}
	if len(p.constraints) > 0 {
		a.note("the standard errors take no account of the constraints")
	}
	return errors
}
