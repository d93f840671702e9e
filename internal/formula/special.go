package formula

import (
	_ "embed"
	"math"
)

//go:embed bessel.cl
var besselSource string

// logGamma is the logarithm of the size of the gamma function. math.Lgamma is wrong for subnormal numbers, as math.Log is.
func logGamma(x float64) float64 {
	if math.Abs(x) < 0x1p-1022 {
		return -log(math.Abs(x))
	}
	y, _ := math.Lgamma(x)
	return y
}

func sinc(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Sin(math.Pi*x) / (math.Pi * x)
}

func sincSlope(x, y float64) float64 {
	angle := math.Pi * x
	if q := angle * angle; q < 1e-2 { // The difference below would cancel.
		return -math.Pi * angle / 3 * (1 - q/10*(1-q/28*(1-q/54)))
	}
	return (math.Cos(angle) - y) / x
}

// As in SciPy, j0 and j1 are NaN at infinity, where Go's are 0.
func j0(x float64) float64 { return pick(math.IsInf(x, 0), math.NaN(), math.J0(x)) }

// math.J1 loses the sign of a tiny negative number.
func j1(x float64) float64 {
	return pick(math.IsInf(x, 0), math.NaN(), math.Copysign(1, x)*math.J1(math.Abs(x)))
}
