package formula

import "slices"

// findMovingBreaks adds to the equations the breaks whose times depend on the genes. It reports
// whether the rates have other such jumps, whose times it cannot solve for.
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
