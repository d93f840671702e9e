package formula

import (
	"math"
	"slices"
)

// dryRunner runs a program without knowing the genes. Whatever does not depend
// on them is computed exactly, every index and range included. A bad one
// taints its register, the taint spreads to all that is computed from it, and
// a choice that is known passes on only the side that it takes. So
// "x[i+1] if i < 3 else 0" is accepted, and "x[i+1]" alone is refused.
type dryRunner struct {
	*machine
	*Program
	taints     []func() // each fails with its reason; an array has that of any of its cells
	cellTaints []func()
	steps      *int
	arrayWork  float64
	work       float64
}

// dryRun refuses p if a result is tainted or takes too much work, and records the work.
func (p *Program) dryRun(steps *int) *dryRunner {
	d := p.rehearse(steps)
	for _, register := range p.results {
		if fail := d.taints[register]; fail != nil {
			fail()
		}
	}
	p.work, p.arrayWork = max(1, d.work), d.arrayWork
	return d
}

// rehearse is a dry run that refuses only too much work.
func (p *Program) rehearse(steps *int) *dryRunner {
	d := &dryRunner{machine: p.start(nil), Program: p, taints: make([]func(), len(p.nodes)), cellTaints: make([]func(), p.cells), steps: steps}
	d.run(p.body)
	return d
}

// result is the first one, which is meaningful only if it depends on no gene.
func (d *dryRunner) result() float64 { return d.r[d.results[0]] }

// array is the result of a program that computes one array of constants, or nil if that is tainted.
func (d *dryRunner) array() []float64 {
	if d.taints[d.results[0]] != nil {
		return nil
	}
	return d.machine.cells[d.body[len(d.body)-1].first:]
}

func (d *dryRunner) run(body []instruction) {
	for i := range body {
		ins := &body[i]
		d.taints[ins.out] = nil
		switch ins.kind {
		case foldNode:
			total := accumulator{fold: ins.folding.fold, value: ins.folding.empty}
			d.loop(ins, ins.nests, true, total.add)
			d.r[ins.out] = total.value
		case arrayNode, listNode:
			d.fill(ins)
		default:
			d.work++
			if ins.kind == applyNode {
				d.work += float64(ins.op.cost - 1)
			}
			if !ins.varying {
				d.r[ins.out] = d.compute(ins)
			}
			d.spread(ins)
		}
	}
}

// fill taints each cell of an array apart, so that a bad one matters only if it is read.
func (d *dryRunner) fill(ins *instruction) {
	at, before := ins.first, d.work
	keep := func(register int) {
		d.machine.cells[at], d.cellTaints[at] = d.r[register], d.taints[register]
		d.taint(ins.out, d.taints[register])
		at++
	}
	for _, part := range ins.parts {
		keep(part)
	}
	d.work += float64(len(ins.parts))
	if ins.kind == arrayNode {
		d.loop(ins, ins.nests, true, func(float64) { keep(ins.in[0]) })
	}
	if len(ins.loops) == 0 {
		d.arrayWork += d.work - before
	}
	clear(d.machine.cells[at : ins.first+ins.size])
	clear(d.cellTaints[at : ins.first+ins.size])
}

func (d *dryRunner) known(register int) bool { return !d.nodes[register].varying }

func (d *dryRunner) taint(register int, fail func()) {
	if d.taints[register] == nil {
		d.taints[register] = fail
	}
}

func (d *dryRunner) spread(ins *instruction) {
	first := ins.in[0]
	d.taint(ins.out, d.taints[first])
	switch {
	case ins.kind == selectNode && d.known(first):
		d.taint(ins.out, d.taints[ins.in[int(pick(d.r[first] != 0, 1, 2))]])
		return
	case ins.kind == elementNode && d.known(first):
		d.taint(ins.out, d.cellTaints[ins.first+int(d.r[first])])
		return
	case ins.kind == guardNode && d.known(first) && d.known(ins.in[1]):
		if index, length := d.r[first], d.r[ins.in[1]]; !inside(index, length) {
			d.taint(ins.out, func() { ins.site.refuse(index, length) })
		}
	}
	for _, part := range ins.parts {
		d.taint(ins.out, d.taints[part])
	}
	for i, arg := range ins.args {
		if arg != nil {
			d.taint(ins.out, d.taints[ins.in[i]])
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

// loop runs nests; wanted is whether the filters outside them may hold.
func (d *dryRunner) loop(ins *instruction, nests []nest, wanted bool, add func(term float64)) {
	n := &nests[0]
	for _, end := range [...]int{n.from, n.to} {
		if x := d.r[end]; wanted {
			d.taint(ins.out, d.taints[end])
			if !isRangeEnd(x) {
				d.taint(ins.out, func() { n.place.fail("a range needs whole numbers up to %d, not %v", maxWhole, x) })
			}
		}
	}
	count := d.trips(n)
	all, before := count, d.work
	if count > 100 && ins.varying && d.isUniform(nests) && !slices.ContainsFunc(d.taints, func(fail func()) bool { return fail != nil }) {
		count = min(1, count) // All trips do the same work, so one is enough.
	} else if float64(*d.steps)+float64(count)*d.leastSteps(nests) > maxSteps {
		n.place.fail("checking the indices and constants of this loop takes more than %d operations", maxSteps)
	}
	*d.steps += count * (1 + len(n.body))
	d.work += float64(count)
	for i := range count {
		d.count(n, i)
		d.run(n.body)
		d.taint(ins.out, d.taints[n.filter])
		passes := !d.known(n.filter) || d.r[n.filter] != 0
		if len(nests) > 1 {
			d.loop(ins, nests[1:], passes, add)
		} else if passes {
			d.taint(ins.out, d.taints[ins.in[0]])
			add(d.r[ins.in[0]])
		}
	}
	d.work += (d.work - before) * float64(all-count)
	if limit := max(maxWork, maxWorkEach*float64(len(d.machine.data))); d.work > limit {
		n.place.fail("one evaluation takes more than %.3g operations", limit)
	}
}

// isUniform reports whether loops have no index to check, and the same inner
// lengths on every trip.
func (d *dryRunner) isUniform(nests []nest) bool {
	for i, n := range nests {
		if i > 0 && d.length(n) == 0 || slices.ContainsFunc(n.body, func(ins instruction) bool {
			return ins.kind == guardNode && d.known(ins.in[0]) ||
				ins.nests != nil && (!ins.varying || d.length(ins.nests[0]) == 0 || !d.isUniform(ins.nests))
		}) {
			return false
		}
	}
	return true
}

// leastSteps is a lower bound on one trip round nests[0], so that vast loops
// of constant length are refused without being run.
func (d *dryRunner) leastSteps(nests []nest) float64 {
	steps := float64(1 + len(nests[0].body))
	inner := func(nests []nest) {
		if len(nests) > 0 && !d.isUniform(nests) {
			steps += float64(d.length(nests[0])) * d.leastSteps(nests)
		}
	}
	inner(nests[1:])
	for i := range nests[0].body {
		inner(nests[0].body[i].nests)
	}
	return steps
}
