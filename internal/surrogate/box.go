package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// box is a part of the space, round the point of a site.
type box struct {
	centre       *site
	lower, upper []float64 // of the ordered coordinates
	holdsLabels  bool      // every point in it has the centre's text choices
}

// whole is the box of all points.
func (s *space) whole(centre *site) box {
	return box{centre: centre, lower: make([]float64, s.ordered), upper: slices.Repeat([]float64{1}, s.ordered)}
}

func (b box) contains(point []float64) bool {
	for i, lower := range b.lower {
		if point[i] < lower || point[i] > b.upper[i] {
			return false
		}
	}
	return true
}

// size is the length of its longest side.
func (b box) size() float64 { return floats.Distance(b.lower, b.upper, math.Inf(1)) }
