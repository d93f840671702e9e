package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
)

// valley finds the stations of a profile from the objective's slopes alone, by limited-memory
// BFGS. It starts from the answer's covariance, which is near the inverse of the curvature
// all over an interval. So it needs few steps, and no Jacobian, whose work grows with the square of the variables.
type valley struct {
	*profile
	factor [][]float64 // of that covariance
	memory local.Memory
}

// valleySteps is the most steps for a station, and the most that are remembered.
const valleySteps = 20

// valleyWork is the work of a step along a valley.
func (f *Fit) valleyWork() float64 {
	n := float64(len(f.Codings))
	return f.SlopesWork() + n*(n+2*valleySteps)
}

// suitsValleys reports whether profiles can do without Levenberg and Marquardt's method, and would be slow with it.
func (f *Fit) suitsValleys() bool {
	const stepsForEachValue = 16
	return !f.IsConstrained() && stepsForEachValue*float64(len(f.Codings))*f.StepWork() > local.CheckWork/4
}

// descend reports whether it has found the best point. It gives up where a bound has a part in that.
func (v *valley) descend(values []float64, budget *local.Budget) (best local.Point, settled bool) {
	best, slopes := v.evaluate(values, budget)
	for step, length := 0, 1.0; step < valleySteps && budget.Work > 0 && best.Finite(); step++ {
		move := v.direction(slopes)
		gain := -floats.Dot(move, slopes)
		if gain < budget.Negligible/4 {
			best.Cost -= gain
			return best, !v.wouldLeaveBounds(slopes)
		}
		floats.Scale(length, move)
		values := slices.Clone(best.Values)
		for k, c := range v.fit.Codings {
			if move[k] == 0 {
				continue
			}
			values[k] = shifted(c, values[k], move[k])
			if !(c.Min < values[k] && values[k] < c.Max) {
				return best, false
			}
		}
		there, slopesThere := v.evaluate(values, budget)
		if turn := floats.SubTo(make([]float64, len(slopes)), slopesThere, slopes); there.Finite() && floats.Dot(move, turn) > 0 {
			v.memory.Add(move, turn, valleySteps)
		}
		if there.Better(best.Fitness) {
			best, slopes, length = there, slopesThere, 1
		} else {
			length /= 2
		}
	}
	return best, false
}

// evaluate gives the slopes of half the objective by the genes. A point whose slopes are not finite counts as not finite itself.
func (v *valley) evaluate(values []float64, budget *local.Budget) (local.Point, []float64) {
	budget.Work -= v.fit.valleyWork()
	cost, slopes := v.fit.CostAndSlopes(values)
	for k, c := range v.fit.Codings {
		slopes[k] *= perGene(c, values[k]) / 2
		if !c.Continuous() {
			slopes[k] = 0
		}
	}
	return local.Point{Values: values, Fitness: core.Fitness{Cost: cost + 0*floats.Sum(slopes)}}, slopes
}

// direction is the step to the least objective with the profile's value held.
func (v *valley) direction(slopes []float64) []float64 {
	q := slices.Clone(slopes)
	v.memory.Solve(q, func(x []float64) { copy(x, v.timesCovariance(x)) })
	floats.Scale(-1, q)
	return q
}

// timesCovariance multiplies by the covariance that the genes have if the profile's own is known.
func (v *valley) timesCovariance(x []float64) []float64 {
	own := v.factor[v.gene]
	sum, product := make([]float64, len(own)), make([]float64, len(x))
	for k, row := range v.factor {
		if len(row) > 0 && k != v.gene {
			floats.AddScaled(sum, x[k]/perGene(v.fit.Codings[k], v.answer.Values[k]), row)
		}
	}
	floats.AddScaled(sum, -floats.Dot(sum, own)/floats.Dot(own, own), own)
	for k, row := range v.factor {
		if len(row) > 0 && k != v.gene {
			product[k] = floats.Dot(row, sum) / perGene(v.fit.Codings[k], v.answer.Values[k])
		}
	}
	return product
}

// wouldLeaveBounds reports whether a value that the covariance holds on its bound would gain by leaving it.
func (v *valley) wouldLeaveBounds(slopes []float64) bool {
	return slices.ContainsFunc(v.answer.OnBounds, func(k int) bool {
		c, x := v.fit.Codings[k], v.answer.Values[k]
		return slopes[k]*(c.Min/2+c.Max/2-x) < 0
	})
}
