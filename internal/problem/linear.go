package problem

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
)

// linear is a fit near a point, taken as linear in some of its values. It is
// the singular value decomposition of the weighted Jacobian, whose columns are
// scaled to the length 1.
type linear struct {
	free     []int
	lengths  []float64  // of the columns
	singular []float64  // the largest first
	axes     *mat.Dense // a column for each singular value
	along    []float64  // the residuals' part in the direction of each
}

// linearise returns nil if the fit is not finite round the point. The rows are
// folded into a triangle a block at a time, so memory does not grow with them.
// emphasis multiplies the weight of a row, given its residual.
func (p *Problem) linearise(values []float64, free []int, nudges []float64, emphasis func(residual float64) float64) *linear {
	n := len(free)
	triangle, row := mat.NewDense(n, n+1, nil), make([]float64, n+1)
	for from, to := range p.Data.blocks {
		slopes := make([][]float64, n)
		for k, j := range free {
			slopes[k] = p.slopes(values, j, nudges[j], from, to)
		}
		weights := p.fit.weight.Rows(nil, from, to)
		for i, residual := range p.fit.residual.Rows(values, from, to) {
			if weights[i] == 0 {
				continue
			}
			for k := range free {
				row[k] = slopes[k][i]
			}
			row[n] = residual
			floats.Scale(math.Sqrt(weights[i]*emphasis(residual)), row)
			rotateInto(triangle, row)
		}
	}
	if !core.IsFinite(mat.Sum(triangle)) {
		return nil
	}

	l := &linear{free: free, axes: &mat.Dense{}}
	for k := range free {
		l.lengths = append(l.lengths, max(floats.Norm(mat.Col(nil, k, triangle), 2), 1e-300))
	}
	var scaled, left mat.Dense
	var svd mat.SVD
	var along mat.VecDense
	scaled.Apply(func(_, k int, x float64) float64 { return x / l.lengths[k] }, triangle.Slice(0, n, 0, n))
	if !svd.Factorize(&scaled, mat.SVDFull) {
		return nil
	}
	svd.UTo(&left)
	svd.VTo(l.axes)
	along.MulVec(left.T(), triangle.ColView(n))
	l.singular, l.along = svd.Values(nil), along.RawVector().Data
	return l
}

// rotateInto adds a row to the triangle of a QR decomposition, by Givens rotations.
func rotateInto(triangle *mat.Dense, row []float64) {
	for k := range len(row) - 1 {
		if row[k] == 0 {
			continue
		}
		upper := triangle.RawRowView(k)
		length := math.Hypot(upper[k], row[k])
		cos, sin := upper[k]/length, row[k]/length
		for i := k; i < len(row); i++ {
			upper[i], row[i] = cos*upper[i]+sin*row[i], cos*row[i]-sin*upper[i]
		}
	}
}

// slopes are the derivatives of some rows' residuals by one value: central
// differences, cut short at the bounds.
func (p *Problem) slopes(values []float64, j int, nudge float64, from, to int) []float64 {
	below, above := slices.Clone(values), slices.Clone(values)
	below[j], above[j] = max(values[j]-nudge, p.Codings[j].Min), min(values[j]+nudge, p.Codings[j].Max)
	slopes := p.fit.residual.Rows(above, from, to)
	floats.Sub(slopes, p.fit.residual.Rows(below, from, to))
	floats.Scale(1/(above[j]-below[j]), slopes)
	return slopes
}

// nudges finds, for each free value, the step for its differences: one that
// moves the model by about 1e-5 of its own spread. The size of a value is no
// guide, since a narrow peak may lie far from zero, and an offset at zero.
func (p *Problem) nudges(values []float64, free []int) []float64 {
	model, response := p.momentsOf(p.fit.model, values, p.Data.someBlocks), p.momentsOf(p.fit.response, values, p.Data.someBlocks)
	wanted := math.Sqrt(max(1e-10*max(model.about, response.about), 1e-18*model.square))
	nudges := make([]float64, len(values))
	for _, j := range free {
		least, most := max(1e-12*math.Abs(values[j]), 1e-300), (p.Codings[j].Max-p.Codings[j].Min)/100
		nudges[j] = max(1e-6*math.Abs(values[j]), 1e-14*most)
		for range 8 {
			squares := 0.0
			for from, to := range p.Data.someBlocks {
				weights := p.fit.weight.Rows(nil, from, to)
				for i, slope := range p.slopes(values, j, nudges[j], from, to) {
					if weights[i] > 0 {
						squares += weights[i] * (slope * nudges[j]) * (slope * nudges[j])
					}
				}
			}
			factor := min(wanted/math.Sqrt(squares), 1e4)
			if !(factor > 0) {
				factor = 1e-3 // It has stepped out of the model's domain.
			}
			before := nudges[j]
			if nudges[j] = max(min(before*factor, most), least); nudges[j] < 3*before && before < 3*nudges[j] {
				break
			}
		}
		nudges[j] = p.outgrowRounding(values, j, nudges[j], most)
	}
	return nudges
}

// outgrowRounding lengthens a nudge for as long as that makes the slopes
// steadier. Where a model's terms cancel, as with a trend in calendar years,
// their rounding is far larger than the model's own size would suggest.
func (p *Problem) outgrowRounding(values []float64, j int, nudge, most float64) float64 {
	unsteadiness := func(h float64) float64 {
		gap, size := 0.0, 0.0
		for from, to := range p.Data.someBlocks {
			to = min(to, from+max(128, blockRows*blockRows/p.Data.Rows()))
			slopes := p.slopes(values, j, h, from, to)
			gap, size = gap+floats.Distance(slopes, p.slopes(values, j, 3.7*h, from, to), 1), size+floats.Norm(slopes, 1)
		}
		return gap / size
	}
	least := unsteadiness(nudge)
	for h := 10 * nudge; h <= most && least > 1e-12; h *= 10 {
		if u := unsteadiness(h); u < least {
			nudge, least = h, u
		} else if !(u < 30*least) {
			break
		}
	}
	return nudge
}

// step is the move of each free value that Marquardt's damping gives.
func (l *linear) step(damping float64) []float64 {
	move := make([]float64, len(l.free))
	for i, s := range l.singular {
		for k := range move {
			move[k] -= l.axes.At(k, i) * l.along[i] * s / (s*s + damping) / l.lengths[k]
		}
	}
	return move
}
