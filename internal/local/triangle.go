package local

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// tileRows is how many rows are gathered before they are folded into a triangle.
const tileRows = 128

// triangle is R of a QR decomposition, to which rows can be added. A last
// column, the right-hand side, is reflected along with the others.
type triangle struct {
	upper    *mat.Dense
	squares  float64   // of the right-hand side
	steep    []bool    // for a column that had a number that is not finite
	jacobian *jacobian // the rows themselves, if they are kept

	tile         []float64 // the rows that wait, column by column
	height, rows int       // of the tile, and those of them that wait
}

func newTriangle(columns, rows int) *triangle {
	height := min(rows, tileRows)
	return &triangle{upper: mat.NewDense(columns, columns+1, nil), steep: make([]bool, columns), tile: make([]float64, height*(columns+1)), height: height}
}

// add adds a row, which counts after the next fold.
func (t *triangle) add(row []float64) {
	for k, x := range row {
		t.tile[k*t.height+t.rows] = x
	}
	t.rows++
	if t.rows == t.height {
		t.fold()
	}
}

// fold takes in the rows that wait, by one of Householder's reflections for each column.
func (t *triangle) fold() {
	column := func(k int) []float64 { return t.tile[k*t.height:][:t.rows] }
	for k := range t.steep {
		upper, normal := t.upper.RawRowView(k), column(k)
		below := floats.Norm(normal, 2)
		if below == 0 {
			continue
		}
		diagonal := -math.Copysign(math.Hypot(upper[k], below), upper[k])
		first := upper[k] - diagonal
		for i := range normal {
			normal[i] /= first
		}
		upper[k] = diagonal
		for j := k + 1; j < len(upper); j++ {
			part := first / diagonal * (upper[j] + floats.Dot(normal, column(j)))
			if part != 0 {
				upper[j] += part
				floats.AddScaled(column(j), part, normal)
			}
		}
	}
	t.rows = 0
}

// merge adds the rows that another triangle stands for.
func (t *triangle) merge(other *triangle) {
	for k, steep := range other.steep {
		t.add(other.upper.RawRowView(k))
		t.steep[k] = t.steep[k] || steep
	}
	t.fold()
	t.squares += other.squares
}
