package formula

import "math"

// Lanes is the most points that a Batch takes at once.
const Lanes = 64

// vector is one number of each point.
type vector = [Lanes]float64

// Batch evaluates a program at many points at once, with the same results as
// Evaluate. Each instruction is decoded once for all of them, which makes it several
// times faster. It serves one goroutine at a time.
type Batch struct {
	*Program
	machine           // computes what no gene affects, which all points share
	v        []vector // by register
	vCells   []vector // of the arrays that depend on the genes
	isShared []bool   // for a register of the machine that is copied into v
	points   [][]float64
	stride   int // between the rows that are gone through
}

// Batch returns a new batch of the program.
func (p *Program) Batch() *Batch {
	b := &Batch{Program: p, machine: *p.start(nil), v: make([]vector, len(p.nodes)), vCells: make([]vector, p.cells), isShared: make([]bool, len(p.nodes))}
	b.markShared(p.body)
	for _, register := range p.results {
		b.isShared[register] = !p.nodes[register].varying
	}
	for register := range b.v {
		b.share(register)
	}
	return b
}

func (b *Batch) markShared(body []instruction) {
	mark := func(register int) { b.isShared[register] = !b.nodes[register].varying }
	walk(body, func(ins *instruction) {
		switch {
		case !ins.varying:
		case ins.kind == applyNode:
			mark(ins.in[0])
			mark(ins.in[1])
		case ins.kind == selectNode && ins.args[0].varying:
			mark(ins.in[1])
			mark(ins.in[2])
		case ins.nests != nil:
			mark(ins.in[0])
		default:
			for _, part := range ins.parts {
				mark(part)
			}
		}
	})
}

func (b *Batch) share(register int) {
	if b.isShared[register] {
		fill(&b.v[register], b.r[register])
	}
}

func fill(v *vector, x float64) {
	for lane := 0; lane < Lanes; lane += 4 {
		v[lane], v[lane+1], v[lane+2], v[lane+3] = x, x, x, x
	}
}

// Evaluate computes the program's values at up to Lanes points, for Value to return.
func (b *Batch) Evaluate(points [][]float64) { b.EvaluateRows(points, 1) }

// EvaluateRows is Evaluate with only every stride-th row, from the row stride/2 on,
// in each sum over the rows that depends on the genes.
func (b *Batch) EvaluateRows(points [][]float64, stride int) {
	b.points, b.stride = points, stride
	if b.Integrates() {
		b.evaluateEach()
		return
	}
	b.runLanes(b.body)
}

// evaluateEach takes one point after another, with all of its rows: each has its own steps to integrate.
func (b *Batch) evaluateEach() {
	for lane, genes := range b.points {
		b.genes, b.solution = genes, nil
		b.run(b.body)
		for _, register := range b.results {
			b.v[register][lane] = b.r[register]
		}
	}
}

// Value is one of the program's values at one of the last points.
func (b *Batch) Value(result, point int) float64 { return b.v[b.results[result]][point] }

func (b *Batch) runLanes(body []instruction) {
	for i := range body {
		switch ins := &body[i]; {
		case !ins.varying:
			b.run(body[i : i+1])
			b.share(ins.out)
		case ins.kind == foldNode:
			b.foldLanes(ins)
		case ins.kind == applyNode:
			applyToLanes(ins.op, b.v[ins.out][:len(b.points)], &b.v[ins.in[0]], &b.v[ins.in[1]])
		case ins.kind == geneNode && !ins.args[0].varying:
			out, gene := &b.v[ins.out], int(b.r[ins.in[0]])
			for lane, genes := range b.points {
				out[lane] = genes[gene]
			}
		case ins.kind == selectNode && ins.args[0].varying:
			out, condition, yes, no := &b.v[ins.out], &b.v[ins.in[0]], &b.v[ins.in[1]], &b.v[ins.in[2]]
			for lane := range b.points {
				out[lane] = pick(condition[lane] != 0, yes[lane], no[lane])
			}
		case ins.kind == arrayNode || ins.kind == listNode:
			b.fillLanes(ins)
		case ins.kind == elementNode && !ins.args[0].varying:
			copy(b.v[ins.out][:len(b.points)], b.vCells[ins.first+int(b.r[ins.in[0]])][:])
		case ins.kind == elementNode && ins.args[1].varying:
			for lane, offset := range b.v[ins.in[0]][:len(b.points)] {
				b.v[ins.out][lane] = b.vCells[ins.first+int(offset)][lane]
			}
		default:
			b.computeEach(ins)
		}
	}
}

// computeEach has the machine compute an instruction for one point after another.
func (b *Batch) computeEach(ins *instruction) {
	for lane, genes := range b.points {
		for _, register := range ins.in {
			if b.nodes[register].varying {
				b.r[register] = b.v[register][lane]
			}
		}
		b.genes = genes
		b.v[ins.out][lane] = b.compute(ins)
	}
}

// applyToLanes gives the commonest operations loops of their own, since a call would cost more than they do.
func applyToLanes(o *op, out []float64, first, second *vector) {
	a, b := first[:len(out)], second[:len(out)]
	switch o {
	case addition:
		for i := range out {
			out[i] = a[i] + b[i]
		}
	case subtraction:
		for i := range out {
			out[i] = a[i] - b[i]
		}
	case multiplication:
		for i := range out {
			out[i] = a[i] * b[i]
		}
	case division:
		for i := range out {
			out[i] = a[i] / b[i]
		}
	case negation:
		for i := range out {
			out[i] = -a[i]
		}
	case exponential:
		for i := range out {
			out[i] = math.Exp(a[i])
		}
	default:
		for i := range out {
			out[i] = o.eval(a[i], b[i])
		}
	}
}

func (b *Batch) foldLanes(ins *instruction) {
	f, total, term := ins.folding.fold, &b.v[ins.out], &b.v[ins.in[0]]
	filter := ins.nests[len(ins.nests)-1].filter
	fill(total, f.empty)
	if !f.startsFromFirst() && !b.nodes[filter].varying {
		b.loopLanes(ins.nests, func() {
			if b.r[filter] != 0 {
				applyToLanes(f.step, total[:len(b.points)], total, term)
			}
		})
		return
	}
	var started [Lanes]bool
	b.loopLanes(ins.nests, func() {
		for lane := range b.points {
			if pick(b.nodes[filter].varying, b.v[filter][lane], b.r[filter]) != 0 {
				one := accumulator{f, total[lane], started[lane]}
				one.add(term[lane])
				total[lane], started[lane] = one.value, true
			}
		}
	})
}

func (b *Batch) fillLanes(ins *instruction) {
	cells := b.vCells[ins.first:]
	for i, part := range ins.parts {
		cells[i] = b.v[part]
	}
	if ins.kind == arrayNode {
		b.loopLanes(ins.nests, func() { cells[0], cells = b.v[ins.in[0]], cells[1:] })
	}
}

func (b *Batch) loopLanes(nests []nest, innermost func()) {
	n, stride := &nests[0], 1
	if n.isRows {
		stride = b.stride
	}
	for i, trips := stride/2, b.trips(n); i < trips; i += stride {
		b.count(n, i)
		b.share(n.counter)
		b.runLanes(n.body)
		if len(nests) > 1 {
			b.loopLanes(nests[1:], innermost)
		} else {
			innermost()
		}
	}
}
