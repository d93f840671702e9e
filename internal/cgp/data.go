package cgp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/discover"
)

// The table as score.cl reads it.

// words packs a truth table, 32 rows to a word.
func (s shape) words(rows discover.Rows) []uint32 {
	columns := slices.Concat(rows.Inputs, rows.Targets, [][]float64{slices.Repeat([]float64{1}, rows.Count())})
	words := make([]uint32, len(columns)*s.columnLength())
	for c, column := range columns {
		for row, bit := range column {
			words[c*s.columnLength()+row/32] |= uint32(bit) << (row % 32)
		}
	}
	return words
}

// numbers pads the inputs with a real row, so that the padding is as finite as the rest.
func (s shape) numbers(space *discover.Space) (parts [][]float64) {
	rows, size := space.Rows, 0.0
	padding := s.columnLength() - rows.Count()
	for _, column := range rows.Inputs {
		parts = append(parts, column, slices.Repeat(column[:1], padding))
	}
	for _, target := range rows.Targets {
		size = math.Hypot(size, stat.PopStdDev(target, nil)*math.Sqrt(float64(len(target))))
	}
	var sums []float64
	for _, view := range space.Views {
		targets, weights := view.Targets(rows)
		targets = standardised(targets, weights, size)
		for _, column := range append(targets, weights) {
			parts = append(parts, column, make([]float64, padding))
		}
		sums = slices.Concat(sums, sumsOf(targets, weights[:max(1, s.screenTiles*s.tileLength())]), sumsOf(targets, weights))
	}
	return append(parts, sums)
}

// standardised centres targets, and scales them so that a sum of squares is a share of size squared. It gives the weights the mean 1.
func standardised(targets [][]float64, weights []float64, size float64) (scaled [][]float64) {
	mean := stat.Mean(weights, nil)
	floats.Scale(1/mean, weights)
	for _, target := range targets {
		centred := slices.Clone(target)
		floats.AddConst(-stat.Mean(target, weights), centred)
		floats.Scale(math.Sqrt(mean)/size, centred)
		scaled = append(scaled, centred)
	}
	return scaled
}

// sumsOf is what unexplained knows of the rows that have these weights.
func sumsOf(targets [][]float64, weights []float64) []float64 {
	sums := []float64{floats.Sum(weights), 0}
	for _, target := range targets {
		weighted := floats.MulTo(make([]float64, len(weights)), weights, target[:len(weights)])
		sum := floats.Sum(weighted)
		sums[1] += floats.Dot(weighted, target[:len(weights)]) - sum*sum/sums[0]
		sums = append(sums, sum)
	}
	return sums
}
