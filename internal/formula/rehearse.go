package formula

import (
	"math"
	"slices"
)

// rehearsal runs a program without knowing the genes. Whatever does not depend
// on them is computed exactly, every index and range included. A bad one
// taints its register, the taint spreads to all that is computed from it, and
// a choice that is known passes on only the side that it takes. So
// "x[i+1] if i < 3 else 0" is accepted, and "x[i+1]" alone is refused.
type rehearsal struct {
	machine
	*Program
	taints []func() // each fails with its reason
	steps  *int
	work   float64
}

// rehearse refuses p if a result is tainted or too much work. It records the
// work, and returns the first, which means something only if no gene is in it.
func (p *Program) rehearse(steps *int) float64 {
	h := rehearsal{
		machine: machine{r: slices.Clone(p.registers), data: p.data},
		Program: p, taints: make([]func(), len(p.nodes)), steps: steps,
	}
	h.run(p.body)
	for _, register := range p.results {
		if fail := h.taints[register]; fail != nil {
			fail()
		}
	}
	p.work = max(1, h.work)
	return h.r[p.results[0]]
}

func (h *rehearsal) run(body []instruction) {
	for i := range body {
		ins := &body[i]
		h.taints[ins.out] = nil
		if ins.kind == foldNode {
			total := accumulator{fold: ins.folding.fold, value: ins.folding.empty}
			h.loop(ins, ins.nests, true, &total)
			h.r[ins.out] = total.value
			continue
		}
		if h.work++; ins.kind == applyNode {
			h.work += float64(ins.op.cost - 1)
		}
		if !ins.varying {
			h.r[ins.out] = h.compute(ins)
		}
		h.spread(ins)
	}
}

func (h *rehearsal) known(register int) bool { return !h.nodes[register].varying }

func (h *rehearsal) taint(register int, fail func()) {
	if h.taints[register] == nil {
		h.taints[register] = fail
	}
}

func (h *rehearsal) spread(ins *instruction) {
	first := ins.in[0]
	h.taint(ins.out, h.taints[first])
	switch {
	case ins.kind == selectNode && h.known(first):
		h.taint(ins.out, h.taints[ins.in[int(pick(h.r[first] != 0, 1, 2))]])
		return
	case ins.kind == guardNode && h.known(first) && h.known(ins.in[1]):
		if index, length := h.r[first], h.r[ins.in[1]]; !inside(index, length) {
			h.taint(ins.out, func() { ins.site.refuse(index, length) })
		}
	}
	for i, arg := range ins.args {
		if arg != nil {
			h.taint(ins.out, h.taints[ins.in[i]])
		}
	}
}

func (s site) refuse(index, length float64) {
	switch {
	case index != math.Trunc(index):
		s.fail(`the index of %s is %v, not a whole number; "//" divides and rounds down`, s.array, index)
	case index < 0:
		s.fail(`the index of %s reaches %v, but its elements are 0 to %v; to wrap round, add "%% %v"`, s.array, index, length-1, length)
	default:
		s.fail("the index of %s reaches %v, but its elements are 0 to %v", s.array, index, length-1)
	}
}

// loop rehearses nests; wanted is whether the filters outside them may hold.
func (h *rehearsal) loop(ins *instruction, nests []nest, wanted bool, total *accumulator) {
	n := &nests[0]
	for _, end := range [...]int{n.from, n.to} {
		if x := h.r[end]; wanted {
			h.taint(ins.out, h.taints[end])
			if !isRangeEnd(x) {
				h.taint(ins.out, func() { n.place.fail("a range needs whole numbers up to %d, not %v", maxWhole, x) })
			}
		}
	}
	count := trips(h.r[n.from], h.r[n.to], n.step)
	all, before := count, h.work
	if count > 100 && ins.varying && h.isUniform(nests) && !slices.ContainsFunc(h.taints, func(fail func()) bool { return fail != nil }) {
		count = min(1, count) // One trip shows what all do.
	} else if float64(*h.steps)+float64(count)*h.leastSteps(nests) > maxSteps {
		n.place.fail("checking the indices and constants of this loop takes more than %d operations", maxSteps)
	}
	*h.steps += count * (1 + len(n.body))
	h.work += float64(count)
	for i := range count {
		h.r[n.counter] = h.r[n.from] + float64(i)*n.step
		h.run(n.body)
		h.taint(ins.out, h.taints[n.filter])
		passes := !h.known(n.filter) || h.r[n.filter] != 0
		if len(nests) > 1 {
			h.loop(ins, nests[1:], passes, total)
		} else if passes {
			h.taint(ins.out, h.taints[ins.in[0]])
			total.add(h.r[ins.in[0]])
		}
	}
	h.work += (h.work - before) * float64(all-count)
	if limit := max(maxWork, maxWorkEach*float64(len(h.machine.data))); h.work > limit {
		n.place.fail("one evaluation takes more than %.3g operations", limit)
	}
}

// isUniform reports whether loops have no index to check, and the same inner
// lengths on every trip.
func (h *rehearsal) isUniform(nests []nest) bool {
	for i, n := range nests {
		if i > 0 && h.length(n) == 0 || slices.ContainsFunc(n.body, func(ins instruction) bool {
			return ins.kind == guardNode && h.known(ins.in[0]) ||
				ins.kind == foldNode && (!ins.varying || h.length(ins.nests[0]) == 0 || !h.isUniform(ins.nests))
		}) {
			return false
		}
	}
	return true
}

// leastSteps is a lower bound on one trip round nests[0], so that vast loops
// of constant length are refused without being run.
func (h *rehearsal) leastSteps(nests []nest) float64 {
	steps := float64(1 + len(nests[0].body))
	inner := func(nests []nest) {
		if len(nests) > 0 && !h.isUniform(nests) {
			steps += float64(h.length(nests[0])) * h.leastSteps(nests)
		}
	}
	inner(nests[1:])
	for i := range nests[0].body {
		inner(nests[0].body[i].nests)
	}
	return steps
}
