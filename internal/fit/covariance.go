package fit

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/spec"
)

// covarianceAt scales an uncertainty, which takes every variance as known, by the deviation that the
// residuals show for the responses that have none. It is nil if there are too few to show it.
func (f *Fit) covarianceAt(values []float64, u uncertainty, estimated scatter, freedom int) *spec.Covariance {
	c := &spec.Covariance{Factor: make([][]float64, len(values)), Undetermined: u.undetermined, Groups: u.groups}
	known := f.responsesThat((*response).hasKnownVariance)
	switch {
	case estimated.count == 0:
		copy(c.Factor, u.factor)
	case len(known) == 0:
		c.DegreesOfFreedom, c.Deviation = float64(freedom), math.Sqrt(estimated.pearson/float64(freedom))
		for j, row := range u.factor {
			c.Factor[j] = floats.ScaleTo(make([]float64, len(row)), c.Deviation, row)
		}
	default:
		f.fillMixedCovariance(c, values, u, estimated)
	}
	if estimated.count > 0 && (c.DegreesOfFreedom < 0.5 || !core.IsFinite(c.Deviation)) {
		return nil
	}
	for j, row := range c.Factor {
		if len(row) == 0 || !core.IsFinite(floats.Sum(row)) {
			c.Factor[j] = []float64{}
		}
	}
	return c
}

// fillMixedCovariance is for a fit in which only some variances are known. Its objective gives the others a
// variance of 1, where they have s². So the covariance is C (A + s²B) C, where A and B are the information of
// the two kinds, and C is the inverse of their sum. s² has the degrees of freedom that their leverages leave.
func (f *Fit) fillMixedCovariance(c *spec.Covariance, values []float64, u uncertainty, estimated scatter) {
	c.DegreesOfFreedom = float64(estimated.count)
	rank := 0
	for _, row := range u.factor {
		rank = max(rank, len(row))
	}
	if rank == 0 {
		c.Deviation = math.Sqrt(estimated.pearson / c.DegreesOfFreedom)
		return
	}
	effectsOn := func(responses []int) *mat.Dense {
		l, free := f.Information(values, responses), f.Continuous()
		moves, effects := mat.NewDense(len(free), rank, nil), &mat.Dense{}
		for k, j := range free {
			floats.ScaleTo(moves.RawRowView(k)[:len(u.factor[j])], l.Lengths[k], u.factor[j])
		}
		effects.Mul(l.Triangle, moves)
		return effects
	}
	onKnown := effectsOn(f.responsesThat((*response).hasKnownVariance))
	onEstimated := effectsOn(f.responsesThat((*response).hasEstimatedVariance))
	c.DegreesOfFreedom -= math.Pow(mat.Norm(onEstimated, 2), 2)
	c.Deviation = math.Sqrt(estimated.pearson / c.DegreesOfFreedom)
	onEstimated.Scale(c.Deviation, onEstimated)

	var both mat.Dense
	both.Stack(onKnown, onEstimated)
	singular, axes := decompose(&both)
	for j, row := range u.factor {
		if len(row) > 0 {
			c.Factor[j] = make([]float64, rank)
			mat.NewVecDense(rank, c.Factor[j]).MulVec(axes.T(), mat.NewVecDense(rank, row))
			floats.Mul(c.Factor[j], singular)
		}
	}
}

// markUndetermined adds a move of the jth value alone to those of which a covariance says nothing.
func markUndetermined(c *spec.Covariance, j int) {
	if c.Undetermined == nil {
		c.Undetermined = slices.Repeat([][]float64{{}}, len(c.Factor))
	}
	moves := 0
	for _, row := range c.Undetermined {
		moves = max(moves, len(row))
	}
	c.Undetermined[j] = local.With(make([]float64, moves+1), moves, 1)
}

// combine is the length of the sum of rows, each times its slope. It also gives what that would be if nothing cancelled.
func combine(rows [][]float64, groups *spec.CovarianceGroups, slopes []float64) (length, most float64) {
	add := func(sum []float64, slope float64, row []float64) []float64 {
		sum = append(sum, make([]float64, max(0, len(row)-len(sum)))...)
		floats.AddScaled(sum[:len(row)], slope, row)
		return sum
	}
	var shared []float64
	own := map[int][]float64{}
	for j, row := range rows {
		if len(row) == 0 || slopes[j] == 0 {
			continue
		}
		most += math.Abs(slopes[j]) * floats.Norm(row, 2)
		if groups != nil && len(row) > groups.Shared {
			own[groups.Of[j]], row = add(own[groups.Of[j]], slopes[j], row[groups.Shared:]), row[:groups.Shared]
		}
		shared = add(shared, slopes[j], row)
	}
	length = floats.Norm(shared, 2)
	for _, group := range slices.Sorted(maps.Keys(own)) {
		length = math.Hypot(length, floats.Norm(own[group], 2))
	}
	return length, most
}

// deviationOf is the delta method's standard error of a number with these slopes by the values. It is NaN if
// the number depends on what the data does not determine. A product may be determined where its factors are not.
func deviationOf(c *spec.Covariance, slopes []float64) float64 {
	if c == nil || len(slopes) != len(c.Factor) || c.Groups != nil && len(c.Groups.Of) != len(slopes) {
		return math.NaN()
	}
	unknown, most := combine(c.Undetermined, c.Groups, slopes)
	deviation, _ := combine(c.Factor, c.Groups, slopes)
	if core.IsFinite(deviation+most) && unknown <= 1e-6*most {
		return deviation
	}
	return math.NaN()
}

// standardErrorOf is deviationOf, but NaN too for a number that depends only on values that are held, as their own errors are.
func standardErrorOf(c *spec.Covariance, slopes []float64) float64 {
	deviation := deviationOf(c, slopes)
	if deviation != 0 {
		return deviation
	}
	for j, row := range c.Factor {
		if slopes[j] != 0 && len(row) > 0 {
			return 0
		}
	}
	return math.NaN()
}

// correlations are those of the values that have a standard error above 0.
func (f *Fit) correlations(c *spec.Covariance, errors []float64) (all spec.Correlations) {
	var genes []int
	directions := make([][]float64, len(errors))
	for j, e := range errors {
		if e > 0 {
			all = append(all, spec.Correlation{Name: f.NameOf(j)})
			genes, directions[j] = append(genes, j), floats.ScaleTo(make([]float64, len(c.Factor[j])), 1/e, c.Factor[j])
		}
	}
	for i := range all {
		for k, other := range all {
			r := 1.0
			if k != i {
				r = min(max(product(directions, c.Groups, genes[i], genes[k]), -1), 1)
			}
			all[i].With = append(all[i].With, spec.Value{Name: other.Name, Numbers: []float64{r}})
		}
	}
	return all
}

// confidence is that of every interval and band.
const confidence = 0.95

// quantileOf is the number of standard errors on each side of a linear model's interval.
func quantileOf(c *spec.Covariance) float64 {
	if c.DegreesOfFreedom == 0 {
		return distuv.UnitNormal.Quantile((1 + confidence) / 2)
	}
	return distuv.StudentsT{Sigma: 1, Nu: c.DegreesOfFreedom}.Quantile((1 + confidence) / 2)
}
