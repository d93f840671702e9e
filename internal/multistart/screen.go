package multistart

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// mostStride is the most rows of a fit that one stands for in a screening.
const mostStride = 12

// screen finds the best of a batch of points. A fit's cost on some of its rows is
// a lower bound, which rules most points out at a small part of the work.
type screen struct {
	*problem.Problem
	batch  *problem.Batch
	stride int         // between the rows that screen; below 2 for no screening
	left   [][]float64 // the points that were not ruled out
}

func newScreen(s *local.Search) *screen {
	c := &screen{Problem: s.Problem, batch: s.Batch()}
	if s.Residuals != nil {
		c.stride = min(mostStride, s.Residuals.Data.Rows()/2)
	}
	return c
}

// batchWork is the work of drawing a batch of points, and of so many whole evaluations among them.
// Sharing the instructions makes each far cheaper than one on its own.
func batchWork(p *problem.Problem, evaluations float64) float64 {
	return problem.BatchSize*(10+2*float64(len(p.Codings))) + evaluations*p.Work()/5
}

// best returns the best of the points, unless it is not better than bar. It may then
// return any other that is not. even says that all were scored, and are equally fit.
func (c *screen) best(points [][]float64, bar core.Fitness) (best local.Point, even bool, work float64) {
	evaluations, screens := float64(len(points)), c.stride > 1 && bar.Feasible()
	if screens {
		c.left = c.left[:0]
		for i, partial := range c.batch.Fitnesses(points, c.stride) {
			if partial.Cost < bar.Cost {
				c.left = append(c.left, points[i])
			}
		}
		points, evaluations = c.left, evaluations/float64(c.stride)
		if len(points) == 0 {
			return local.Point{Fitness: core.Worst()}, false, batchWork(c.Problem, evaluations)
		}
		evaluations += 4 + float64(len(points)) // Few points share the instructions less well.
	}
	fitnesses, first := c.batch.Fitnesses(points, 1), 0
	even = !screens
	for i, f := range fitnesses {
		even = even && f == fitnesses[0]
		if f.Better(fitnesses[first]) {
			first = i
		}
	}
	return local.Point{Values: slices.Clone(points[first]), Fitness: fitnesses[first]}, even, batchWork(c.Problem, evaluations)
}
