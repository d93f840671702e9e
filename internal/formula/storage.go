package formula

import "slices"

// An array that is read more than once is stored, and so computed once. One that is
// read once is computed where it is read, which needs no memory and lets a sub-group share the work.

// maxStored is the most numbers that an evaluation stores at one time. Each work-item of a
// GPU needs that much private memory, and each core of a CPU that much stack for each lane.
const maxStored = 4096

// maxGrowth is the operations that recomputing may add, beyond a few times those that were written.
const maxGrowth = 20_000

// schedule returns the program of roots. Past maxStored it recomputes more and more
// arrays, the cheap ones first; if that is not enough, the program is not fit for a device.
func (g *graph) schedule(roots ...*node) *Program {
	if !slices.ContainsFunc(roots, (*node).usesArrays) {
		return g.order(roots)
	}
	readings := surveyReadings(roots)
	var p *Program
	for _, alsoRecomputes := range []func(a *node) bool{
		func(a *node) bool { return a.size > maxStored },
		func(a *node) bool { return a.size > maxStored || !readings[a].hasLoops },
		func(*node) bool { return true },
	} {
		recomputed := map[*node]bool{}
		for a, r := range readings {
			recomputed[a] = r.isSparing(a) || alsoRecomputes(a)
		}
		rewritten, err := g.recomputeArrays(roots, recomputed)
		if err != nil {
			break
		}
		p = g.order(rewritten)
		if p.stored <= maxStored {
			break
		}
	}
	if p == nil {
		return g.order(roots)
	}
	return p
}

func (p *Program) checkStorage() {
	if p.stored > maxStored {
		p.largest.fail("the arrays that must be kept at one time have %d numbers, and the most is %d; this is the largest", p.stored, maxStored)
	}
}

func (g *graph) recomputeArrays(roots []*node, recomputed map[*node]bool) (_ []*node, err error) {
	defer catch(&err)
	defer func(operations int) { g.operations = operations }(g.operations) // They count only what the user wrote.
	r := rewriting{graph: g, enters: (*node).usesArrays, recomputed: recomputed, limit: 4*g.operations + maxGrowth}
	return r.rewriteAll(roots, newFrame(nil)), nil
}

func (n *node) usesArrays() bool { return n.arrays }

// reading is how an array is read.
type reading struct {
	places   int     // in the program
	reads    float64 // for each time that the array is computed
	terms    float64 // that computing it takes
	hasLoops bool    // its term has loops of its own
}

// isSparing reports whether to recompute costs no more than to store, and writes the term out once, or seldom.
func (r *reading) isSparing(a *node) bool {
	return r.places == 1 && r.reads <= r.terms || 4*r.reads <= min(r.terms, float64(a.size))
}

func surveyReadings(roots []*node) map[*node]*reading {
	readings, seen := map[*node]*reading{}, map[*node]bool{}
	runs := map[*loop]float64{nil: 1} // of each loop's body, in one evaluation
	hasLoops := map[*loop]bool{}
	var visit func(n *node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		outer := n.innermost()
		times := runs[outer]
		if n.folding != nil {
			hasLoops[outer] = true
			for _, l := range n.folding.levels {
				times *= l.counter.mostTrips()
				runs[l.counter.loop] = times
			}
		}
		for _, operand := range n.operands() {
			visit(operand)
		}
		switch {
		case n.kind == arrayNode:
			readings[n] = &reading{terms: times / runs[outer]}
			readings[n].hasLoops = slices.ContainsFunc(n.folding.levels, func(l level) bool { return hasLoops[l.counter.loop] })
		case n.kind == elementNode && n.args[1].kind == arrayNode:
			r := readings[n.args[1]]
			r.places, r.reads = r.places+1, r.reads+times/runs[n.args[1].innermost()]
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return readings
}

// mostTrips bounds the trips round a counter's loop. One over a table counts as far
// longer than others, so that what is stored does not change with the number of rows.
func (n *node) mostTrips() float64 {
	trips := float64(axisLength(n))
	if n.loop.isOverTable() {
		trips *= maxLength
	}
	return trips
}

// shareStorage lets each array of the outermost body take the place on a device of an
// earlier one that is no longer read, and counts the numbers that are stored.
func (p *Program) shareStorage() {
	lastRead, largest := map[int]int{}, 0
	p.places = map[int]int{}
	store := func(ins *instruction) {
		p.stored += ins.size
		if ins.size > largest {
			largest, p.largest = ins.size, ins.site.place
		}
	}
	for at := range p.body {
		walk(p.body[at:at+1], func(ins *instruction) {
			if ins.kind == elementNode {
				lastRead[ins.in[1]] = at
			} else if ins != &p.body[at] {
				store(ins)
			}
		})
	}
	type layout struct {
		size    int
		varying bool
	}
	free, freed := map[layout][]int{}, map[int][]*instruction{}
	for at := range p.body {
		if ins := &p.body[at]; ins.size > 0 {
			l := layout{ins.size, ins.varying}
			if last := len(free[l]) - 1; last >= 0 {
				p.places[ins.out], free[l] = free[l][last], free[l][:last]
			} else {
				p.places[ins.out] = ins.out
				store(ins)
			}
			freed[lastRead[ins.out]] = append(freed[lastRead[ins.out]], ins)
		}
		for _, dead := range freed[at] {
			l := layout{dead.size, dead.varying}
			free[l] = append(free[l], p.places[dead.out])
		}
	}
}
