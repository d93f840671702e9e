package formula

import (
	"math"
	"math/bits"
	"slices"
)

// comprehension is an array that loops compute, or a row of one. Its numbers
// lie in one rectangle, in which a row that is shorter than others is padded.
type comprehension struct {
	numbers *node   // an arrayNode, with a loop for each dimension
	lengths []*node // for each dimension: an arrayNode over those before it, or else one number
	indices []*node // of the row
}

func (a *comprehension) length(g *graph) *node {
	length := a.lengths[len(a.indices)]
	if length.kind == arrayNode {
		return g.element(length, a.indices)
	}
	return length
}

func (a *comprehension) element(g *graph, c check) value {
	extent := a.numbers.folding.levels[len(a.indices)].counter.args[1]
	indices := append(slices.Clip(a.indices), g.clamp(c.index, extent))
	if len(indices) < len(a.lengths) {
		return &comprehension{a.numbers, a.lengths, indices}
	}
	return g.element(a.numbers, indices)
}

// comprehend binds "[item for … in … if …]".
func (s *Scope) comprehend(e *expr, in *names) *comprehension {
	inner, levels := s.enter(e.clauses, in)
	position := levels[0].counter
	length := position.args[1]
	if len(levels) > 1 || levels[0].filter != s.number(1) || !position.countsFromZero() {
		var counters []*node
		position, length, counters = s.enumerate(e, levels)
		inner = in
		for i, c := range e.clauses {
			inner = inner.with(c.name, s.itemAt(c.over, counters[i], inner))
		}
	}
	return s.tabulate(e.place, position, length, s.bind(e.args[0], inner))
}

// countsFromZero reports whether a counter runs over range(n) for a constant n.
func (n *node) countsFromZero() bool {
	from, to := n.args[0], n.args[1]
	return from.span == span{0, 0} && from.source == fromText && to.kind == constantNode && to.whole && to.span.lo >= 0 && n.loop.step == 1
}

// enumerate numbers the turns of loops that pass their filters. It opens one loop
// over those positions, and returns how many they are, and each counter at the position.
func (s *Scope) enumerate(e *expr, levels []level) (position, count *node, counters []*node) {
	first, filter := levels[0].counter, levels[len(levels)-1].filter
	if filter.varying {
		e.fail(`the length of an array cannot depend on a variable; write "… if … else 0" before the "for"`)
	}
	if from, to := first.args[0], first.args[1]; len(levels) == 1 && filter == s.number(1) && from.whole && to.whole {
		v := map[string]*node{"start": from, "stop": to, "step": s.number(first.loop.step)}
		count = s.expand("max(0, ((stop - start if step > 0 else start - stop) + abs(step) - 1) // abs(step))", v)
		position = s.positions(e.place, count)
		v["position"] = position
		return position, count, []*node{s.shift(s.expand("position if step == 1 else step*position", v), from)}
	}
	count = s.asIndex(s.fold(folds["sum"], s.number(1), levels...))
	position = s.positions(e.place, count)
	for _, l := range levels {
		passed := s.collect(e.place, l.counter, levels, room(position.args[1]))
		counters = append(counters, s.element(passed, []*node{position}))
	}
	return position, count, counters
}

// positions opens a loop that is as long as an array of this length can be.
func (g *graph) positions(at place, length *node) *node {
	if length.kind != constantNode {
		var levels []level
		for _, l := range length.loops {
			levels = append(levels, level{l.counter, g.number(1)})
		}
		longest := length.span.hi
		if !length.varying && len(levels) > 0 {
			greatest := g.make(identity{kind: foldNode, folding: &folding{folds["max"], levels, length}}, unbounded())
			longest = g.schedule(greatest).rehearse(&g.steps).result()
		}
		length = g.integer(pick(longest > 0, longest, 0), length.source, length)
	}
	return g.counter(at, g.number(0), length, 1)
}

// room is the space for a constant length. Most tables with another number of rows need the same.
func room(length *node) float64 {
	x, _ := length.constant()
	if length.source == fromTable && x > 0 {
		return math.Ldexp(1, bits.Len64(uint64(x-1)))
	}
	return x
}

// tabulate closes the loop over position, with item as the element at each. If item
// is an array, that adds dimensions.
func (g *graph) tabulate(at place, position, length *node, item value) *comprehension {
	levels, size, lengths := []level{{position, g.number(1)}}, room(position.args[1]), []*node{length}
	isReal := g.number(1) // and not padding
	for {
		if length != position.args[1] {
			isReal = g.choose(isReal, g.apply(operators["<"], position, length), isReal)
		}
		row, ok := item.(array)
		if !ok {
			return &comprehension{numbers: g.collect(at, g.choose(isReal, item.(*node), g.number(0)), levels, size), lengths: lengths}
		}
		length = g.asIndex(row.length(g))
		if length.varying {
			at.fail("the length of a row cannot depend on a variable")
		}
		if length.kind == constantNode {
			lengths = append(lengths, length)
		} else {
			lengths = append(lengths, g.collect(at, g.choose(isReal, length, g.number(0)), levels, size))
		}
		position = g.positions(at, length)
		levels, size = append(slices.Clip(levels), level{position, g.number(1)}), size*room(position.args[1])
		item = row.element(g, check{position, length, site{at, "this"}})
	}
}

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
		offset = g.shift(index, g.apply(operators["*"], offset, a.folding.levels[i+1].counter.args[1]))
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

func (s span) union(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }
