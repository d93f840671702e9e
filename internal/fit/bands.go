package fit

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/mathext"

	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Bands gives the 95% bands of a response's model, by the delta method. An end is NaN where there is none.
type Bands struct {
	covariance *spec.Covariance
	response   response
	quantile   float64
}

// NewBands takes the covariance of a fit's result, which must not be nil.
func NewBands(c *spec.Covariance, of symbols.Response) *Bands {
	return &Bands{c, response{Response: of}, quantileOf(c)}
}

// Confidence is where the true model lies, given the fitted one and its slopes by the values.
// The band of a count is symmetric in its logarithm, as in a generalised linear model, and so stays above 0.
func (b *Bands) Confidence(model float64, slopes []float64) (low, high float64) {
	half := b.quantile * deviationOf(b.covariance, slopes)
	if b.response.isCount() && model > half {
		return model * math.Exp(-half/model), model * math.Exp(half/model)
	}
	if b.response.isCount() {
		return 0 * half, model + half
	}
	return model - half, model + half
}

// Prediction is where a new observation will lie. Its sigma and its weight are 1 if the response has none.
func (b *Bands) Prediction(model, sigma, weight float64, slopes []float64) (low, high float64) {
	ofModel := deviationOf(b.covariance, slopes)
	switch {
	case !(sigma > 0 && weight > 0 && ofModel >= 0):
		return math.NaN(), math.NaN()
	case b.response.isCount():
		return countsAround(model*weight, ofModel*weight, weight)
	case b.response.Sigma == nil:
		sigma = b.covariance.Deviation
	}
	half := b.quantile * math.Hypot(ofModel, sigma/math.Sqrt(weight))
	return model - half, model + half
}

// countsAround gives the middle 95% of a count whose mean is itself uncertain, which makes it negative binomial.
// A response with a weight is the mean of so many counts.
func countsAround(mean, deviation, weight float64) (low, high float64) {
	if !(mean >= 0 && mean+deviation < 1e15) {
		return math.NaN(), math.NaN()
	}
	shape, spread := mean*mean/(deviation*deviation), math.Sqrt(mean+deviation*deviation)
	atMost := func(count float64) float64 {
		switch {
		case mean == 0:
			return 1
		case mean > 1e6:
			return math.Erfc((mean-count-0.5)/spread/math.Sqrt2) / 2
		case shape > 1e4*mean:
			return mathext.GammaIncRegComp(count+1, mean)
		default:
			return mathext.RegIncBeta(shape, count+1, shape/(shape+mean))
		}
	}
	quantile := func(share float64) float64 {
		least := math.Floor(max(0, mean-7*spread)) // By Chebyshev's inequality, it is within seven deviations.
		return (least + float64(sort.Search(int(14*spread)+2, func(i int) bool { return atMost(least+float64(i)) >= share }))) / weight
	}
	return quantile((1 - confidence) / 2), quantile((1 + confidence) / 2)
}
