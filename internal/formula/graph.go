package formula

import (
	"math"
	"slices"
)

type kind int

const (
	constantNode kind = iota
	counterNode       // the counter of loop, from args[0] up to args[1]
	applyNode         // op(args[0], args[1])
	selectNode        // args[1] if args[0] else args[2]
	geneNode          // the gene at offset args[0]
	dataNode          // the number at offset args[0] of the data
	clampNode         // args[0] if it is an index below args[1], else 0
	guardNode         // args[2] if args[0] is an index below args[1], else NaN
	foldNode          // folding
	arrayNode         // the array of folding's terms
	listNode          // the array of items
	elementNode       // the number at offset args[0] of the array args[1]
	tupleNode         // items, which are only to be computed together
	stateNode         // a state of differential equations, in the row args[0]
	inputNode         // a state or the time, as the steps of an integration set it; args[0] is their counter
)

// identity is what makes a node the same as another.
type identity struct {
	kind    kind
	op      *op
	args    [3]*node
	bits    uint64 // a constant's value, or a state's index
	origin  any    // what a constant was made from, if it is data; a state's trajectory
	loop    *loop
	folding *folding
	items   *[]*node
}

// node is one number, or an array, in a bound formula.
type node struct {
	identity
	varying    bool    // it depends on the genes
	whole      bool    // it depends on no gene, and is an integer within span
	span       span    // infinite unless whole
	loops      []*loop // the counters that it depends on, outermost first
	source     source
	arrays     bool    // it is an array, or is computed from one
	integrated bool    // it is a stateNode, or is computed from one
	site       site    // where a guard's index, or an array, was written
	size       int     // the room that an array needs
	held       span    // of an array's numbers
	indices    []*node // from which an element's offset was computed
	itemOf     *node   // the length of the permutation that a gene is in
}

// site is where an array or an index was written, and what a message calls the array.
type site struct {
	place
	array string
}

type loop struct {
	serial  int // an inner loop has a higher one than those round it
	step    float64
	place   place
	counter *node

	isRows       bool // it is the loop over the rows, in which a column is one number
	shapesOthers bool // its counter decides how long a loop or an array inside it is
	isExponent   bool // its counter decides a whole exponent
}

// folding is a term in loops that lie one inside the other. An array has no fold.
type folding struct {
	*fold
	levels []level
	term   *node
}

// level is one of those loops. Its filter includes those of the outer ones.
type level struct{ counter, filter *node }

// operands lists the nodes that this one is computed from.
func (id identity) operands() []*node {
	if id.items != nil {
		return *id.items
	}
	if id.folding == nil {
		return slices.DeleteFunc(id.args[:], func(n *node) bool { return n == nil })
	}
	operands := []*node{id.folding.term}
	for _, l := range id.folding.levels {
		operands = append(operands, l.counter, l.filter)
	}
	return operands
}

// closes reports whether l is one of this node's own loops.
func (id identity) closes(l *loop) bool {
	return id.folding != nil && slices.ContainsFunc(id.folding.levels, func(own level) bool { return own.counter.loop == l })
}

func (n *node) isIn(l *loop) bool { return slices.Contains(n.loops, l) }

// innermost is the loop in whose body the node belongs, or nil.
func (n *node) innermost() *loop {
	if len(n.loops) == 0 {
		return nil
	}
	return n.loops[len(n.loops)-1]
}

// graph makes nodes, each only once, and folds what it can as it goes.
type graph struct {
	nodes      map[identity]*node
	data       []float64
	layout     source          // of positions in the data, which follow from the lengths of any columns
	starts     map[*node]*node // in the data, of arrays of constants
	indices    *frame          // what asIndex has made
	tooShort   *check          // the first array that an item of a permutation may lie beyond
	operations int
	loops      int
	steps      int // spent on dry runs so far
}

func newGraph(data []float64) graph {
	return graph{nodes: map[identity]*node{}, data: slices.Clip(data), starts: map[*node]*node{}, indices: newFrame(nil)}
}

// make returns the node with an identity. If its value is an integer, s is the range of that.
func (g *graph) make(id identity, s span) *node {
	if n, ok := g.nodes[id]; ok {
		return n
	}
	n := &node{identity: id, varying: id.kind == geneNode, span: unbounded()}
	switch id.kind {
	case dataNode:
		n.source = fromDefinition
	case stateNode, inputNode:
		n.varying, n.integrated = true, id.kind == stateNode
	case arrayNode, listNode:
		n.arrays, n.held = true, n.heldSpan()
	}
	for _, operand := range id.operands() {
		n.varying, n.arrays, n.source = n.varying || operand.varying, n.arrays || operand.arrays, max(n.source, operand.source)
		n.loops, n.integrated = append(n.loops, operand.loops...), n.integrated || operand.integrated
	}
	slices.SortFunc(n.loops, func(a, b *loop) int { return a.serial - b.serial })
	n.loops = slices.DeleteFunc(slices.Compact(n.loops), id.closes)
	if !n.varying && s.fitsInt() {
		n.whole, n.span = true, s
	}
	if id.kind != constantNode {
		g.operations++
	}
	g.nodes[id] = n
	return n
}

