package formula

import (
	"fmt"
	"math"
	"slices"
)

const (
	// leastShared is the shortest loop that a sub-group shares.
	leastShared = 16
	// A sum of longSum terms is carried, every 64 of them, into a compensated total.
	longSum = 1024
	// These are costs of a loop's body, in additions: plain arithmetic, and a couple of functions such as exp.
	cheapBody, costlyBody = 25, 100
)

// length is the number of trips round a loop, if that is a constant; or 0.
func (p *Program) length(n nest) int {
	from, knowFrom := p.nodes[n.from].constant()
	to, knowTo := p.nodes[n.to].constant()
	if !knowFrom || !knowTo {
		return 0
	}
	return trips(from, to, n.step)
}

// isLong reports whether a loop has a constant length of at least so many trips. One
// over the table always counts as long, so that the kernel is the same for any number of rows.
func (p *Program) isLong(n nest, least int) bool {
	isConstant := p.nodes[n.from].kind == constantNode && p.nodes[n.to].kind == constantNode
	return p.length(n) >= least || isConstant && n.isOverTable() && p.nodes[n.from].whole && p.nodes[n.to].whole
}

func (l *loop) isOverTable() bool { return l.counter.source == fromTable }

// shared reports whether a sub-group shares a fold: an outermost sum or product. The
// order of min and max decides whether a NaN comes through, so those stay whole. So does all
// of a program with differential equations, whose steps each member would take for itself.
func (p *Program) shared(ins *instruction) bool {
	return p.trajectory == nil && ins.kind == foldNode && ins.varying && len(ins.loops) == 0 && !ins.folding.startsFromFirst() &&
		p.isLong(ins.nests[0], leastShared) && math.Abs(ins.nests[0].step) <= 1<<16
}

func (e *emitter) shares(ins *instruction) bool { return !e.isAlone && e.shared(ins) }

// Breadth is the length of the longest loop that a sub-group can share. Each member
// computes all the stored arrays for itself, so the more work those are, the less it is.
func (p *Program) Breadth() (breadth int) {
	for i := range p.body {
		if ins := &p.body[i]; p.shared(ins) && p.length(ins.nests[0]) >= leastShared {
			breadth = max(breadth, p.length(ins.nests[0]))
		}
	}
	if p.arrayWork == 0 {
		return breadth
	}
	return min(breadth, leastShared*int((p.work-p.arrayWork)/p.arrayWork))
}

func (e *emitter) fold(ins *instruction) {
	t := typeOf(ins.node)
	e.line("%s t%d = %s;", t, ins.out, e.literal(ins.folding.empty))
	if ins.folding.startsFromFirst() {
		e.line("%s started%d = 0;", t, ins.out)
	}
	take := func(filter int) { e.accumulate(ins, filter) }
	switch {
	case ins.integrated && ins.nests[0].isRows:
		e.followTimetable(func() {
			e.line("const int t%d = index_of(stop);", ins.nests[0].counter)
			e.loopBody(ins.nests, take)
		})
	case ins.varying && ins.folding.fold == folds["sum"] && e.isLong(ins.nests[0], longSum):
		e.longSum(ins, take)
	default:
		e.loop(ins.nests, e.shares(ins), take)
	}
	if e.shares(ins) {
		e.line("t%d = subgroup_reduce(sg, t%[1]d, %t);", ins.out, ins.folding.fold == folds["prod"])
	}
}

// longSum goes round its outermost loop in runs of 64 trips, and carries after each.
func (e *emitter) longSum(ins *instruction, take func(filter int)) {
	n, out := ins.nests[0], ins.out
	trips, place := e.trips(n), fmt.Sprint("trip", out)
	if e.shares(ins) { // Where the shares are equal and constant, a compiler can see it.
		trips = fmt.Sprintf("%s / SUBGROUP_SIZE + (MEMBER < %[1]s %% SUBGROUP_SIZE)", trips)
		place = fmt.Sprintf("(%s * SUBGROUP_SIZE + MEMBER)", place)
	}
	e.line("vreal total%d = 0, lost%[1]d = 0;", out)
	e.line("const int trips%d = %s;", out, trips)
	e.line("KEEP_LOOP")
	e.line("for (int run%d = 0; run%[1]d < trips%[1]d; run%[1]d += 64) {", out)
	e.block(func() {
		e.line("const int end%d = run%[1]d + 64 < trips%[1]d ? run%[1]d + 64 : trips%[1]d;", out)
		e.advise(ins.nests, e.shares(ins))
		e.line("for (int trip%d = run%[1]d; trip%[1]d < end%[1]d; trip%[1]d++) {", out)
		e.block(func() {
			e.line("const int t%d = %s + %s * %d;", n.counter, e.as(wholeType, n.from), place, int(n.step))
			e.loopBody(ins.nests, take)
		})
		e.line("carry(&t%d, &total%[1]d, &lost%[1]d);", out)
	})
	e.line("t%d = total%[1]d;", out)
}

