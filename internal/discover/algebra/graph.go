package algebra

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// Graph is the inverse of Outputs. Each number gets a constant of its own, and arithmetic takes all four operations.
func (a *Algebra) Graph(names []string, outputs ...*Expr) genome.Graph {
	b := builder{Builder: genome.Builder{Inputs: len(names)}, cells: map[*Expr]genome.Cell{}}
	for i, text := range names {
		b.cells[a.Name(text)] = b.Input(i)
	}
	var cells []genome.Cell
	for _, e := range outputs {
		cells = append(cells, b.build(e))
	}
	return b.Graph(cells...)
}

type builder struct {
	genome.Builder
	cells map[*Expr]genome.Cell
}

func (b *builder) build(e *Expr) genome.Cell {
	cell, known := b.cells[e]
	switch {
	case known:
		return cell
	case e.isNumber():
		return b.Constant(e.constant)
	case e.kind == call:
		cell = b.Apply(e.function, b.build(e.parts[0].Expr), b.build(e.parts[len(e.parts)-1].Expr))
	case e.kind == product:
		cell = b.product(1, e.parts)
	default:
		cell = b.sum(e)
	}
	b.cells[e] = cell
	return cell
}

func (b *builder) product(scale float64, factors []part) genome.Cell {
	var above, below []genome.Cell
	for _, f := range factors {
		if cell := b.power(b.build(f.Expr), int(min(math.Abs(f.number), 1<<62))); f.number > 0 {
			above = append(above, cell)
		} else {
			below = append(below, cell)
		}
	}
	if scale != 1 || above == nil {
		above = append(above, b.Constant(scale))
	}
	return b.fold(genome.Divide, b.fold(genome.Multiply, above[0], above[1:]), below)
}

func (b *builder) power(base genome.Cell, exponent int) genome.Cell {
	switch {
	case exponent == 1:
		return base
	case exponent%2 == 1:
		return b.Apply(genome.Multiply, b.power(base, exponent-1), base)
	}
	root := b.power(base, exponent/2)
	return b.Apply(genome.Multiply, root, root)
}

func (b *builder) sum(e *Expr) genome.Cell {
	var added, subtracted []genome.Cell
	if e.constant != 0 {
		added = append(added, b.Constant(e.constant))
	}
	for _, term := range e.parts {
		switch {
		case term.number == 1:
			added = append(added, b.build(term.Expr))
		case term.number == -1:
			subtracted = append(subtracted, b.build(term.Expr))
		case term.kind == product && !slices.ContainsFunc(term.parts, func(f part) bool { return f.number > 0 }):
			added = append(added, b.product(term.number, term.parts))
		default:
			added = append(added, b.product(term.number, []part{{term.Expr, 1}}))
		}
	}
	if added == nil {
		added, subtracted = []genome.Cell{b.Apply(genome.Multiply, subtracted[0], b.Constant(-1))}, subtracted[1:]
	}
	return b.fold(genome.Subtract, b.fold(genome.Add, added[0], added[1:]), subtracted)
}

func (b *builder) fold(f genome.Function, first genome.Cell, rest []genome.Cell) genome.Cell {
	for _, cell := range rest {
		first = b.Apply(f, first, cell)
	}
	return first
}

// Terms returns up to so many expressions, of which e is a constant plus a weighted sum.
func (a *Algebra) Terms(e *Expr, most int) (terms []*Expr) {
	if e.kind != sum || e.isNumber() {
		return []*Expr{e}
	}
	var rest []*Expr
	var weights []float64
	for i, p := range e.parts {
		if i < most-1 {
			terms = append(terms, p.Expr)
		} else {
			rest, weights = append(rest, p.Expr), append(weights, p.number/e.parts[most-1].number)
		}
	}
	if rest != nil {
		terms = append(terms, a.Combine(0, rest, weights))
	}
	return terms
}
