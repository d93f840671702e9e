package formula

import "math"

// A kernel is compiled for each distinct text. So that another table, or another
// number in a definition, needs no new one, such numbers are data: the host knows
// and folds them like any constant, but a kernel reads them from memory.

// source is where the numbers that a node depends on come from. A later one outweighs an earlier one.
type source int

const (
	fromText       source = iota // they are in the kernel's text
	fromDefinition               // they are data, unless they serve as an index, a range or a small exponent
	fromTable                    // they are data even as an index or a range
)

func (n *node) constant() (float64, bool) {
	return math.Float64frombits(n.bits), n.kind == constantNode
}

// spanOf is unbounded unless x is an integer.
func spanOf(x float64) span {
	if negativeZero := x == 0 && math.Signbit(x); x != math.Trunc(x) || negativeZero {
		return unbounded()
	}
	return span{x, x}
}

// number is a constant of the kernel's text.
func (g *graph) number(x float64) *node {
	return g.make(identity{kind: constantNode, bits: math.Float64bits(x)}, spanOf(x))
}

// datum is a constant that a kernel reads. Its value must not shape the graph, so it is never
// whole, and is the same node as another only if both have one origin, such as one piece of syntax.
func (g *graph) datum(x float64, from source, origin any) *node {
	if from == fromText {
		return g.number(x)
	}
	n := g.make(identity{kind: constantNode, bits: math.Float64bits(x), origin: origin}, unbounded())
	n.source = from
	return n
}

// integer is a length or a position. It is data, though whole, if it comes from the table.
func (g *graph) integer(x float64, from source, origin any) *node {
	if from != fromTable {
		return g.number(x)
	}
	n := g.make(identity{kind: constantNode, bits: math.Float64bits(x), origin: [1]any{origin}}, spanOf(x))
	n.source = from
	return n
}

// applyToConstants folds op(a, b).
func (g *graph) applyToConstants(o *op, a, b *node) *node {
	x, _ := a.constant()
	y, _ := b.constant()
	result, from, origin := o.eval(x, y), max(a.source, b.source), identity{op: o, args: [3]*node{a, b}}
	if o.span == nil || !spanOf(x).fitsInt() || !spanOf(y).fitsInt() || o.span(spanOf(x), spanOf(y)) == unbounded() {
		return g.datum(result, from, origin)
	}
	if a.whole && b.whole {
		return g.integer(asInteger(result), from, origin)
	}
	return g.datum(asInteger(result), from, origin)
}

// asInteger turns -0 into 0: integers have only one zero.
func asInteger(x float64) float64 { return x + 0 }

func (s span) union(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

func (s span) fitsInt() bool { return -maxWhole <= s.lo && s.hi <= maxWhole }

// asIndex returns n with the data in it made whole where they can be, as an index
// or the end of a range needs: only then can its bounds be known, and ints compute it.
func (g *graph) asIndex(n *node) *node {
	hasData := func(n *node) bool { return n.source != fromText && !n.varying && !n.whole }
	return (&rewriting{graph: g, enters: hasData}).rewrite(n, g.indices)
}
