package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

// uncertainty is how well the data determines each value of a fit's answer.
type uncertainty struct {
	fitted int // the degrees of freedom that the fit has used up

	// For each gene: its standard error at a residual deviation of 1, or NaN; and
	// how many times that is what it would be if the other values were known.
	unitErrors, inflations []float64

	// For each gene, as in spec.Covariance, with every variance taken as known.
	factor, undetermined [][]float64
	groups               *spec.CovarianceGroups

	// For each real value: about how far it can move alone before the objective has risen by 1.
	reaches []float64

	// The real values that have no error, unless for lying on a bound.
	jumps      []int // the model has no slope in them, yet changes further off
	noEffect   []int // the model does not change with them
	confounded []int // others can make up for them
	steep      []int // the slope is not finite
	pinned     []int // by constraints

	constrained []int // the values that are in a constraint that binds, and so cannot move alone

	failure string // why no value has one
}

// uncertaintyAt finds a factor of Z(ZᵀJᵀWJZ)⁺Zᵀ, where Z spans
// the moves that keep to the constraints that bind.
func (f *Fit) uncertaintyAt(s *minimum.Solution) uncertainty {
	u := uncertainty{unitErrors: slices.Repeat([]float64{math.NaN()}, len(s.Values)), inflations: make([]float64, len(s.Values))}
	u.factor, u.reaches = make([][]float64, len(s.Values)), make([]float64, len(s.Values))
	for _, c := range f.Codings {
		if c.Min < c.Max {
			u.fitted++
		}
	}
	free := f.Continuous()
	if len(free) == 0 {
		return u
	}
	in := f.informationByGroups(s)
	if in == nil {
		in, u.failure = f.informationAt(s)
	}
	if in == nil {
		return u
	}
	loose, tight := in.loose, in.tight
	u.constrained, u.groups = in.constrained, in.groups
	for k, j := range free {
		alone := in.alone[k]
		u.reaches[j] = 1 / in.lengths[k]
		if !tight.pinned[k] {
			u.factor[j] = floats.ScaleTo(make([]float64, len(tight.factor[k])), u.reaches[j], tight.factor[k])
		}
		if loose.undetermined[k] {
			if u.undetermined == nil {
				u.undetermined = slices.Repeat([][]float64{{}}, len(s.Values))
			}
			u.undetermined[j] = floats.ScaleTo(make([]float64, len(loose.idle[k])), u.reaches[j], loose.idle[k])
		}
		switch c := f.Codings[j]; {
		case in.steep[k]:
			u.steep = append(u.steep, j)
		case loose.undetermined[k] && alone > math.Sqrt(in.leastSingular):
			u.confounded = append(u.confounded, j)
		case loose.undetermined[k] && f.fitsWithin(s, j, c.Min, sameCost*s.Cost) && f.fitsWithin(s, j, c.Max, sameCost*s.Cost):
			u.noEffect = append(u.noEffect, j)
		case loose.undetermined[k]:
			u.jumps = append(u.jumps, j)
		case slices.Contains(s.OnBounds, j):
		case tight.pinned[k]:
			u.pinned = append(u.pinned, j)
		default:
			u.unitErrors[j], u.inflations[j] = floats.Norm(u.factor[j], 2), floats.Norm(tight.factor[k], 2)*alone
		}
	}
	if len(u.confounded) == 1 { // What makes up for it has all but no effect.
		u.noEffect, u.confounded = append(u.noEffect, u.confounded...), nil
	}
	u.fitted += min(loose.moves, loose.rank+len(u.jumps)+len(u.steep)) - len(free)
	return u
}

// information is what a linearisation at the answer says of the real values, in their order.
type information struct {
	lengths, alone []float64 // of each column, before and after it is scaled
	steep          []bool
	leastSingular  float64

	loose, tight covariance // with the values that are on a bound free, and held
	groups       *spec.CovarianceGroups
	constrained  []int
}

