package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// descend moves x downhill within so many evaluations of f, which also gives its slopes, and returns the least value.
// It is BFGS with a weak Wolfe search, which copes with the near kinks that sure limits make (Lewis and Overton, 2013).
// Both x and f should vary by about 1. Unlike the methods of package local, it needs no problem and has no bounds.
func descend(x []float64, evaluations int, f func(x, slopes []float64) float64) float64 {
	n := len(x)
	vector := func() []float64 { return make([]float64, n) }
	slopes, direction, trial, trialSlopes := vector(), vector(), vector(), vector()
	inverse := make([][]float64, n) // of the Hessian
	for i := range inverse {
		inverse[i] = vector()
		inverse[i][i] = 0.3
	}
	value, longest := f(x, slopes), 0.5
	for evaluations > 0 && n > 0 {
		for i, row := range inverse {
			direction[i] = -floats.Dot(row, slopes)
		}
		fall := floats.Dot(direction, slopes)
		if !(fall < -1e-4) || math.IsInf(value+fall, 0) {
			break
		}
		from, fromValue, fromSlopes := slices.Clone(x), value, slices.Clone(slopes)
		size := floats.Norm(direction, math.Inf(1))
		short, long, step := 0.0, math.Inf(1), min(1, longest/size)
		for ; evaluations > 0; evaluations-- {
			v := f(floats.AddScaledTo(trial, from, step, direction), trialSlopes)
			if !(v < value && v <= fromValue+1e-4*step*fall) {
				long = step
				part := 0.5
				if short == 0 && v < math.Inf(1) { // The bottom of a parabola is a better guess.
					part = min(max(-fall*step/(2*(v-fromValue-fall*step)), 0.05), 0.5)
				}
				step = short + part*(long-short)
				continue
			}
			value, short = v, step
			copy(x, trial)
			copy(slopes, trialSlopes)
			if floats.Dot(direction, slopes) > 0.9*fall || step*size > 1 {
				evaluations--
				break
			}
			step = min(3*step, (short+long)/2)
		}
		longest = min(max(8*short*size, longest/4), 1)
		updateInverse(inverse, floats.SubTo(from, x, from), floats.SubTo(fromSlopes, slopes, fromSlopes))
	}
	return value
}

// updateInverse is the BFGS update for a step and the change of the slopes over it.
func updateInverse(inverse [][]float64, step, change []float64) {
	curvature := floats.Dot(step, change)
	if !(curvature > 0) {
		return
	}
	image := make([]float64, len(step))
	for i, row := range inverse {
		image[i] = floats.Dot(row, change)
	}
	stretch := 1 + floats.Dot(change, image)/curvature
	for i, row := range inverse {
		floats.AddScaled(row, (stretch*step[i]-image[i])/curvature, step)
		floats.AddScaled(row, -step[i]/curvature, image)
	}
}
