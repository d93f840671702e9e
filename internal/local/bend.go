package local

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// In a long curved valley, a straight step soon climbs the wall, so damping alone keeps the steps tiny.
// But the residuals at the end of a failed step show how the model curves along it. Taken as constant,
// that gives a step which bends with the valley: geodesic acceleration (Transtrum and Sethna, 2012).

const (
	// mostKeptSlopes is the largest Jacobian that is kept for bending steps.
	mostKeptSlopes = 1 << 18
	// A step is bent at most mostBends times, each by at most sharpestBend of its length.
	mostBends    = 6
	sharpestBend = 0.375
)

// jacobian is the weighted rows of a linearisation.
type jacobian struct {
	slopes []float64 // row by row
	rows   []keptRow
}

type keptRow struct {
	index           int // among all residuals
	residual, scale float64
}

// bend returns the quadratic whose residuals also have what the linearisation at some values
// misses at the end of a step.
func (s *Search) bend(q *quadratic, from, to []float64) *quadratic {
	n, residuals := len(q.free), s.Residuals.Residual.All(to)
	step, pull := make([]float64, n), make([]float64, n)
	for k, j := range q.free {
		step[k] = s.stepTo(j, from[j], to[j])
	}
	for i, row := range q.jacobian.rows {
		slopes := q.jacobian.slopes[i*n:][:n]
		floats.AddScaled(pull, row.scale*(residuals[row.index]-row.residual)-floats.Dot(slopes, step), slopes)
	}
	floats.Div(pull, q.lengths)
	bent := *q
	bent.slopes = slices.Clone(q.slopes)
	for i, slope := range q.slopes {
		if slope != 0 {
			bent.slopes[i] += mat.Dot(q.axes.ColView(i), mat.NewVecDense(n, pull))
		}
	}
	return &bent
}

// distance is that between the ends of two steps from an origin, in the quadratic's scaled values.
func (s *Search) distance(q *quadratic, origin, a, b []float64) float64 {
	gaps := make([]float64, len(q.free))
	for k, j := range q.free {
		gaps[k] = (s.stepTo(j, origin[j], a[j]) - s.stepTo(j, origin[j], b[j])) * q.lengths[k]
	}
	return floats.Norm(gaps, 2)
}

// bendStep bends a failed step, several times over while that helps. It returns the best end that it has seen.
func (s *Search) bendStep(q *quadratic, from, failed Restored, edges []edge, damping float64, budget *Budget) Restored {
	reach := s.distance(q, from.Values, from.Values, failed.Values)
	for n := 0; n < mostBends && q.jacobian != nil && failed.Finite() && !failed.Better(from.Fitness) && budget.affordsAStep(); n++ {
		values := s.propose(s.bend(q, from.Values, failed.Values), from.Values, edges, damping).values
		budget.spend(s.Work() + float64(2*len(q.jacobian.slopes)) + proposalWork)
		if !(s.distance(q, from.Values, failed.Values, values) < sharpestBend*reach) {
			break
		}
		there := s.Restore(values, RepairWork)
		budget.spend(there.Work)
		if !there.Better(failed.Fitness) {
			break
		}
		failed = there
	}
	return failed
}
