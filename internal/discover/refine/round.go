package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// Rounded fits a graph's constants. It then gives each the fewest digits that the rows cannot tell from the best, and none if it can be 0.
func (r *Refiner) Rounded(g genome.Graph) genome.Graph {
	const chiSquare, leastShare = 4, 0.001
	m := r.fit(r.normal(g))
	if !core.IsFinite(m.loss) {
		return g
	}
	allowed := m.loss*(1+max(leastShare, chiSquare/float64(max(r.rows(), 100)))) + 1e-4*r.exact
	setting := r.settings(m)
	for _, digits := range []int{0, 1, 2, 3, 4, 5, 6, 9, 12} {
		for i := range m.Constants {
			to := 0.0
			if digits > 0 {
				to = core.ToDigits(m.Constants[i], digits)
			}
			if e := setting(i, to); !m.held[i] && e.change <= 4*(allowed-m.loss) {
				trial := model{Graph: e.apply(), held: slices.Clone(m.held)}
				trial.held[i] = true
				if trial = r.fit(trial); trial.loss <= allowed {
					m, setting = trial, r.settings(trial)
				}
			}
		}
	}
	return m.Graph
}

// settings returns what makes the edit that sets a constant, and moves the others to make up for it. The estimate is Wald's.
func (r *Refiner) settings(m model) func(constant int, to float64) edit {
	var factors *mat.Cholesky
	r.lossOf(m.Graph)
	e, ok := r.linearise(m)
	if ok {
		factors = e.damped(leastDamping)
	}
	if factors == nil {
		return func(int, float64) edit { return edit{change: math.Inf(1)} }
	}
	var inverse mat.SymDense
	_ = factors.InverseTo(&inverse) // A poor condition means a redundant constant, which costs nothing to set.
	covariance := mat.DenseCopyOf(&inverse)
	return func(i int, to float64) edit {
		distance := 0.0
		if e.units[i] > 0 {
			distance = (to - m.Constants[i]) / e.units[i]
		}
		return edit{distance * distance / covariance.At(i, i), func() genome.Graph {
			g := e.moved(m.Graph, distance/covariance.At(i, i), covariance.ColView(i))
			g.Constants[i] = to
			return g
		}}
	}
}
