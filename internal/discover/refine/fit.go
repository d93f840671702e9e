package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// squares is a graph's sum of squared residuals, or infinity. It leaves the graph on the tape.
func (r *Refiner) squares(g genome.Graph) float64 {
	floats.SubTo(r.residuals, r.target, r.run(g))
	if sum := floats.Dot(r.residuals, r.residuals); core.IsFinite(sum) {
		return sum
	}
	return math.Inf(1)
}

// normalEquations are those of a graph's constants, each in a unit that gives its slopes the length 1.
type normalEquations struct {
	matrix   *mat.SymDense
	gradient *mat.VecDense
	units    []float64
}

// linearise needs the graph on the tape, with at least one constant. It fails if a slope is not finite.
func (r *Refiner) linearise(g genome.Graph) (e normalEquations, ok bool) {
	r.differentiate(g, nil)
	n, slopes := len(g.Constants), r.slopes[g.Inputs:g.Terminals()]
	e = normalEquations{mat.NewSymDense(n, nil), mat.NewVecDense(n, nil), make([]float64, n)}
	for i, slope := range slopes {
		length := math.Sqrt(floats.Dot(slope, slope))
		if !core.IsFinite(length) {
			return e, false
		} else if length > 1e-150 {
			e.units[i] = 1 / length
		}
		e.gradient.SetVec(i, e.units[i]*floats.Dot(slope, r.residuals))
		for k := range i + 1 {
			e.matrix.SetSym(k, i, e.units[i]*floats.Dot(slope, slopes[k])*e.units[k])
		}
	}
	r.work += float64(n*n*r.rows()/4 + 5000)
	return e, true
}

// damped factorises the matrix with something added to its diagonal, or returns nil.
func (e normalEquations) damped(damping float64) *mat.Cholesky {
	n := len(e.units)
	m := mat.NewSymDense(n, nil)
	m.CopySym(e.matrix)
	for i := range n {
		m.SetSym(i, i, m.At(i, i)+damping)
	}
	var factors mat.Cholesky
	if !factors.Factorize(m) {
		return nil
	}
	return &factors
}

// moved returns the graph with its constants changed by a multiple of a step.
func (e normalEquations) moved(g genome.Graph, multiple float64, step mat.Vector) genome.Graph {
	g.Constants = slices.Clone(g.Constants)
	for i, unit := range e.units {
		g.Constants[i] += multiple * unit * step.AtVec(i)
	}
	return g
}

const leastDamping = 1e-13

// fit is Levenberg and Marquardt's method. It goes on while steps gain much, since an exact law needs every digit and any other few.
func (r *Refiner) fit(g genome.Graph) (_ genome.Graph, squares float64) {
	const mostSteps, leastGain = 30, 0.005
	squares, damping, slow := r.squares(g), 1e-5, 0
	for steps := 0; steps < mostSteps && slow < 2 && len(g.Constants) > 0 && core.IsFinite(squares) && squares > r.exact*1e-12; {
		e, ok := r.linearise(g)
		for before := squares; ok && squares == before && steps < mostSteps; steps++ {
			var step mat.VecDense
			if factors := e.damped(damping); factors != nil {
				_ = factors.SolveVecTo(&step, e.gradient) // A poor condition only gives a step that fails.
				if mat.Dot(&step, e.gradient) < 1e-6*squares {
					return g, squares
				}
				trial := e.moved(g, 1, &step)
				if after := r.squares(trial); after < squares {
					if after > (1-leastGain)*squares {
						slow++
					}
					g, squares, damping = trial, after, max(leastDamping, damping/100)
					continue
				}
			}
			damping = max(1e-7, 20*damping)
		}
		if !ok {
			break
		}
	}
	return g, squares
}
