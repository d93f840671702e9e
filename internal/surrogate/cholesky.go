package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// triangle is the lower factor of a Cholesky decomposition, by rows. Unlike gonum's, it grows in place by a row at a time.
type triangle [][]float64

// extend adds a row of the matrix, up to its diagonal, and overwrites it. A pivot
// is at least a small part of the diagonal, so a point that adds nothing does no harm.
func (t triangle) extend(row []float64) triangle {
	n := len(t)
	t.solve(row[:n])
	row[n] = math.Sqrt(max(row[n]-floats.Dot(row[:n], row[:n]), jitter*row[n]))
	return append(t, row)
}

// solve overwrites b with L⁻¹b, for the first len(b) rows.
func (t triangle) solve(b []float64) {
	for i := range b {
		b[i] = (b[i] - floats.Dot(t[i][:i], b[:i])) / t[i][i]
	}
}

// solveTransposed overwrites b with L⁻ᵀb.
func (t triangle) solveTransposed(b []float64) {
	for i := len(b) - 1; i >= 0; i-- {
		b[i] /= t[i][i]
		floats.AddScaled(b[:i], -b[i], t[i][:i])
	}
}

// inverse returns the lower half of the inverse of the matrix.
func (t triangle) inverse() [][]float64 {
	n := len(t)
	columns, inverse := make([][]float64, n), make([][]float64, n) // Each column of L⁻¹ starts at the diagonal.
	for j := range n {
		column := make([]float64, n-j)
		column[0] = 1 / t[j][j]
		for i := j + 1; i < n; i++ {
			column[i-j] = -floats.Dot(t[i][j:i], column[:i-j]) / t[i][i]
		}
		columns[j], inverse[j] = column, make([]float64, j+1)
		for i := range j + 1 {
			inverse[j][i] = floats.Dot(columns[i][j-i:], column)
		}
	}
	return inverse
}

// logDeterminant is that of the factor, and so half of the matrix's.
func (t triangle) logDeterminant() (sum float64) {
	for i, row := range t {
		sum += math.Log(row[i])
	}
	return sum
}