func (f *Fit) informationAt(s *minimum.Solution) (_ *information, failure string) {
	if !f.CanLinearise() {
		return nil, "the fit has too many variables and rows for a polish or for standard errors"
	}
	l := f.Information(s.Values, f.allResponses())
	var held [][]float64
	ok := l != nil
	if ok {
		held, ok = f.BindingSlopes(s.Values, l)
	}
	if !ok {
		return nil, "the model's slopes are not finite at the answer, so there are no standard errors"
	}

	in, free := &information{lengths: l.Lengths, steep: l.Steep, leastSingular: l.LeastSingular}, f.Continuous()

	// A value on its bound was fitted too, and may be confounded with others. Only then is it held.
	loose, binding := covarianceWith(l, held), len(held)
	for k, j := range free {
		in.alone = append(in.alone, floats.Norm(mat.Col(nil, k, l.Triangle), 2))
		if slices.ContainsFunc(held[:binding], func(slopes []float64) bool { return slopes[k] != 0 }) {
			in.constrained = append(in.constrained, j)
		}
		if slices.Contains(s.OnBounds, j) && !loose.undetermined[k] {
			held = append(held, local.With(make([]float64, len(free)), k, 1))
		}
	}
	in.loose, in.tight = loose, loose
	if len(held) > binding {
		in.tight = covarianceWith(l, held)
	}
	return in, ""
}

// covariance is how well the data determines the scaled values of a linear fit.
type covariance struct {
	moves int // independent ones that the constraints allow
	rank  int // those of them that change the residuals

	factor, idle         [][]float64 // for each value, its row of the covariance's factor, and its part in each move that changes nothing
	pinned, undetermined []bool
}

// covarianceWith allows only the moves that keep some linear functions, given by their slopes, as they are.
func covarianceWith(l *local.Linear, held [][]float64) covariance {
	n := len(l.Lengths)
	c := covariance{factor: make([][]float64, n), idle: make([][]float64, n), pinned: slices.Repeat([]bool{true}, n), undetermined: make([]bool, n)}
	normals := mat.NewDense(max(1, len(held)), n, nil)
	for i, slopes := range held {
		normal := floats.DivTo(normals.RawRowView(i), slopes, l.Lengths)
		floats.Scale(1/max(floats.Norm(normal, 2), 1e-300), normal)
	}
	singular, axes := decompose(normals)
	c.moves = n - countAbove(singular, l.LeastSingular)
	if c.moves == 0 {
		return c
	}
	allowed := axes.Slice(0, n, n-c.moves, n)

	var effects, directions mat.Dense
	effects.Mul(l.Triangle, allowed)
	singular, axes = decompose(&effects)
	directions.Mul(allowed, axes)
	c.rank = countAbove(singular, l.LeastSingular)
	for k := range n {
		parts := directions.RawRowView(k)
		c.pinned[k], c.undetermined[k] = floats.Norm(parts, 2) < 1e-12, floats.Norm(parts[c.rank:], 2) > 1e-6
		c.factor[k], c.idle[k] = floats.DivTo(make([]float64, c.rank), parts[:c.rank], singular[:c.rank]), parts[c.rank:]
	}
	return c
}

// decompose returns a matrix's singular values, the largest first, and all its
// right singular vectors. One that cannot be decomposed counts as 0.
func decompose(m *mat.Dense) (singular []float64, axes *mat.Dense) {
	var svd mat.SVD
	if rows, columns := m.Dims(); math.IsNaN(mat.Sum(m)) || !svd.Factorize(m, mat.SVDFullV) {
		return decompose(mat.NewDense(rows, columns, nil))
	}
	axes = &mat.Dense{}
	svd.VTo(axes)
	return svd.Values(nil), axes
}

func countAbove(descending []float64, least float64) (count int) {
	for count < len(descending) && descending[count] > least {
		count++
	}
	return count
}
