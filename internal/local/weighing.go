package local

import (
	"iter"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// LeastCount is the variance of a count whose model is smaller still. It keeps the weight finite where the model is 0.
const LeastCount = 1e-9

// weighing takes a residual's loss as a square near a point: that of target + scale × (the change in the residual).
type weighing func(response int, observed, residual float64) (scale, target float64)

// forDescent has the slope of each loss, at a point of this cost: it is iteratively reweighted
// least squares. For counts that is Fisher's scoring, whose step would be far too long where
// the model is far below the count. There the curvature follows the deviance's own.
func (r *Residuals) forDescent(cost float64) weighing {
	return func(response int, observed, residual float64) (scale, target float64) {
		scale = 1
		switch loss := &r.Losses[response]; {
		case loss.Name == "absolute" && cost > 0:
			scale = math.Sqrt(0.5 / max(math.Abs(residual), 1e-9*cost/float64(r.Size())))
		case loss.Name == "huber":
			scale = math.Sqrt(0.5 * min(1, loss.Delta/math.Abs(residual)))
		case loss.Name == "poisson" && observed == 0:
			deviation := math.Sqrt(max(-residual, LeastCount))
			if residual > 0 { // The model is a little below 0, and is held at 0 while the rest moves along that edge.
				return 1 / deviation, residual / deviation
			}
			return 1 / deviation, -deviation
		case loss.Name == "poisson":
			model := max(observed-residual, 1e-16*observed)
			root := math.Sqrt(max(model, observed/20))
			return root / model, residual / root
		}
		return scale, scale * residual
	}
}

// forInformation gives the Fisher information of some responses. A robust loss has none, and weighs its rows alike.
func (r *Residuals) forInformation(responses []int) weighing {
	return func(response int, observed, residual float64) (scale, target float64) {
		switch {
		case !slices.Contains(responses, response):
			return 0, 0
		case r.Losses[response].Name == "poisson":
			scale = 1 / math.Sqrt(max(observed-residual, LeastCount))
			return scale, scale * residual
		default:
			return 1, residual
		}
	}
}

func (r *Residuals) hasCounts() bool {
	return slices.ContainsFunc(r.Losses, func(loss spec.Loss) bool { return loss.Name == "poisson" })
}

// weighedRow is a residual whose loss, with its weight, is taken as the square of target + scale × (its change).
type weighedRow struct {
	keptRow
	target float64
	*formula.Gradient
}

// weighedRows yields the residuals of some rows that have a weight.
func (r *Residuals) weighedRows(values []float64, weigh weighing, from, to int) iter.Seq[weighedRow] {
	return func(yield func(weighedRow) bool) {
		weights, i := r.Weight.Rows(nil, from, to), -1
		observed := weights // Only the weighing of a count reads it.
		if r.hasCounts() {
			observed = r.Observed.Rows(values, from, to)
		}
		for residual, gradient := range r.Residual.DifferentiateRows(values, from, to) {
			i++
			if weights[i] == 0 {
				continue
			}
			scale, target := weigh(i%len(r.Losses), observed[i], residual)
			root := math.Sqrt(weights[i])
			if !yield(weighedRow{keptRow{from*len(r.Losses) + i, residual, root * scale}, root * target, gradient}) {
				return
			}
		}
	}
}
