package local

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
)

// bfgs learns the curvature of the Lagrangian from the points of a polish, by
// the BFGS update with Powell's damping (1978), which keeps it positive.
type bfgs struct {
	*problem.Problem
	free    []int
	lengths []float64 // one over each value's reach
	hessian *mat.SymDense
	learnt  bool // the first guess at the hessian has been replaced

	// The last point.
	values, gradient []float64
	edges            []edge
}

// quadratic is the model of the cost at a point, or nil. The multipliers are those
// of the previous point's edges, from the step that led here.
func (b *bfgs) quadratic(at Point, edges []edge, multipliers []float64) *quadratic {
	_, slopes := b.CostAndSlopes(at.Values)
	n, gradient := len(b.free), finiteSlopes(slopes, b.free)
	if b.hessian == nil {
		for _, j := range b.free {
			b.lengths = append(b.lengths, 1/b.Codings[j].Reach(at.Values[j]))
		}
		// The first step is a thousandth of the box.
		b.reset(1000 * cmp.Or(floats.Norm(floats.DivTo(make([]float64, n), gradient, b.lengths), 2), 1))
	} else {
		b.update(at.Values, gradient, edges, multipliers)
	}
	b.values, b.gradient, b.edges = at.Values, gradient, edges

	var eigen mat.EigenSym
	if !core.IsFinite(mat.Sum(b.hessian)) || !eigen.Factorize(b.hessian, true) {
		return nil
	}
	q := &quadratic{free: b.free, lengths: b.lengths, axes: &mat.Dense{}, curvatures: eigen.Values(nil)}
	eigen.VectorsTo(q.axes)
	var along mat.VecDense
	along.MulVec(q.axes.T(), mat.NewVecDense(n, floats.DivTo(make([]float64, n), gradient, b.lengths)))
	q.slopes = along.RawVector().Data
	for i, curvature := range q.curvatures {
		q.curvatures[i] = max(curvature, 1e-15*q.curvatures[n-1])
	}
	return q
}

func (b *bfgs) reset(curvature float64) {
	b.hessian = mat.NewSymDense(len(b.free), nil)
	for k := range b.free {
		b.hessian.SetSym(k, k, curvature)
	}
}

func (b *bfgs) update(values, gradient []float64, edges []edge, multipliers []float64) {
	n := len(b.free)
	move, change := make([]float64, n), floats.SubTo(make([]float64, n), gradient, b.gradient)
	for k, j := range b.free {
		move[k] = (values[j] - b.values[j]) * b.lengths[k]
	}
	for i, before := range b.edges {
		if now, found := slices.BinarySearchFunc(edges, before.id, func(e edge, id int) int { return e.id - id }); found {
			floats.AddScaled(change, multipliers[i], floats.SubTo(make([]float64, n), edges[now].slopes, before.slopes))
		}
	}
	floats.Div(change, b.lengths)
	s, y := mat.NewVecDense(n, move), mat.NewVecDense(n, change)
	if !b.learnt && mat.Dot(s, y) > 0 {
		b.reset(mat.Dot(s, y) / mat.Dot(s, s))
		b.learnt = true
	}
	var expected mat.VecDense
	expected.MulVec(b.hessian, s)
	predicted, measured := mat.Dot(s, &expected), mat.Dot(s, y)
	if !(predicted > 0) {
		return
	}
	if measured < 0.2*predicted {
		trust := 0.8 * predicted / (predicted - measured)
		y.ScaleVec(trust, y)
		y.AddScaledVec(y, 1-trust, &expected)
	}
	b.hessian.SymRankOne(b.hessian, -1/predicted, &expected)
	b.hessian.SymRankOne(b.hessian, 1/mat.Dot(s, y), y)
}
