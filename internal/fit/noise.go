package fit

import "math"

// LeavesOnlyNoise reports whether the models at some values explain most of each response, and the rest shows no
// feature: no row stands out, and neighbouring rows do not err alike. A minimum that is much better than
// such a one has nothing to explain, whereas a fit that has missed a peak or a frequency leaves it in its residuals.
func (f *Fit) LeavesOnlyNoise(values []float64) bool {
	const mostLeft, negligible = 0.2, 1e-8 // parts of a response's variance
	// These are of residuals in units of their standard deviations, up to a common factor.
	type pattern struct{ last, neighbours, largest float64 }
	patterns := make([]pattern, len(f.responses))
	for o := range f.observations(values) {
		p, residual := &patterns[o.response], f.responses[o.response].standardise(o)
		*p = pattern{residual, p.neighbours + p.last*residual, max(p.largest, residual*residual)}
	}
	each, _ := f.scatterAt(values)
	for i, s := range each {
		// Normal noise fails each of these about once in some hundreds of fits.
		n := float64(s.count)
		isUncorrelated := patterns[i].neighbours <= 3/math.Sqrt(n)*s.pearson
		isEven := patterns[i].largest <= (2*math.Log(n)+8)*s.pearson/n
		isNoise := s.residuals <= mostLeft*s.about && isUncorrelated && isEven
		if !isNoise && !(s.residuals <= negligible*s.about) {
			return false
		}
	}
	return true
}
