package formula

import (
	"math"
	"slices"
)

// What depends on loops' counters and on no gene, such as log(t) in a fit, is
// the same in every evaluation. The host works it out once, and the device looks it up.

const (
	leastHoisted = 8       // additions, or their like; a lookup costs a few
	mostHoisted  = 1 << 22 // numbers, in all tables together
)

// table is a node's value at each combination of its loops' counters.
type table struct {
	start int    // among the hoisted numbers
	axes  []axis // the outermost first
}

// axis gives each value of a counter a place.
type axis struct{ counter, least, stride, length int }

func (h *hoisted) axisOf(l *loop) axis {
	return axis{h.counters[l], int(l.counter.span.lo), int(math.Abs(l.step)), axisLength(l.counter)}
}

// axisLength bounds the number of values that a counter takes in one run of its loop.
func axisLength(counter *node) int {
	return int((counter.span.hi-counter.span.lo)/math.Abs(counter.loop.step)) + 1
}

// hoisted is the tables of a program, by the register that each stands for.
type hoisted struct {
	*Program
	tables  map[int]table
	numbers []float64

	counters map[*loop]int
	costs    map[*node]float64
}

func (p *Program) hoist() *hoisted {
	h := &hoisted{Program: p, tables: map[int]table{}, counters: map[*loop]int{}, costs: map[*node]float64{}}
	h.choose(p.body)
	if len(h.tables) > 0 {
		h.fill(p.start(nil), p.body)
	}
	return h
}

// choose makes a table of each costly number that is an operand of something that depends on the genes. Indices
// stay as they are, since a compiler can often make constants of them.
func (h *hoisted) choose(body []instruction) {
	for _, ins := range body {
		if !ins.varying {
			continue
		}
		operands := map[kind][]int{
			applyNode: ins.in[:2], selectNode: ins.in[:], guardNode: ins.in[2:],
			foldNode: ins.in[:1], arrayNode: ins.in[:1], listNode: ins.parts,
		}[ins.kind]
		for _, n := range ins.nests {
			h.counters[n.loop] = n.counter
			h.choose(n.body)
			operands = append(slices.Clip(operands), n.filter)
		}
		for _, register := range operands {
			h.consider(register)
		}
	}
}

func (h *hoisted) consider(register int) {
	n := h.nodes[register]
	if _, done := h.tables[register]; done || n.varying || n.whole || h.cost(n) < leastHoisted {
		return
	}
	t, size := table{start: len(h.numbers)}, 1.0
	for _, l := range n.loops {
		a := h.axisOf(l)
		t.axes, size = append(t.axes, a), size*float64(a.length)
	}
	if float64(t.start)+size <= mostHoisted {
		h.tables[register], h.numbers = t, append(h.numbers, make([]float64, int(size))...)
	}
}

// cost is roughly what working a node out takes, inside its loops.
func (h *hoisted) cost(n *node) float64 {
	cost, known := h.costs[n]
	switch {
	case known || n.whole || len(n.loops) == 0:
		return cost
	case n.folding != nil:
		cost = leastHoisted
	case n.kind == applyNode:
		cost = float64(n.op.cost)
	}
	for _, operand := range slices.Compact(slices.Clone(n.operands())) {
		cost += h.cost(operand)
	}
	h.costs[n] = cost
	return cost
}

// fill computes the tables, by running one evaluation without the instructions that depend on
// the genes.
func (h *hoisted) fill(m *machine, body []instruction) {
	for i := range body {
		ins := &body[i]
		if ins.varying {
			h.fillLoops(m, ins.nests)
			continue
		}
		m.run(body[i : i+1])
		if t, ok := h.tables[ins.out]; ok {
			at := 0
			for _, a := range t.axes {
				at = at*a.length + (int(m.r[a.counter])-a.least)/a.stride
			}
			h.numbers[t.start+at] = m.r[ins.out]
		}
	}
}

func (h *hoisted) fillLoops(m *machine, nests []nest) {
	if len(nests) == 0 {
		return
	}
	n := &nests[0]
	for i := range m.trips(n) {
		m.count(n, i)
		h.fill(m, n.body)
		h.fillLoops(m, nests[1:])
	}
}
