package formula

import (
	_ "embed"
	"math"
	"math/cmplx"
)

// voigt is the convolution of a normal density with a Cauchy density, or NaN for a negative width.
//
// Far from the centre, counted in sigmas, it is the Cauchy density with two more terms of a series
// in sigma. That covers sigma = 0, near which the Faddeeva function's slopes would cancel.
func (s *Scope) voigt(x, sigma, gamma *node) *node {
	v := map[string]*node{"x": x, "sigma": sigma, "gamma": gamma, "pi": s.number(math.Pi)}
	v["r"] = s.expand("hypot(x, gamma)", v)
	v["sine"], v["t"] = s.expand("1 if gamma == 1/0 else gamma/r", v), s.expand("(sigma/r)^2", v)
	v["far"] = s.expand("sine*(1 + t*(3 - 4*sine^2 + t*(15 - 60*sine^2 + 48*sine^4)))/(pi*r)", v)
	v["scale"] = s.expand("sqrt(0.5)/sigma", v)
	v["w"] = s.apply(faddeeva, s.expand("x*scale", v), s.expand("gamma*scale", v))
	return s.expand("0/0 if sigma < 0 or gamma < 0 or x != x else far if r > 1000*sigma else w*scale/sqrt(pi) if sigma else 1/r", v)
}

//go:embed voigt.cl
var faddeevaSource string

// faddeeva is the real part of the Faddeeva function w(a + bi), for b ≥ 0.
//
// It is the trapezoid rule on w's integral, with a term for the pole (Al Azah and Chandler-Wilde, 2021).
// The nodes are shifted so that a lies midway between two. Then no terms cancel, and the
// result is accurate even where it is tiny beside the imaginary part.
var faddeeva = &op{arity: 2, c: "faddeeva_$T($a, $b)", cost: 500, source: faddeevaSource,
	eval: func(a, b float64) float64 {
		var sum float64
		for t, weight := range gaussianNodes(a) {
			sum += weight / ((a-t)*(a-t) + b*b)
		}
		return nodeSpacing/math.Pi*b*sum + real(poleTerm(a, b))
	},
	slopes: func(a, b, _ float64) (float64, float64) {
		var sum complex128
		for t, weight := range gaussianNodes(a) {
			d := a - t
			square := d*d + b*b
			scale := weight / (square * square)
			sum += complex(scale*(d*d-b*b), -2*scale*d*b) // weight/(z - t)²
		}
		share := 1 / (1 + math.Exp(-2*math.Pi/nodeSpacing*b))
		slope := -1i*nodeSpacing/math.Pi*sum + poleTerm(a, b)*complex(-2*a, 2*math.Pi/nodeSpacing*share-2*b)
		return real(slope), -imag(slope)
	}}

const (
	nodeSpacing = 0.5
	nodesASide  = 13
)

// gaussianNodes yields each node t with exp(-t²). They lie evenly on both sides of a.
func gaussianNodes(a float64) func(yield func(t, weight float64) bool) {
	return func(yield func(t, weight float64) bool) {
		const h = nodeSpacing
		middle := a - h*(math.Floor(a/h)+0.5)
		peak, tilt, decay := math.Exp(-middle*middle), math.Exp(-2*h*middle), math.Exp(-h*h)
		left, right, ratio := peak, peak, decay
		more := yield(middle, peak)
		for k := 1.0; more && k <= nodesASide; k++ {
			left, right, ratio = left*ratio/tilt, right*ratio*tilt, ratio*decay*decay
			more = yield(middle-k*h, left) && yield(middle+k*h, right)
		}
	}
}

func poleTerm(a, b float64) complex128 {
	if b >= math.Pi/nodeSpacing {
		return 0
	}
	return cmplx.Rect(2*math.Exp(b*b-a*a)/(1+math.Exp(2*math.Pi/nodeSpacing*b)), -2*a*b)
}
