package local

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// mostPairs is the most steps that L-BFGS remembers. With as many as the
// variables, it learns a narrow valley about as fast as BFGS does.
const mostPairs = 40

// Memory is what limited-memory BFGS knows of a cost's curvature: its last steps, the oldest first.
type Memory []pair

// pair is a step, and the change of the slopes along it.
type pair struct {
	move, change []float64
	curvature    float64 // their dot product
}

// Add remembers a step along which the slope has risen, and keeps the last few: at most 40.
func (m *Memory) Add(move, change []float64, most int) {
	if len(*m) == min(most, mostPairs) {
		*m = slices.Delete(*m, 0, 1)
	}
	*m = append(*m, pair{move, change, floats.Dot(move, change)})
}

// Solve multiplies x by the inverse of the curvature, by the two-loop recursion (Nocedal and
// Wright, 2006, algorithm 7.4). guess multiplies it by the inverse that is assumed before any step.
func (m Memory) Solve(x []float64, guess func(x []float64)) {
	var shares [mostPairs]float64
	for i, p := range slices.Backward(m) {
		shares[i] = floats.Dot(p.move, x) / p.curvature
		floats.AddScaled(x, -shares[i], p.change)
	}
	guess(x)
	for i, p := range m {
		floats.AddScaled(x, shares[i]-floats.Dot(p.change, x)/p.curvature, p.move)
	}
}
