package surrogate

import (
	"math"
	"slices"
)

// warp is a rising function of an output that makes it easier to model (Snelson, Rasmussen and Ghahramani, 2004).
// It is linear within about a unit of its origin. Beyond that it is logarithmic, unless it is straight.
type warp struct {
	origin, unit float64
	straight     bool
}

func (w warp) of(y float64) float64 {
	x := (y - w.origin) / w.unit
	if w.straight {
		return x
	}
	return math.Copysign(math.Log1p(math.Abs(x)), x)
}

func (w warp) logSlope(y float64) float64 {
	if w.straight {
		return -math.Log(w.unit)
	}
	return -math.Log(w.unit + math.Abs(y-w.origin))
}

// warpsFor lists the warps that may suit some outputs. There are none if those are all the same.
func warpsFor(outputs []float64, noisy bool) []warp {
	sorted := slices.Compact(slices.Sorted(slices.Values(outputs)))
	if len(sorted) < 2 {
		return nil
	}
	low, middle, high := sorted[0], sorted[len(sorted)/2], sorted[len(sorted)-1]
	warps := []warp{{low, high - low, true}}
	for _, part := range []float64{16, 4, 1, 0.25, 0.06} {
		if part >= 1 || !noisy {
			warps = append(warps, warp{origin: low, unit: max(part*(middle-low), 1e-100)})
		}
	}
	return append(warps, warp{origin: high, unit: high - low}, warp{origin: high, unit: (high - low) / 4})
}
