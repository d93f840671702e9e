// Package refine improves a regression's model where evolution is slow to: it fits the
// constants, adds those that are missing, and removes whatever the data does not support.
//
// Each edit is first judged by a linear estimate of what it does to the error, so only a few are fitted.
package refine

import (
	"math"
	"strconv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/algebra"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// Refiner refines graphs with one output, by least squares. It serves one goroutine at a time.
type Refiner struct {
	tape
	names             []string
	target, residuals []float64
	exact             float64 // the sum of squares below which an error is rounding
}

// New takes some rows, and the mean squared error below which a model is exact.
func New(inputs [][]float64, target []float64, exact float64) *Refiner {
	r := &Refiner{tape: tape{inputs: inputs}, target: target, exact: exact * float64(len(target))}
	for i := range inputs {
		r.names = append(r.names, strconv.Itoa(i))
	}
	r.residuals = r.column()
	return r
}

// Work is all that the refiner has done, in rough nanoseconds. It is counted, not timed.
func (r *Refiner) Work() float64 { return r.work }

// model is a graph in its normal form, with fitted constants.
type model struct {
	genome.Graph
	squares float64
}

// length is a model's description length, as in Schwarz's criterion, with each operation counted like a constant.
func (r *Refiner) length(m model) float64 {
	n := float64(r.rows())
	return n*math.Log(max(m.squares, r.exact)) + math.Log(n)*float64(len(m.Nodes)+len(m.Constants))
}

func (r *Refiner) normal(g genome.Graph) genome.Graph {
	a := algebra.New()
	r.work += float64(4000 * len(g.Nodes))
	return a.Graph(r.names, a.Normal(a.Outputs(g, r.names)[0]))
}

func (r *Refiner) fitted(g genome.Graph) (m model) {
	m.Graph, m.squares = r.fit(g)
	return m
}

// Pruned fits a graph's constants, and removes all that does not shorten its description. It fails if the graph is not finite.
func (r *Refiner) Pruned(g genome.Graph) (_ genome.Graph, ok bool) {
	m := r.prune(r.fitted(r.normal(g)))
	return m.Graph, core.IsFinite(m.squares)
}

// Stage is a refined graph, and its mean squared error.
type Stage struct {
	Graph genome.Graph
	Error float64
}

// Refined returns the graph pruned, and then with each of a few terms that it gains much by.
func (r *Refiner) Refined(g genome.Graph) (stages []Stage) {
	const mostStages = 5
	m := r.prune(r.fitted(r.normal(g)))
	for grew := core.IsFinite(m.squares); grew; {
		stages = append(stages, Stage{m.Graph, m.squares / float64(r.rows())})
		if len(stages) == mostStages || m.squares <= r.exact {
			break
		}
		m, grew = r.grow(m)
	}
	return stages
}

// Terms returns a graph with up to so many outputs, of which that of g is a constant plus a weighted sum.
func (r *Refiner) Terms(g genome.Graph, most int) genome.Graph {
	a := algebra.New()
	return a.Graph(r.names, a.Terms(a.Outputs(g, r.names)[0], most)...)
}
