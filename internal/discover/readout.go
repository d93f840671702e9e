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
	columns       [][]float64
	means, scales []float64 // the scale is 0 for a feature that never varies
}

// standardise returns nil if a feature is not finite.
func standardise(features [][]float64) *standardised {
	s := &standardised{columns: [][]float64{slices.Repeat([]float64{1}, len(features[0]))}}
	for _, feature := range features {
		mean, deviation := stat.PopMeanStdDev(feature, nil)
		if !core.IsFinite(mean + deviation) {
			return nil
		}
		scale := 0.0
		if deviation > 1e-9*math.Abs(mean) && deviation > 1e-150 {
			scale = 1 / deviation
		}
		column := slices.Clone(feature)
		floats.AddConst(-mean, column)
		floats.Scale(scale, column)
		s.columns, s.means, s.scales = append(s.columns, column), append(s.means, mean), append(s.scales, scale)
	}
	return s
}

// add gives a readout an output, from its coefficients for the standardised columns.
func (r *readout) add(s *standardised, coefficients []float64) {
	weights := floats.MulTo(make([]float64, len(s.scales)), coefficients[1:], s.scales)
	r.offsets, r.weights = append(r.offsets, coefficients[0]-floats.Dot(weights, s.means)), append(r.weights, weights)
}

// linear is linear scaling (Keijzer, 2003) for several features. It returns nil if one of them is not finite.
func linear(features, targets [][]float64) *readout {
	s := standardise(features)
	if s == nil {
		return nil
	}
	combinations := leastSquares(s.columns, targets)
	if combinations == nil {
		return nil
	}
	r := &readout{}
	for _, c := range combinations {
		r.add(s, c.coefficients)
	}
	return r
}

// logistic is multinomial logistic regression, with a slight ridge so that
// classes that are wholly apart still have an answer.
func logistic(features, classes [][]float64) *readout {
	s := standardise(features)
	if s == nil {
		return nil
	}
	design, members := matrixOf(s.columns), matrixOf(classes)
	const ridge = 0.01
	var scores mat.Dense
	loss := func(x []float64) (sum float64) {
		scores.Mul(design, mat.NewDense(1+len(features), len(classes), x))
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
		mat.NewDense(1+len(features), len(classes), into).Mul(design.T(), &scores)
		floats.AddScaled(into, ridge, x)
	}
	// A line search that stalls near the minimum is an error too, and still gives its best.
	result, _ := optimize.Minimize(optimize.Problem{Func: loss, Grad: gradient},
		make([]float64, (1+len(features))*len(classes)), &optimize.Settings{MajorIterations: 100}, &optimize.LBFGS{})
	if result == nil {
		return nil
	}
	r, coefficients := &readout{}, mat.NewDense(1+len(features), len(classes), result.X)
	for class := range classes {
		r.add(s, mat.Col(nil, class, coefficients))
	}
	return r
}
