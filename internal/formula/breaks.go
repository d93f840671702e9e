package formula

import (
	"math"
	"slices"
)

// A step that passes over a short pulse in the rates may never see it. So steps land on the breaks: the times
// at which an operation changes sides, as a comparison does. Those that no gene affects are found beforehand, by
// bisection. Those that move with the genes are solved for, where the operands are linear in the time.

// switching is how an operation changes sides.
type switching struct {
	side   func(a, b, y float64) float64
	isJump bool // and not only a kink, or the middle of a peak or a ramp
}

// switchingOf has no side if n is smooth.
func switchingOf(n *node) switching {
	switch o := n.op; {
	case n.kind != applyNode || o == operators["=="] || o == operators["!="] || o == operators["not"]:
		return switching{}
	case o.slopes == nil:
		return switching{func(_, _, y float64) float64 { return y + 0 }, true}
	case o == operators["%"]:
		return switching{func(a, b, y float64) float64 { return math.Round((a-y)/b) + 0 }, true}
	case o == atLeast || o == atMost || o == folds["min"].step || o == folds["max"].step:
		return switching{side: func(a, b, _ float64) float64 { return pick(a < b, 1, 0) }}
	case o == functions["abs"] || o == functions["tanh"] || o == functions["erf"] || o == multiplication && n.args[0] == n.args[1]:
		return switching{side: func(a, _, _ float64) float64 { return pick(a < 0, 1, 0) }}
	default:
		return switching{}
	}
}

// causes are what a node inside an integration depends on.
type causes uint8

const (
	byTimes causes = 1 << iota
	byStates
	byGenes
)

// causeFinder remembers the causes of nodes.
type causeFinder struct {
	states int
	known  map[*node]causes
}

func (f causeFinder) of(n *node) causes {
	c, isKnown := f.known[n]
	switch {
	case isKnown || !n.varying:
		return c
	case n.kind == inputNode && n.state() == f.states:
		return byTimes
	case n.kind == inputNode:
		return byStates
	case n.kind == geneNode:
		c = byGenes
	}
	for _, operand := range n.operands() {
		c |= f.of(operand)
	}
	f.known[n] = c
	return c
}

// findMovingBreaks adds them to the equations. It reports whether the rates have
// other jumps, whose times move with the genes in a way that is not known.
func (in entering) findMovingBreaks() (hasHidden bool) {
	find, seen := causeFinder{len(in.states), map[*node]causes{}}, map[*node]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] || !n.varying {
			return
		}
		seen[n] = true
		for _, operand := range n.operands() {
			visit(operand)
		}
		s, c := switchingOf(n), find.of(n)
		if s.side != nil && c != byTimes && c != byGenes {
			isKnown := c&byStates == 0 && in.addMovingBreaks(n)
			hasHidden = hasHidden || s.isJump && !isKnown
		}
	}
	for _, rate := range in.rates {
		visit(rate)
	}
	return hasHidden
}

// addMovingBreaks solves for the times at which n changes sides, and reports whether it could.
func (in entering) addMovingBreaks(n *node) bool {
	gap := n.args[0]
	switch {
	case slices.Contains([]*op{operators["%"], operators["//"], functions["floor"], functions["ceil"], functions["round"]}, n.op):
		return false
	case n.op.arity == 2 && n.op != multiplication:
		gap = in.apply(subtraction, gap, n.args[1])
	}
	l, isLinear := in.lineOf(gap, maxDepth)
	if !isLinear {
		return false
	}
	times := []*node{in.apply(division, in.apply(negation, l.offset, l.offset), l.slope)}
	for _, inner := range slices.Backward(times[0].loops) {
		if inner == in.label.loop {
			continue
		}
		if !inner.counter.hasConstantEnds() || len(times) > mostMoving {
			return false
		}
		var each []*node
		for _, time := range times {
			each = append(each, in.unroll(time, inner.counter)...)
		}
		times = each
	}
	times = slices.DeleteFunc(times, func(at *node) bool { return slices.Contains(in.moving, movingTime{at, noEvent}) })
	if len(in.moving)+len(times) > mostMoving || slices.ContainsFunc(times, hasBadIndex) {
		return false
	}
	for _, at := range times {
		in.moving = append(in.moving, movingTime{at, noEvent})
	}
	return true
}

// hasBadIndex finds an index that only a filter or a choice elsewhere keeps from being used.
func hasBadIndex(root *node) bool {
	seen := map[*node]bool{}
	var isBad func(n *node) bool
	isBad = func(n *node) bool {
		if seen[n] {
			return false
		}
		seen[n] = true
		return n.kind == guardNode && n.args[0].kind == constantNode || slices.ContainsFunc(n.operands(), isBad)
	}
	return isBad(root)
}

// line is slope*time + offset.
type line struct{ slope, offset *node }

