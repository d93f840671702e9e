package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// lossOf is a graph's loss over the rows, or infinity. It leaves the graph on the tape.
func (r *Refiner) lossOf(g genome.Graph) float64 {
	floats.SubTo(r.residuals, r.target, r.run(g))
	loss := floats.Dot(r.residuals, r.residuals)
	switch {
	case !core.IsFinite(loss):
		return math.Inf(1)
	case r.absolute:
		return floats.Norm(r.residuals, 1)
	}
	return loss
}

// reweigh scales each row's residual and slopes, so that least squares steps towards the least absolute residuals.
func (r *Refiner) reweigh(residuals []float64, slopes [][]float64) {
	least := 1e-9*floats.Norm(residuals, 1)/float64(r.rows()) + 1e-300
	for row, residual := range residuals {
		weight := 1 / math.Sqrt(max(math.Abs(residual), least))
		residuals[row] *= weight
		for _, slope := range slopes {
			slope[row] *= weight
		}
	}
}

// normalEquations are those of a graph's constants, each in a unit that gives its slopes the length 1.
type normalEquations struct {
	matrix   *mat.SymDense
	gradient *mat.VecDense
	units    []float64
}

// linearise needs the model on the tape. It fails if there is no constant, or a slope is not finite.
func (r *Refiner) linearise(m model) (e normalEquations, ok bool) {
	n, slopes := len(m.Constants), r.slopes[m.Inputs:m.Terminals()]
	if n == 0 {
		return e, false
	}
	r.differentiate(m.Graph, nil)
	if r.absolute {
		r.reweigh(r.residuals, slopes)
	}
	e = normalEquations{mat.NewSymDense(n, nil), mat.NewVecDense(n, nil), make([]float64, n)}
	for i, slope := range slopes {
		length := math.Sqrt(floats.Dot(slope, slope))
		if !core.IsFinite(length) {
			return e, false
		} else if length > 1e-150 && !m.holds(i) {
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
func (r *Refiner) fit(m model) model {
	steps, slowSteps, damping := 30, 2, 1e-5
	if r.absolute { // Reweighing is slow to converge.
		steps, slowSteps = 200, 100
	}
	m.loss = r.lossOf(m.Graph)
	for steps > 0 && slowSteps > 0 && core.IsFinite(m.loss) && m.loss > 1e-12*r.exact {
		e, ok := r.linearise(m)
		for before := m.loss; m.loss == before; steps-- {
			if !ok || steps == 0 {
				return m
			}
			trial, isNegligible := r.step(m, e, damping)
			switch {
			case isNegligible:
				return m
			case trial.loss >= m.loss:
				damping = max(1e-7, 20*damping)
			default:
				if trial.loss > 0.995*m.loss {
					slowSteps--
				}
				m, damping = trial, max(leastDamping, damping/100)
			}
		}
	}
	return m
}

// step tries one. It is negligible if not even the gain that it predicts is worth having.
func (r *Refiner) step(m model, e normalEquations, damping float64) (trial model, isNegligible bool) {
	factors := e.damped(damping)
	if factors == nil {
		return m, false
	}
	var step mat.VecDense
	_ = factors.SolveVecTo(&step, e.gradient) // A poor condition only gives a step that fails.
	if mat.Dot(&step, e.gradient) < 1e-7*m.loss {
		return m, true
	}
	m.Graph = e.moved(m.Graph, 1, &step)
	m.loss = r.lossOf(m.Graph)
	return m, false
}
