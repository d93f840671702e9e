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

// Refiner refines graphs with one output. It serves one goroutine at a time.
type Refiner struct {
	tape
	names             []string
	target, residuals []float64
	absolute          bool
	exact             float64 // the loss below which an error is rounding
}

// Loss is what a refiner minimises.
type Loss struct {
	Absolute bool    // it adds up the sizes of the residuals, and not their squares; then only Rounded may be used
	Exact    float64 // the mean loss below which a model is exact
}

// New takes some rows.
func New(inputs [][]float64, target []float64, loss Loss) *Refiner {
	r := &Refiner{tape: tape{inputs: inputs}, target: target, absolute: loss.Absolute, exact: loss.Exact * float64(len(target))}
	for i := range inputs {
		r.names = append(r.names, strconv.Itoa(i))
	}
	r.residuals = r.column()
	return r
}

// Work is all that the refiner has done, in rough nanoseconds. It is counted, not timed.
func (r *Refiner) Work() float64 { return r.work }

// model is a graph, and the loss that it was fitted to.
type model struct {
	genome.Graph
	loss float64
	held []bool // for each constant, whether a fit leaves it alone; or nil
}

func (m model) holds(constant int) bool { return m.held != nil && m.held[constant] }

// size counts the operations, and the constants that are fitted.
func (m model) size() int {
	size := len(m.Nodes)
	for i := range m.Constants {
		if !m.holds(i) {
			size++
		}
	}
	return size
}

// length is a model's description length, as in Schwarz's criterion, with each operation counted like a constant.
func (r *Refiner) length(m model) float64 {
	n := float64(r.rows())
	return n*math.Log(max(m.loss, r.exact)) + math.Log(n)*float64(m.size())
}

// normal is a graph in its normal form, not yet fitted. A constant of 1 or -1 counts as part of that form.
func (r *Refiner) normal(g genome.Graph) (m model) {
	a := algebra.New()
	r.work += float64(4000 * len(g.Nodes))
	m.Graph = a.Graph(r.names, a.Normal(a.Outputs(g, r.names)[0]))
	for _, x := range m.Constants {
		m.held = append(m.held, math.Abs(x) == 1)
	}
	return m
}

// fitted fits all of a graph's constants, and then those of its normal form.
func (r *Refiner) fitted(g genome.Graph) model { return r.fit(r.normal(r.fit(model{Graph: g}).Graph)) }

// Pruned fits a graph's constants, and removes all that does not shorten its description.
func (r *Refiner) Pruned(g genome.Graph) genome.Graph { return r.pruned(g).Graph }

// pruned simplifies first, since evolution leaves much that cancels.
func (r *Refiner) pruned(g genome.Graph) model { return r.prune(r.fitted(r.normal(g).Graph)) }

// Stage is a refined graph, and its mean squared error.
type Stage struct {
	Graph genome.Graph
	Error float64
}

// Refined returns the graph pruned, and then with each of a few terms that it gains much by.
func (r *Refiner) Refined(g genome.Graph) (stages []Stage) {
	const mostStages = 5
	m := r.pruned(g)
	for grew := core.IsFinite(m.loss); grew; {
		stages = append(stages, Stage{m.Graph, m.loss / float64(r.rows())})
		if len(stages) == mostStages || m.loss <= r.exact {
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