// trips is the text of a loop's constant length.
func (e *emitter) trips(n nest) string { return e.integer(e.length(n), n.loop.counter.source, n.loop) }

// loop writes nests, and calls take at the end of the innermost.
func (e *emitter) loop(nests []nest, shared bool, take func(filter int)) {
	n := nests[0]
	e.advise(nests, shared)
	if shared {
		e.line("FOR_MY_SHARE(t%d, %s, %d, %s) {", n.counter, e.as(wholeType, n.from), int(n.step), e.trips(n))
	} else {
		e.line("for (int t%[1]d = %[2]s; %[3]s; t%[1]d += %[4]d) {", n.counter, e.as(wholeType, n.from), e.loopCondition(n), int(n.step))
	}
	e.block(func() { e.loopBody(nests, take) })
}

func (e *emitter) loopBody(nests []nest, take func(filter int)) {
	e.instructions(nests[0].body)
	if len(nests) > 1 {
		e.loop(nests[1:], false, take)
	} else {
		take(nests[0].filter)
	}
}

func (e *emitter) loopCondition(n nest) string {
	condition := fmt.Sprintf("t%d < %s", n.counter, e.as(wholeType, n.to))
	if n.step < 0 {
		condition = fmt.Sprintf("t%d > %s", n.counter, e.as(wholeType, n.to))
	}
	for _, end := range []int{n.from, n.to} {
		if !e.nodes[end].whole {
			condition = fmt.Sprintf("RANGE_END(%s) && %s", e.as(scalarType, end), condition)
		}
	}
	return condition
}

// advise tells the compiler whether to unroll the first of nests. Short innermost loops over genes or
// arrays are unrolled, which lets a GPU keep those in registers. Costly ones are not: that compiles slowly, and takes registers.
func (e *emitter) advise(nests []nest, shared bool) {
	n := nests[0]
	has := func(k kind) bool {
		return slices.ContainsFunc(n.body, func(ins instruction) bool { return ins.kind == k })
	}
	cost, isShort := bodyCost(n), !n.isOverTable() && e.length(n) > 0 && e.length(n)*len(n.body) <= 512
	switch {
	case len(nests) > 1 || has(foldNode) || has(arrayNode):
		e.line("KEEP_LOOP")
	case isShort && (has(geneNode) && cost <= costlyBody || has(elementNode) && cost <= cheapBody):
		e.line("UNROLL_ON_GPU")
	case cost > costlyBody || cost > cheapBody && (isShort || n.isOverTable()):
		e.line("KEEP_LOOP")
	case shared && len(n.body) <= 32:
		e.line("UNROLL_SHARE")
	}
}

// bodyCost is the arithmetic on vectors in a loop's own body, in additions.
func bodyCost(n nest) (cost int) {
	for _, ins := range n.body {
		if ins.kind == applyNode && ins.varying {
			cost += ins.op.cost
		}
	}
	return cost
}

func (e *emitter) accumulate(ins *instruction, filter int) {
	t, total := typeOf(ins.node), fmt.Sprintf("t%d", ins.out)
	assign := func(to, value string) {
		if always, known := e.nodes[filter].constant(); !known || always == 0 {
			value = fmt.Sprintf("%s ? (%s) : %s", e.holds(filter), value, to)
		}
		e.line("%s = %s;", to, value)
	}
	term := e.as(t, ins.in[0])
	next := applied(ins.folding.step, t, total, term)
	if !ins.folding.startsFromFirst() {
		assign(total, next)
		return
	}
	started := fmt.Sprintf("started%d", ins.out)
	assign(total, fmt.Sprintf("%s != (%s)0 ? (%s) : %s", started, t, next, term))
	assign(started, "("+t+")1")
}
