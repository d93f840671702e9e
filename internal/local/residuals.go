package local

import (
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
