package surrogate

import (
	"math"
	"math/rand/v2"
)

// basin is one local search. It takes short steps, which are the model's own choice, and long ones, which have a least
// length. A model that is wrong tends to creep, and to mistake ripples for the bottom; long steps get past both.
type basin struct {
	centre   *site   // the best site of the search
	prices   prices  // of the equalities there
	markup   float64 // the multiple of its usual worth at which a gap is priced
	restored *site   // the last centre from which a step went straight back to them
	isLast   bool    // it polishes the best point at the end of the budget

	reach  float64 // of its trust region, in units of the distance to the centre's neighbours
	stride float64 // the least that a long step moves each coordinate, on average

	shortGain, longGain float64 // running means of what each kind of step has gained

	mark   *site // the centre at its last gain that counted
	stalls int   // its trials since then
}

func newBasin(centre *site) *basin {
	centre.visits++
	return &basin{centre: centre, mark: centre, markup: 3, reach: 1, stride: 0.1}
}

// gain is by how much a site is better than the centre: in violation, or else in cost.
func (b *basin) gain(s *site) float64 {
	switch f, than := b.prices.merit(s), b.prices.merit(b.centre); {
	case !f.Better(than):
		return 0
	case f.Violation < than.Violation:
		return than.Violation - f.Violation
	default:
		return than.Cost - f.Cost
	}
}

// adapt learns from what one of its steps has gained. Lengths shrink the more slowly, the more coordinates there are.
func (b *basin) adapt(gain float64, isLong bool, coordinates int) {
	growth := 1.5
	if gain == 0 {
		growth = math.Pow(0.5, 1/float64(2+min(coordinates, 20)))
	}
	b.reach = min(max(b.reach*growth, 0.4), 2)
	if isLong {
		b.stride = min(b.stride*min(growth, 1.3), 0.2)
		b.longGain += (gain - b.longGain) * 0.3
	} else {
		b.shortGain += (gain - b.shortGain) * 0.3
	}
}

// takesLongStep favours the kind of step that has lately gained more.
func (b *basin) takesLongStep(random *rand.Rand) bool {
	share := 1.0
	if b.shortGain > 0 {
		share = b.longGain / (b.shortGain + b.longGain)
	}
	return !b.isLast && random.Float64() < min(max(share, 0.15), 0.6)
}

// progresses reports whether the centre has gained more than a margin on the mark, or a hundredth of its violation.
func (b *basin) progresses(margin float64) bool {
	f, mark := b.prices.merit(b.centre), b.prices.merit(b.mark)
	return f.GainsBy(margin, mark) && (f.Violation == 0 || f.Violation < 0.99*mark.Violation)
}
