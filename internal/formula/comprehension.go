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
			greatest := g.closeLoops(folds["max"], levels, length)
			longest = g.schedule(greatest).rehearse(&g.steps).result()
		}
		length = g.integer(pick(longest > 0, longest, 0), length.source, length)
	}
	return g.counter(at, g.number(0), length, 1)
}

// room is the storage for an array of a constant length. A length that comes from the table is
// rounded up to a power of two, so that most other tables get the same kernel.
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
	isInside := g.number(1) // as against padding
	for {
		if length != position.args[1] {
			isInside = g.choose(isInside, g.apply(operators["<"], position, length), isInside)
		}
		row, ok := item.(array)
		if !ok {
			return &comprehension{numbers: g.collect(at, g.choose(isInside, asScalar(&expr{place: at}, item), g.number(0)), levels, size), lengths: lengths}
		}
		length = g.asIndex(row.length(g))
		if length.varying {
			at.fail("the length of a row cannot depend on a variable")
		}
		if length.kind == constantNode {
			lengths = append(lengths, length)
		} else {
			lengths = append(lengths, g.collect(at, g.choose(isInside, length, g.number(0)), levels, size))
		}
		position = g.positions(at, length)
		levels, size = append(slices.Clip(levels), level{position, g.number(1)}), size*room(position.args[1])
		item = row.element(g, check{position, length, site{at, "this array"}})
	}
}
