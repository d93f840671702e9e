package formula

import "slices"

// In the graph an array is one node, whose numbers elementNodes read. Whether they
// are stored, or computed where they are read, is decided later (storage.go).

// collect closes loops, as the array of their terms.
func (g *graph) collect(at place, term *node, levels []level, size float64) *node {
	if size > maxLength {
		at.fail("this array has more than %d numbers", maxLength)
	}
	for _, l := range levels[len(levels)-1].filter.loops {
		l.shapesOthers = true
	}
	n := g.make(identity{kind: arrayNode, folding: &folding{levels: levels, term: term}}, unbounded())
	n.site, n.size = site{place: at}, int(size)
	return n
}

// isPacked reports whether an array's terms lie one after another, in no rectangle.
func (n *node) isPacked() bool {
	return slices.ContainsFunc(n.folding.levels, func(l level) bool {
		return l.filter.span != span{1, 1} || !l.counter.countsFromZero()
	})
}

// list makes an array of separate numbers.
func (g *graph) list(items []*node, at site) *node {
	n := g.make(identity{kind: listNode, items: &items}, unbounded())
	n.site, n.size = at, len(items)
	return n
}

// element reads an arrayNode or a listNode at indices that clamp has made safe. One
// index is a position among all its numbers. An array of constants becomes part of the data.
func (g *graph) element(a *node, indices []*node) *node {
	if a.size == 0 {
		return g.number(0)
	}
	offset := indices[0]
	for i, index := range indices[1:] {
		offset = g.shift(index, g.apply(multiplication, offset, a.folding.levels[i+1].counter.args[1]))
	}
	if at, known := offset.constant(); known && a.kind == listNode {
		return (*a.items)[int(at)]
	}
	if start := g.startInData(a); start != nil {
		return g.load(dataNode, g.shift(offset, start), a.held)
	}
	n := g.make(identity{kind: elementNode, args: [3]*node{offset, a}}, a.held)
	n.indices = indices
	return n
}

// startInData works out an array of constants, once, and returns where it lies. It returns
// nil for any other array, and for one with a bad index in it, which matters only if it is read.
func (g *graph) startInData(a *node) *node {
	if start, done := g.starts[a]; done || a.varying || len(a.loops) > 0 {
		return start
	}
	g.starts[a] = nil
	if numbers := g.numbersOf(a); numbers != nil {
		g.starts[a] = g.offset(len(g.data), a)
		g.data = append(g.data, numbers...)
	}
	return g.starts[a]
}

func (g *graph) numbersOf(a *node) (numbers []float64) {
	if a.kind == arrayNode || slices.ContainsFunc(*a.items, func(n *node) bool { return n.kind != constantNode }) {
		return g.schedule(a).rehearse(&g.steps).array()
	}
	for _, item := range *a.items {
		x, _ := item.constant()
		numbers = append(numbers, x)
	}
	return numbers
}

// heldSpan is unbounded unless an array's numbers are whole, and float32 holds them exactly.
func (n *node) heldSpan() span {
	var s span // After its terms, a packed array has zeros.
	switch {
	case n.kind == listNode:
		s = (*n.items)[0].span
		for _, item := range *n.items {
			s = s.union(item.span)
		}
	case n.isPacked():
		s = s.union(n.folding.term.span)
	default:
		s = n.folding.term.span
	}
	if max(-s.lo, s.hi) > 1<<24 {
		return unbounded()
	}
	return s
}
