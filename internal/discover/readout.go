package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/core"
)

// readout turns features into outputs: each is its offset plus their weighted sum.
type readout struct {
	offsets []float64
	weights [][]float64 // by output
}

func (r *readout) apply(features [][]float64) (outputs [][]float64) {
	for i, offset := range r.offsets {
		output := slices.Repeat([]float64{offset}, len(features[0]))
		for k, feature := range features {
			floats.AddScaled(output, r.weights[i][k], feature)
		}
		outputs = append(outputs, output)
	}
	return outputs
}

// shortened takes the first class as the zero of the others, and rounds a
// classifier's numbers as far as its log loss allows.
func (r *readout) shortened(features, classes [][]float64) (short *readout) {
	allowed := 1.001*logLoss(r.apply(features), classes) + 1e-6
	for _, digits := range []int{4, 6, 9, 12, 17} {
		short = &readout{}
		for i, offset := range r.offsets {
			weights := make([]float64, len(features))
			for k := range weights {
				weights[k] = core.ToDigits(r.weights[i][k]-r.weights[0][k], digits)
			}
			short.offsets, short.weights = append(short.offsets, core.ToDigits(offset-r.offsets[0], digits)), append(short.weights, weights)
		}
		if logLoss(short.apply(features), classes) <= allowed {
			break
		}
	}
	return short
}

// standardised are features with the mean 0 and the deviation 1, after a column of ones.
type standardised struct {
	*mat.Dense
	means, scales []float64 // the scale is 0 for a feature that never varies
}

// standardise returns nil if a feature is not finite.
func standardise(features [][]float64) *standardised {
	s := &standardised{Dense: mat.NewDense(len(features[0]), 1+len(features), nil)}
	s.SetCol(0, slices.Repeat([]float64{1}, len(features[0])))
	for k, feature := range features {
		mean, deviation := stat.PopMeanStdDev(feature, nil)
		if !core.IsFinite(mean + deviation) {
			return nil
		}
		scale := 0.0
		if deviation > 1e-9*math.Abs(mean) && deviation > 1e-150 {
			scale = 1 / deviation
		}
		for row, x := range feature {
			s.Set(row, 1+k, (x-mean)*scale)
		}
		s.means, s.scales = append(s.means, mean), append(s.scales, scale)
	}
	return s
}

// readout takes a column of coefficients for each output back to the features as they are.
func (s *standardised) readout(coefficients *mat.Dense) *readout {
	r := &readout{}
	for i := range coefficients.RawMatrix().Cols {
		column := mat.Col(nil, i, coefficients)
		floats.Mul(column[1:], s.scales)
		r.offsets, r.weights = append(r.offsets, column[0]-floats.Dot(column[1:], s.means)), append(r.weights, column[1:])
	}
	return r
}

func matrixOf(columns [][]float64) *mat.Dense {
	m := mat.NewDense(len(columns[0]), len(columns), nil)
	for i, column := range columns {
		m.SetCol(i, column)
	}
	return m
}

// leastSquares is linear scaling (Keijzer, 2003) for several features. It
// returns nil if one of them is not finite.
func leastSquares(features, targets [][]float64) *readout {
	s := standardise(features)
	var svd mat.SVD
	if s == nil || !svd.Factorize(s, mat.SVDThin) {
		return nil
	}
	var coefficients mat.Dense
	svd.SolveTo(&coefficients, matrixOf(targets), svd.Rank(1e-9))
	return s.readout(&coefficients)
}

// logistic is multinomial logistic regression, with a slight ridge so that
// classes that are wholly apart still have an answer.
func logistic(features, classes [][]float64) *readout {
	s, members := standardise(features), matrixOf(classes)
	if s == nil {
		return nil
	}
	const ridge = 0.01
	var scores mat.Dense
	loss := func(x []float64) (sum float64) {
		scores.Mul(s, mat.NewDense(1+len(features), len(classes), x))
		for row := range features[0] {
			score := scores.RawRowView(row)
			floats.AddConst(-floats.LogSumExp(score), score)
			sum -= floats.Dot(score, members.RawRowView(row))
		}
		return sum + ridge*floats.Dot(x, x)/2
	}
	gradient := func(into, x []float64) {
		loss(x)
		scores.Apply(func(row, class int, score float64) float64 { return math.Exp(score) - members.At(row, class) }, &scores)
		mat.NewDense(1+len(features), len(classes), into).Mul(s.T(), &scores)
		floats.AddScaled(into, ridge, x)
	}
	// A line search that stalls near the minimum is an error too, and still gives its best.
	result, _ := optimize.Minimize(optimize.Problem{Func: loss, Grad: gradient},
		make([]float64, (1+len(features))*len(classes)), &optimize.Settings{MajorIterations: 100}, &optimize.LBFGS{})
	if result == nil {
		return nil
	}
	return s.readout(mat.NewDense(1+len(features), len(classes), result.X))
}

// winner is the output that is largest in a row. NaN loses.
func winner(outputs [][]float64, row int) (best int) {
	for i, output := range outputs {
		if output[row] > outputs[best][row] || math.IsNaN(outputs[best][row]) {
			best = i
		}
	}
	return best
}

// confusion counts the rows of each class by the class that wins.
func confusion(outputs, classes [][]float64) [][]int {
	counts := make([][]int, len(classes))
	for i := range counts {
		counts[i] = make([]int, len(classes))
	}
	for row := range classes[0] {
		counts[winner(classes, row)][winner(outputs, row)]++
	}
	return counts
}

func accuracy(confusion [][]int) float64 {
	right, all := 0, 0
	for i, counts := range confusion {
		right += counts[i]
		for _, n := range counts {
			all += n
		}
	}
	return float64(right) / float64(all)
}

// logLoss is the mean negative log probability of the true class. No one row counts for more than 10.
func logLoss(outputs, classes [][]float64) (mean float64) {
	scores := make([]float64, len(outputs))
	for row := range classes[0] {
		for i, output := range outputs {
			scores[i] = output[row]
		}
		if loss := floats.LogSumExp(scores) - scores[winner(classes, row)]; loss < 10 {
			mean += loss
		} else {
			mean += 10
		}
	}
	return mean / float64(len(classes[0]))
}
