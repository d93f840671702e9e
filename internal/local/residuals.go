package local

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Residuals are the parts of a fit's objective, which sums, over the rows and the
// responses, a weight times the loss of a residual.
type Residuals struct {
	Data   dataset.Data
	Losses []spec.Loss // one for each response

	// In each row, these have a number for each response. A residual is in units of
	// its sigma, if it has one. The weight is 0 where the row lacks the response.
	Observed, Residual, Weight formula.Series

	Terms       formula.Series   // each row's part of the objective
	Constraints *problem.Problem // the problem without its objective, if it has constraints
	Groups      *Groups          // nil unless many labels have values of their own

	// Integrates says that the models come from differential equations, so that one row takes as long as all.
	Integrates bool
	// Accuracy is the relative error of the model's values, where that is more than rounding.
	Accuracy float64
}

// Size is the number of residuals, with those that do not count.
func (r *Residuals) Size() int { return r.Data.Rows() * len(r.Losses) }

// block is some rows that are computed together.
type block struct{ from, to int }

func (r *Residuals) blocks() (blocks []block) {
	if r.Integrates {
		return []block{{0, r.Data.Rows()}}
	}
	for from, to := range r.Data.Blocks {
		blocks = append(blocks, block{from, to})
	}
	return blocks
}

// Fitness evaluates values. The rows of a large fit are computed on all cores, and
// added in the problem's own order, so the result is the same to the last bit.
func (s *Search) Fitness(values []float64) (fitness core.Fitness) {
	const leastSharedWork = 1e6
	r := s.Residuals
	if r == nil || r.Integrates || s.Work() < leastSharedWork {
		return s.Problem.Fitness(values)
	}
	if r.Constraints != nil {
		fitness = r.Constraints.Fitness(values)
	}
	for terms := range EachBlock(r, func(from, to int) []float64 { return r.Terms.Rows(values, from, to) }) {
		for _, term := range terms {
			fitness.Cost += term
		}
	}
	return fitness
}

// Score evaluates genes, as Fitness does values.
func (s *Search) Score(genes []float64) core.Individual {
	if s.Objectives != nil {
		return s.Problem.Score(genes)
	}
	return core.Individual{Genes: genes, Fitness: s.Fitness(s.Decode(genes))}
}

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