// lineOf writes n as a line, if it is one and has at most so many operations on the time.
func (in entering) lineOf(n *node, operations int) (l line, isLinear bool) {
	isSteady := func(n *node) bool { return !n.isIn(in.instant.loop) }
	switch a, b := n.args[0], n.args[1]; {
	case isSteady(n):
		return line{in.number(0), n}, true
	case n == in.time:
		return line{in.number(1), in.number(0)}, true
	case operations == 0:
	case n.op == negation:
		l, isLinear = in.lineOf(a, operations-1)
		return in.combine(negation, l, l, isLinear)
	case n.op == addition || n.op == subtraction:
		if !isSteady(a) && !isSteady(b) {
			operations /= 2
		}
		first, isFirstLinear := in.lineOf(a, max(0, operations-1))
		second, isSecondLinear := in.lineOf(b, max(0, operations-1))
		return in.combine(n.op, first, second, isFirstLinear && isSecondLinear)
	case (n.op == multiplication || n.op == division) && isSteady(b):
		l, isLinear = in.lineOf(a, operations-1)
		return in.combine(n.op, l, line{b, b}, isLinear)
	case n.op == multiplication && isSteady(a):
		l, isLinear = in.lineOf(b, operations-1)
		return in.combine(n.op, l, line{a, a}, isLinear)
	}
	return line{}, false
}

func (in entering) combine(o *op, a, b line, areLinear bool) (line, bool) {
	if !areLinear {
		return line{}, false
	}
	return line{in.apply(o, a.slope, b.slope), in.apply(o, a.offset, b.offset)}, true
}

// scanParts is the number of even parts of a trajectory's time whose ends are compared. An operation that
// goes back and forth within one of them is missed, unless something in its operands changes sides too.
const scanParts = 1024

// scanner finds the breaks that no gene affects.
type scanner struct {
	*system
	machine *machine
	sides   map[*node]func(a, b, y float64) float64
	times   []float64
}

func (t *trajectory) newScanner() *scanner {
	s := &scanner{system: t.system, machine: t.start(t.least), sides: map[*node]func(a, b, y float64) float64{}}
	find := causeFinder{len(t.states), map[*node]causes{}}
	walk(t.rates.body, func(ins *instruction) {
		if side := switchingOf(ins.node).side; side != nil && find.of(ins.node) == byTimes {
			s.sides[ins.node] = side
		}
	})
	s.machine.run(t.once)
	return s
}

// breaks returns those of one trajectory, between two times. The next call overwrites them.
func (s *scanner) breaks(label int, from, to float64) []float64 {
	s.times = s.times[:0]
	if len(s.sides) == 0 {
		return nil
	}
	s.machine.r[s.label] = float64(label)
	s.machine.run(s.perLabel)
	// What happens in the first instant is no break.
	before := from + max(math.Abs(from)*1e-14, (to-from)*1e-30)
	sidesBefore := s.sidesAt(before)
	for i := 1; i <= scanParts && before < to; i++ {
		after := max(before, from+(to-from)*float64(i)/scanParts)
		sidesAfter := s.sidesAt(after)
		s.bisect(before, after, sidesBefore, sidesAfter)
		before, sidesBefore = after, sidesAfter
	}
	return s.times
}

func (s *scanner) bisect(before, after float64, sidesBefore, sidesAfter uint64) {
	if sidesBefore == sidesAfter {
		return
	}
	middle := before + (after-before)/2
	if before < middle && middle < after && after-before > 1e-60 {
		sides := s.sidesAt(middle)
		s.bisect(before, middle, sidesBefore, sides)
		s.bisect(middle, after, sides, sidesAfter)
		return
	}
	if last := len(s.times) - 1; last >= 0 && snap(after, []stop{{time: s.times[last]}}) == s.times[last] {
		return
	}
	if len(s.times) == mostFixedStops {
		place{key: "ode.states"}.fail("the rates switch more than %d times by the time %v", mostFixedStops, after)
	}
	s.times = append(s.times, after)
}

// sidesAt is a hash of the side that each operation is on.
func (s *scanner) sidesAt(time float64) uint64 {
	s.machine.r[s.time] = time
	return s.hash(s.rates.body, nil, 0)
}

// hash runs a body, and then each trip round the loops that lie inside it.
func (s *scanner) hash(body []instruction, inner []nest, hash uint64) uint64 {
	m := s.machine
	for i := range body {
		ins := &body[i]
		hash = s.hash(nil, ins.nests, hash)
		m.run(body[i : i+1])
		if side := s.sides[ins.node]; side != nil {
			hash = (hash ^ math.Float64bits(side(m.r[ins.in[0]], m.r[ins.in[1]], m.r[ins.out]))) * 0x9E3779B97F4A7C15
			hash ^= hash >> 32
		}
	}
	if len(inner) > 0 {
		for trip := range m.trips(&inner[0]) {
			m.count(&inner[0], trip)
			hash = s.hash(inner[0].body, inner[1:], hash)
		}
	}
	return hash
}
