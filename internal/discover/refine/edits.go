package refine

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// edit is a change to a model, with an estimate of what it adds to the sum of squares once the constants are fitted again.
type edit struct {
	change float64
	apply  func() genome.Graph
}

// leastChanging returns up to so many edits whose change is below a limit, the least first.
func leastChanging(edits []edit, most int, limit float64) []edit {
	edits = slices.DeleteFunc(edits, func(e edit) bool { return !(e.change < limit) })
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.change, b.change) })
	return edits[:min(most, len(edits))]
}

// prune removes parts one at a time, while that shortens the description.
func (r *Refiner) prune(m model) model {
	const mostTries = 10
	for again := core.IsFinite(m.loss); again; {
		again = false
		limit := max(m.loss, r.exact) * (0.02 + 100/float64(r.rows()))
		for _, e := range leastChanging(slices.Concat(r.simplerConstants(m), r.removals(m)), mostTries, limit) {
			smaller := r.normal(e.apply())
			if smaller.size() >= m.size() {
				continue
			}
			if smaller = r.fit(smaller); r.length(smaller) < r.length(m) {
				m, again = smaller, true
				break
			}
		}
	}
	return m
}

// simplerConstants make one of them 0, 1 or -1.
func (r *Refiner) simplerConstants(m model) (edits []edit) {
	setting := r.settings(m)
	for i, x := range m.Constants {
		if !m.holds(i) {
			edits = append(edits, setting(i, 0), setting(i, math.Copysign(1, x)))
		}
	}
	return edits
}

// removals put a constant in the place of an input or a node: its mean.
func (r *Refiner) removals(m model) (edits []edit) {
	span, change := r.spanOf(m), r.column()
	r.eachSite(m, func(s site, values, slope []float64) {
		if m.Inputs <= s.cell && s.cell < m.Terminals() {
			return
		}
		mean := stat.Mean(values, nil)
		for row, x := range values {
			change[row] = slope[row] * (mean - x)
		}
		along, across := r.project(change, span)
		edits = append(edits, edit{across - 2*along, func() genome.Graph {
			return s.replaced(m.Graph, func(b *genome.Builder, _ genome.Cell) genome.Cell { return b.Constant(mean) })
		}})
	})
	return edits
}

// grow adds the term that gains most, if it gains much: a chance gain of a few percent would only hide the law.
func (r *Refiner) grow(m model) (_ model, grew bool) {
	const mostTries, leastGain = 4, 0.25
	best := m
	for _, e := range leastChanging(r.additions(m), mostTries, -leastGain/2*m.loss) {
		larger := r.fitted(e.apply())
		if larger.loss < (1-leastGain)*m.loss && r.length(larger) < r.length(best) {
			best, grew = larger, true
		}
	}
	if grew {
		best = r.prune(best)
	}
	return best, grew
}

// additions add to some value a multiple of 1, of itself, of an input, or of itself times or over an input.
func (r *Refiner) additions(m model) (edits []edit) {
	const mostInputs = 12
	span, change, scaled := r.spanOf(m), r.column(), r.column()
	r.eachSite(m, func(s site, values, slope []float64) {
		// Of additions that begin alike, that with the fewest operations is tried first. Each starts near 0, where the model is finite.
		try := func(operations float64, change []float64, term func(b *genome.Builder, old genome.Cell, multiple float64) genome.Cell) {
			if along, across := r.project(change, span); across > 0 {
				edits = append(edits, edit{-along * along / across * (1 - 0.03*operations), func() genome.Graph {
					return s.replaced(m.Graph, func(b *genome.Builder, old genome.Cell) genome.Cell { return term(b, old, along/across/100) })
				}})
			}
		}
		try(1, slope, func(b *genome.Builder, old genome.Cell, c float64) genome.Cell {
			return b.Apply(genome.Add, old, b.Constant(c))
		})
		try(1, floats.MulTo(scaled, slope, values), func(b *genome.Builder, old genome.Cell, c float64) genome.Cell {
			return b.Apply(genome.Multiply, old, b.Constant(1+c))
		})
		for i, input := range r.inputs[:min(len(r.inputs), mostInputs)] {
			try(2, floats.MulTo(change, slope, input), func(b *genome.Builder, old genome.Cell, c float64) genome.Cell {
				return b.Apply(genome.Add, old, b.Apply(genome.Multiply, b.Constant(c), b.Input(i)))
			})
			for _, f := range []genome.Function{genome.Multiply, genome.Divide} {
				if f == genome.Multiply {
					floats.MulTo(change, scaled, input)
				} else {
					floats.DivTo(change, scaled, input)
				}
				try(3, change, func(b *genome.Builder, old genome.Cell, c float64) genome.Cell {
					return b.Apply(genome.Multiply, old, b.Apply(genome.Add, b.Constant(1), b.Apply(f, b.Constant(c), b.Input(i))))
				})
			}
		}
	})
	return edits
}

// spanOf is an orthonormal basis of all that a model's constants can change. It leaves the model on the tape.
func (r *Refiner) spanOf(m model) (span [][]float64) {
	r.lossOf(m.Graph)
	r.differentiate(m.Graph, nil)
	for i, slope := range r.slopes[m.Inputs:m.Terminals()] {
		if m.holds(i) {
			continue
		}
		v, before := slices.Clone(slope), floats.Norm(slope, 2)
		for _, unit := range span {
			floats.AddScaled(v, -floats.Dot(v, unit), unit)
		}
		if length := floats.Norm(v, 2); length > 1e-7*before && core.IsFinite(1/length) {
			floats.Scale(1/length, v)
			span = append(span, v)
		}
	}
	return span
}

// project takes from a change of the output all that lies in a span. It returns the rest's product with the residuals, and with itself.
func (r *Refiner) project(change []float64, span [][]float64) (along, across float64) {
	whole := floats.Dot(change, change)
	across = whole
	for _, unit := range span {
		part := floats.Dot(change, unit)
		across -= part * part
	}
	r.work += float64((4 + len(span)) * r.rows() / 3)
	if across < 1e-10*whole {
		return 0, 0
	}
	return floats.Dot(change, r.residuals), across // After a fit, the residuals have nothing in the span.
}

// site is a place where a cell is read: an operand of a node, or past the last node, the output.
type site struct{ node, operand, cell int }

// eachSite visits the sites of the model on the tape, with the values there and the output's slope with respect to them.
func (r *Refiner) eachSite(m model, visit func(s site, values, slope []float64)) {
	output := m.Outputs[0]
	visit(site{len(m.Nodes), 0, output}, r.values[output], r.slopes[output])
	r.differentiate(m.Graph, func(node, operand int, slope []float64) {
		cell := m.Nodes[node].Operands()[operand]
		visit(site{node, operand, cell}, r.values[cell], slope)
	})
}

// replaced returns the graph with something else read at the site.
func (s site) replaced(g genome.Graph, with func(b *genome.Builder, old genome.Cell) genome.Cell) genome.Graph {
	b := &genome.Builder{Inputs: g.Inputs}
	cells := b.Terminals(g, b.Input)
	read := func(node, operand, cell int) genome.Cell {
		if node == s.node && operand == s.operand {
			return with(b, cells[cell])
		}
		return cells[cell]
	}
	for i, n := range g.Nodes {
		cells = append(cells, b.Apply(n.Function, read(i, 0, n.A), read(i, 1, n.B)))
	}
	return b.Graph(read(len(g.Nodes), 0, g.Outputs[0]))
}