// apply makes op(a, b). An operation on one number is given it twice.
func (g *graph) apply(o *op, a, b *node) *node {
	y, knowB := b.constant()
	switch isPower := o == operators["^"]; {
	case knowB && a.kind == constantNode:
		return g.applyToConstants(o, a, b)
	case isPower && knowB && spanOf(y).fitsInt() && math.Abs(y) <= 32:
		return g.power(a, int(y))
	case isPower && g.asIndex(b).whole:
		for _, l := range b.loops {
			l.isExponent = true
		}
	}
	s := unbounded()
	if o.span != nil && a.whole && b.whole {
		s = o.span(a.span, b.span)
	}
	return g.make(identity{kind: applyNode, op: o, args: [3]*node{a, b}}, s)
}

// shift adds a start to an offset.
func (g *graph) shift(offset, start *node) *node {
	if start == g.number(0) {
		return offset
	}
	return g.apply(addition, start, offset)
}

// power multiplies by repeated squaring.
func (g *graph) power(base *node, exponent int) *node {
	switch {
	case exponent < 0:
		return g.apply(division, g.number(1), g.power(base, -exponent))
	case exponent == 0:
		return g.number(1)
	case exponent == 1:
		return base
	case exponent%2 == 1:
		return g.apply(multiplication, g.power(base, exponent-1), base)
	}
	half := g.power(base, exponent/2)
	return g.apply(multiplication, half, half)
}

func (g *graph) choose(condition, yes, no *node) *node {
	if c, known := condition.constant(); known {
		chosen := no
		if c != 0 {
			chosen = yes
		}
		if x, _ := chosen.constant(); condition.source != fromText && yes.kind == constantNode && no.kind == constantNode {
			return g.datum(x, max(condition.source, yes.source, no.source), [3]*node{condition, yes, no})
		}
		return chosen
	}
	s := unbounded()
	if condition.whole {
		s = yes.span.union(no.span)
	}
	return g.make(identity{kind: selectNode, args: [3]*node{condition, yes, no}}, s)
}

func (g *graph) tuple(items []*node) *node {
	return g.make(identity{kind: tupleNode, items: &items}, unbounded())
}

// offset is a position in the data.
func (g *graph) offset(at int, origin any) *node { return g.integer(float64(at), g.layout, origin) }

// load reads genes or data, whose numbers lie in s, at an offset that clamp has made safe.
func (g *graph) load(from kind, offset *node, s span) *node {
	at, known := offset.constant()
	switch {
	case !known || from == geneNode:
		return g.make(identity{kind: from, args: [3]*node{offset}}, s)
	case s.fitsInt():
		return g.integer(g.data[int(at)], offset.source, offset)
	default:
		return g.datum(g.data[int(at)], max(offset.source, fromDefinition), offset)
	}
}

func surelyInside(index, length *node) bool {
	if index.itemOf != nil {
		return length.whole && index.itemOf.span.hi <= length.span.lo
	}
	return index.whole && length.whole && 0 <= index.span.lo && index.span.hi < length.span.lo
}

func inside(index, length float64) bool {
	return 0 <= index && index < length && index == math.Trunc(index)
}

// clamp is the index where that is inside a constant length, and else 0, so that a read at it is safe.
func (g *graph) clamp(index, length *node) *node {
	if surelyInside(index, length) {
		return index
	}
	return g.make(identity{kind: clampNode, args: [3]*node{index, length}}, span{0, max(0, length.span.hi-1)})
}

// check is an index that must prove to be inside its array.
type check struct {
	index, length *node
	site
}

// guard is value where the index is inside its array, and else NaN.
func (g *graph) guard(c check, value *node) *node {
	if surelyInside(c.index, c.length) {
		return value
	}
	if c.index.itemOf != nil && c.length.kind == constantNode && g.tooShort == nil {
		g.tooShort = &c
	}
	n := g.make(identity{kind: guardNode, args: [3]*node{c.index, c.length, value}}, unbounded())
	if n.site == (site{}) {
		n.site = c.site
	}
	return n
}

// counter opens a loop over range(from, to, step).
func (g *graph) counter(at place, from, to *node, step float64) *node {
	s := span{from.span.lo, to.span.hi - 1}
	if step < 0 {
		s = span{to.span.lo + 1, from.span.hi}
	}
	s.lo = min(max(s.lo, -maxWhole), maxWhole)
	s.hi = min(max(s.hi, s.lo), maxWhole)
	g.loops++
	l := &loop{serial: g.loops, step: step, place: at}
	n := g.make(identity{kind: counterNode, args: [3]*node{from, to}, loop: l}, s)
	for _, outer := range n.loops {
		outer.shapesOthers = true
	}
	n.loops, l.counter = append(n.loops, l), n
	return n
}

// closeLoops makes the fold of a term over loops that counter has opened.
func (g *graph) closeLoops(f *fold, levels []level, term *node) *node {
	return g.make(identity{kind: foldNode, folding: &folding{f, levels, term}}, unbounded())
}

// fold is closeLoops, but a fold that depends on no gene and no outer loop becomes a constant.
func (g *graph) fold(f *fold, term *node, levels ...level) *node {
	n := g.closeLoops(f, levels, term)
	if n.varying || len(n.loops) > 0 {
		return n
	}
	return g.datum(g.schedule(n).dryRun(&g.steps).result(), n.source, n)
}
