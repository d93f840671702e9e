package discover

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestLeastSquaresAgreesWithTheClosedFormOfALine(t *testing.T) {
	ones, x, y := []float64{1, 1, 1, 1}, []float64{-3e9, -1e9, 1e9, 3e9}, []float64{1, 2, 4, 9}
	// The line is 4 + 1.3e-9 x, and the residuals' squares add up to 4.2.
	deviation := math.Sqrt(4.2 / 2)
	c := leastSquares([][]float64{ones, x}, [][]float64{ones, y})[1]
	got := []float64{c.coefficients[0], 1e9 * c.coefficients[1], c.standardErrors[0], 1e9 * c.standardErrors[1]}
	if want := []float64{4, 1.3, deviation / 2, deviation / math.Sqrt(20)}; !floats.EqualApprox(got, want, 1e-12) {
		t.Errorf("%v, not %v", got, want)
	}
}

func TestLeastSquaresOfAwkwardColumns(t *testing.T) {
	for name, c := range map[string]struct {
		columns               [][]float64
		target, weights, want []float64
	}{
		"a row without weight":   {[][]float64{{1, 2, 3}}, []float64{2, 4, 99}, []float64{1, 5, 0}, []float64{2}},
		"unequal weights":        {[][]float64{{1, 1}}, []float64{0, 4}, []float64{1, 3}, []float64{3}},
		"repeated and zero":      {[][]float64{{1, 2, 3}, {0, 0, 0}, {1, 2, 3}}, []float64{2, 4, 6}, []float64{1, 1, 1}, []float64{1, 0, 1}},
		"more columns than rows": {[][]float64{{1}, {1}, {1}}, []float64{6}, []float64{1}, []float64{2, 2, 2}},
		"all zero":               {[][]float64{{0, 0}}, []float64{1, 2}, []float64{1, 1}, nil},
		"infinite":               {[][]float64{{1, 2}, {1, math.Inf(1)}}, []float64{1, 2}, []float64{1, 1}, nil},
		"not a number":           {[][]float64{{1, 2, math.NaN()}}, []float64{1, 2, 3}, []float64{1, 1, 1}, nil},
	} {
		if got := weightedLeastSquares(c.columns, c.target, c.weights).coefficients; !floats.EqualApprox(got, c.want, 1e-12) {
			t.Errorf("%s: %v, not %v", name, got, c.want)
		}
	}
}
