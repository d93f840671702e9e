package core

import "math"

// RSquared is 1 less the share of the variance that a model leaves. It is 1 only if that is 0, though the difference might round to 1.
func RSquared(unexplained float64) float64 {
	if unexplained > 0 {
		return min(1-unexplained, math.Nextafter(1, 0))
	}
	return 1 - unexplained
}
