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
	// A loop whose body costs more additions than this gains little by being unrolled, and compiles slowly.
	mostUnrolledBody = 100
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
// order of min and max decides whether a NaN comes through, so those stay whole.
func (p *Program) shared(ins *instruction) bool {
	return ins.kind == foldNode && ins.varying && len(ins.loops) == 0 && !ins.folding.startsFromFirst() &&
		p.isLong(ins.nests[0], leastShared) && math.Abs(ins.nests[0].step) <= 1<<16
}

// Breadth is the length of the longest loop that a sub-group can share.
func (p *Program) Breadth() (breadth int) {
	for i := range p.body {
		if ins := &p.body[i]; p.shared(ins) && p.length(ins.nests[0]) >= leastShared {
			breadth = max(breadth, p.length(ins.nests[0]))
		}
	}
	return breadth
}

func (e *emitter) fold(ins *instruction) {
	t, outer := typeOf(ins.node), ins.nests[0]
	e.line("%s t%d = %s;", t, ins.out, e.literal(ins.folding.empty))
	if ins.folding.startsFromFirst() {
		e.line("%s started%d = 0;", t, ins.out)
	}
	long := ins.varying && ins.folding.fold == folds["sum"] && e.isLong(outer, longSum)
	carry := fmt.Sprintf("carry(&t%d, &total%[1]d, &lost%[1]d);", ins.out)
	if long {
		e.line("vreal total%d = 0, lost%[1]d = 0;", ins.out)
		e.line("uint terms%d = 0;", ins.out)
	}
	e.loop(ins.nests, e.shared(ins), func(filter int) { e.accumulate(ins, filter) }, func() {
		if long {
			e.line("if (++terms%d %% 64 == 0) %s", ins.out, carry)
		}
	})
	if long {
		e.line("%s t%d = total%[2]d;", carry, ins.out)
	}
	if e.shared(ins) {
		e.line("t%d = subgroup_reduce(sg, t%[1]d, %t);", ins.out, ins.folding.fold == folds["prod"])
	}
}

// loop writes nests. It calls take at the end of the innermost, and last at the end of the outermost.
func (e *emitter) loop(nests []nest, shared bool, take func(filter int), last func()) {
	n := nests[0]
	switch innermost := len(nests) == 1; {
	case innermost && e.unrolls(n):
		e.line("UNROLL_ON_GPU")
	case innermost && shared && len(n.body) <= 32 && !hasLoops(n):
		e.line("UNROLL_SHARE")
	case !innermost || hasLoops(n) || bodyCost(n) > mostUnrolledBody:
		e.line("KEEP_LOOP")
	}
	if shared {
		length := e.integer(e.length(n), n.loop.counter.source, n.loop)
		e.line("FOR_MY_SHARE(t%d, %s, %d, %s) {", n.counter, e.as(wholeType, n.from), int(n.step), length)
	} else {
		e.line("for (int t%[1]d = %[2]s; %[3]s; t%[1]d += %[4]d) {", n.counter, e.as(wholeType, n.from), e.loopCondition(n), int(n.step))
	}
	e.block(func() {
		e.instructions(n.body)
		if len(nests) > 1 {
			e.loop(nests[1:], false, take, func() {})
		} else {
			take(n.filter)
		}
		last()
	})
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

// unrolls picks the short innermost loops over genes or arrays. Unrolled, they let a GPU
// keep those in registers.
func (e *emitter) unrolls(n nest) bool {
	reads := slices.ContainsFunc(n.body, func(ins instruction) bool { return ins.kind == geneNode || ins.kind == elementNode })
	return reads && !hasLoops(n) && !n.isOverTable() && e.length(n) > 0 && e.length(n)*len(n.body) <= 512 && bodyCost(n) <= mostUnrolledBody
}

func hasLoops(n nest) bool {
	return slices.ContainsFunc(n.body, func(ins instruction) bool { return ins.nests != nil })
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
