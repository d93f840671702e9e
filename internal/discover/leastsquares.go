package discover

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
)

// combination is the weighted sum of some columns that is nearest to a target.
type combination struct {
	coefficients, standardErrors []float64 // for each column
}

// leastSquares returns the combination for each target, or nil if the columns are all zero or not finite.
// Columns that repeat each other share a coefficient.
func leastSquares(columns, targets [][]float64) (combinations []combination) {
	short := triangulated(slices.Concat(columns, targets))
	units := make([]float64, len(columns)) // In these, each column has the length 1.
	for j, column := range short[:len(columns)] {
		length := floats.Norm(column, 2)
		if !core.IsFinite(length) {
			return nil
		} else if length > 1e-300 {
			units[j] = 1 / length
		}
		floats.Scale(units[j], column)
	}
	const tolerance = 1e-9 // of the largest singular value, below which one counts as 0
	var svd mat.SVD
	design := matrixOf(short[:len(columns)])
	if !svd.Factorize(design, mat.SVDThin) || svd.Rank(tolerance) == 0 {
		return nil
	}
	var axes mat.Dense
	svd.VTo(&axes)
	rank, spreads := svd.Rank(tolerance), make([]float64, len(columns))
	for j, unit := range units {
		spreads[j] = unit * floats.Norm(floats.DivTo(make([]float64, rank), axes.RawRowView(j)[:rank], svd.Values(nil)[:rank]), 2)
	}
	for _, target := range short[len(columns):] {
		var solution, fitted mat.VecDense
		svd.SolveVecTo(&solution, mat.NewVecDense(len(target), target), rank)
		fitted.MulVec(design, &solution)
		deviation := floats.Distance(fitted.RawVector().Data, target, 2) / math.Sqrt(float64(max(1, len(columns[0])-rank)))
		combinations = append(combinations, combination{
			coefficients:   floats.MulTo(make([]float64, len(units)), units, solution.RawVector().Data),
			standardErrors: floats.ScaleTo(make([]float64, len(units)), deviation, spreads),
		})
	}
	return combinations
}

// weightedLeastSquares gives each row's squared error a weight. The combination is empty if there is none.
func weightedLeastSquares(columns [][]float64, target, weights []float64) combination {
	roots := make([]float64, len(weights))
	for row, weight := range weights {
		roots[row] = math.Sqrt(weight)
	}
	var weighted [][]float64
	for _, column := range slices.Concat(columns, [][]float64{target}) {
		weighted = append(weighted, floats.MulTo(make([]float64, len(roots)), roots, column))
	}
	if combinations := leastSquares(weighted[:len(columns)], weighted[len(columns):]); combinations != nil {
		return combinations[0]
	}
	return combination{}
}

// triangulated returns the columns of R, in the QR factorisation: they have the same inner products, in no more rows than there are columns.
// gonum's matrices lie row by row, so a long table is several times faster as the LQ factorisation of its transpose.
func triangulated(columns [][]float64) (short [][]float64) {
	transposed := mat.NewDense(len(columns), len(columns[0]), slices.Concat(columns...))
	rows := min(len(columns), len(columns[0]))
	lapack64.Gelqf(transposed.RawMatrix(), make([]float64, rows), make([]float64, len(columns)), len(columns))
	for j := range columns {
		column := make([]float64, rows)
		copy(column, transposed.RawRowView(j)[:min(j+1, rows)])
		short = append(short, column)
	}
	return short
}

func matrixOf(columns [][]float64) *mat.Dense {
	m := mat.NewDense(len(columns[0]), len(columns), nil)
	for i, column := range columns {
		m.SetCol(i, column)
	}
	return m
}
