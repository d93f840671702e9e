package local

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
)

// Linear is a fit near a point, taken as linear in its real values: the triangle
// of a QR decomposition of the weighted Jacobian.
type Linear struct {
	free      []int      // the genes of the columns
	Triangle  *mat.Dense // each column divided by its length
	residuals mat.Vector // rotated as the triangle was
	Steep     []bool     // for a value with a slope that is not finite. Its column is 0.

	// A column counts as at least so long that it could explain the residuals
	// within its value's range. So one that is all but 0 stays so when it is scaled.
	Lengths []float64

	// LeastSingular is the smallest singular value that rounding cannot explain.
	LeastSingular float64

	jacobian *jacobian // nil if it is large
}

// Information is the linearisation of some responses that gives their Fisher
// information, at a residual deviation of 1. It is nil if the fit is not finite at the values.
func (s *Search) Information(values []float64, responses []int) *Linear {
	return s.linearise(values, s.Residuals.forInformation(responses))
}

// linearise folds each block of rows into a triangle, and those into one, so memory does not grow with the rows.
func (s *Search) linearise(values []float64, weigh weighing) *Linear {
	r, free := s.Residuals, s.Continuous()
	n := len(free)
	var whole *triangle
	for part := range EachBlock(r, func(from, to int) *triangle { return r.triangleOf(values, free, weigh, from, to) }) {
		if whole == nil {
			whole = part
		} else {
			whole.merge(part)
		}
	}
	triangle, squares := whole.upper, whole.squares
	if !core.IsFinite(mat.Sum(triangle) + squares) {
		return nil
	}
	l := &Linear{free: free, Steep: whole.steep, jacobian: whole.jacobian, LeastSingular: r.leastSingular()}
	l.Triangle, l.residuals = mat.NewDense(n, n, nil), triangle.ColView(n)
	for k, j := range free {
		column := make([]float64, n)
		if !l.Steep[k] {
			mat.Col(column, k, triangle)
		}
		least := math.Sqrt(squares) / s.Codings[j].Reach(values[j])
		l.Lengths = append(l.Lengths, max(cmp.Or(max(floats.Norm(column, 2), least), 1), 1e-300))
		floats.Scale(1/l.Lengths[k], column)
		l.Triangle.SetCol(k, column)
	}
	return l
}

// triangleOf is the triangle of the weighted Jacobian of some rows, with their residuals as a last column.
func (r *Residuals) triangleOf(values []float64, free []int, weigh weighing, from, to int) *triangle {
	size := (to - from) * len(r.Losses)
	t, row := newTriangle(len(free), size), make([]float64, len(free)+1)
	if size == r.Size() && size*len(free) <= mostKeptSlopes {
		t.jacobian = &jacobian{make([]float64, 0, size*len(free)), make([]keptRow, 0, size)}
	}
	for w := range r.weighedRows(values, weigh, from, to) {
		for k, j := range free {
			row[k] = w.scale * w.Slopes[j]
			if !core.IsFinite(w.Slopes[j]) {
				row[k], t.steep[k] = 0, true
			}
		}
		row[len(free)] = w.target
		t.squares += w.target * w.target
		t.add(row)
		if kept := t.jacobian; kept != nil {
			kept.slopes, kept.rows = append(kept.slopes, row[:len(free)]...), append(kept.rows, w.keptRow)
		}
	}
	t.fold()
	return t
}

func (r *Residuals) leastSingular() float64 {
	return max(1e-13*max(1, math.Sqrt(float64(r.Size()))/100), r.Accuracy)
}

// quadratic is half the sum of squares, or nil. Along an axis that does not change
// the residuals it is all but flat, so that only a constraint moves the values that way.
func (l *Linear) quadratic() *quadratic {
	var svd mat.SVD
	if !svd.Factorize(l.Triangle, mat.SVDFull) {
		return nil
	}
	var left mat.Dense
	q := &quadratic{free: l.free, lengths: l.Lengths, axes: &mat.Dense{}, jacobian: l.jacobian}
	svd.UTo(&left)
	svd.VTo(q.axes)
	for i, s := range svd.Values(nil) {
		slope, curvature := 0.0, 1e-8
		if s > l.LeastSingular {
			slope, curvature = s*mat.Dot(left.ColView(i), l.residuals), s*s
		}
		q.slopes, q.curvatures = append(q.slopes, slope), append(q.curvatures, curvature)
	}
	return q
}

// BindingSlopes returns the slopes of the equalities, and of the inequalities that
// values press against, given the fit's linearisation there. It fails if that has no minimum.
func (s *Search) BindingSlopes(values []float64, l *Linear) (slopes [][]float64, ok bool) {
	q := l.quadratic()
	if q == nil {
		return nil, false
	}
	edges := s.edges(values, q.free)
	for i, multiplier := range s.propose(q, values, edges, 0).multipliers {
		if e := edges[i]; e.equal || multiplier != 0 && e.gap > -1e8*e.rounding {
			slopes = append(slopes, e.slopes)
		}
	}
	return slopes, true
}
