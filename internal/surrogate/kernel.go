package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// jitter is the part of each variance that is added to it, against rounding.
	jitter = 1e-13
	// constantVariance is that of a model's constant term.
	constantVariance = 10
	// mostRotated is the most coordinates for which a metric may lie askew to the axes.
	mostRotated = 20
)

// The parameters of a kernel that every problem has. Variances are relative to that of the radial term.
const (
	sharpness    = iota // the inverse square of the radial term's length
	linearTerms         // the variance of the slopes
	squareTerms         // of all the terms of a quadratic
	bowlTerm            // of the squared distance from the centre
	noiseTerm           // of an answer about the model
	commonParams        // the number of these parameters
)

// kernel is the covariance of a Gaussian process (Rasmussen and Williams, 2006): a rational quadratic term, plus a
// polynomial of degree 2 with random coefficients. Both see a point through a metric, and in units of the extent of the data, so a
// kernel stays apt while its trust region moves and shrinks. It lasts from fit to fit, and each tunes it a little.
type kernel struct {
	ordered int

	// logs has the logarithms of the common parameters, of each ordered coordinate's scale, and of each label's squared distance.
	logs     []float64
	params   []float64  // the exponentials of logs
	rotation *mat.Dense // follows the scales, or is nil

	tuner
}

func newKernel(s *space, noisy bool) *kernel {
	k := &kernel{ordered: s.ordered, logs: make([]float64, commonParams+s.ordered+s.labels())}
	k.noisy = noisy
	if 1 < s.ordered && s.ordered <= mostRotated {
		k.rotation = mat.NewDense(s.ordered, s.ordered, nil)
		for i := range s.ordered {
			k.rotation.Set(i, i, 1)
		}
	}
	return k.with(k.usual())
}

// usual are the logarithms of the common parameters before any data.
func (k *kernel) usual() [commonParams]float64 {
	if k.noisy {
		return [commonParams]float64{noiseTerm: -2}
	}
	return [commonParams]float64{noiseTerm: -10}
}

// with returns a kernel with the same metric, and other common parameters.
func (k kernel) with(common [commonParams]float64) *kernel {
	k.logs = slices.Concat(common[:], k.logs[commonParams:])
	k.exponentiate()
	return &k
}

func (k *kernel) exponentiate() {
	k.params = make([]float64, len(k.logs))
	for i, x := range k.logs {
		k.params[i] = math.Exp(x)
	}
}

func (k *kernel) scales() []float64 { return k.params[commonParams:][:k.ordered] }

// place puts into z where a point lies from a centre, in the metric and in some unit. It returns the squared length.
func (k *kernel) place(z, point, centre []float64, unit float64) float64 {
	var buffer [mostRotated]float64
	scaled := z
	if k.rotation != nil {
		scaled = buffer[:k.ordered]
	}
	for i, scale := range k.scales() {
		scaled[i] = (point[i] - centre[i]) * scale / unit
	}
	if k.rotation != nil {
		for i := range z {
			z[i] = floats.Dot(k.rotation.RawRowView(i), scaled)
		}
	}
	return floats.Dot(z, z)
}

// unrotate turns slopes by the coordinates of a place into slopes by those before the rotation.
func (k *kernel) unrotate(slopes []float64) []float64 {
	if k.rotation == nil {
		return slopes
	}
	before := make([]float64, len(slopes))
	for i, slope := range slopes {
		floats.AddScaled(before, slope, k.rotation.RawRowView(i))
	}
	return before
}

// widths says how far the metric's unit ball reaches along each coordinate.
func (k *kernel) widths() []float64 {
	widths := make([]float64, k.ordered)
	var inverse mat.Dense
	rotated := k.rotation != nil && inverse.Inverse(k.rotation) == nil
	for i, scale := range k.scales() {
		widths[i] = 1 / scale
		if rotated {
			widths[i] *= floats.Norm(inverse.RawRowView(i), 2)
		}
	}
	return widths
}

// place is a point as a kernel sees it.
type place struct {
	z      []float64
	square float64 // of the length of z
	labels []float64
}

// pair is the covariance of two places, with what its derivatives are made of.
type pair struct {
	covariance float64
	product    float64 // of the two z
	decay      float64 // the derivative of the radial term by the squared distance
}

func (k *kernel) between(a, b *place) pair {
	p, product := k.params, floats.Dot(a.z, b.z)
	square := p[sharpness] * max(0, a.square+b.square-2*product)
	for i, label := range a.labels {
		if label != b.labels[i] {
			square += p[commonParams+k.ordered+i]
		}
	}
	polynomial := constantVariance + product*(p[linearTerms]+product*p[squareTerms]) + p[bowlTerm]*a.square*b.square
	q := 1 / (1 + square/4)
	return pair{q*q + polynomial, product, -q * q * q / 2}
}

// slopes returns the derivative of a pair's covariance by the z of its first place, as multiples of that z and of the other.
func (k *kernel) slopes(c pair, other *place) (ofOwn, ofOther float64) {
	p := k.params
	radial := 2 * c.decay * p[sharpness]
	return radial + 2*p[bowlTerm]*other.square, p[linearTerms] + 2*p[squareTerms]*c.product - radial
}
