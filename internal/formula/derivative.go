package formula

import (
	"iter"
	"slices"
)

// Derivatives are taken in reverse mode (Griewank and Walther, 2008), so one
// pass gives those by every gene. There is no tape: each trip round a loop is
// run again and then reversed, so memory does not grow with a sum's length, and
// the work is about three evaluations, and one more for each fold inside a fold.
//
// A jump has no slope: nothing passes through a comparison, floor, an index, a
// filter or the condition of a choice.

// Gradient is the derivatives of one number by the genes.
type Gradient struct {
	Slopes []float64 // one for each gene
	Genes  []int     // those that the number was found to depend on; the other slopes are 0

	listed []bool
}

func newGradient(genes int) *Gradient {
	return &Gradient{Slopes: make([]float64, genes), listed: make([]bool, genes)}
}

func (g *Gradient) add(gene int, slope float64) {
	if !g.listed[gene] {
		g.Genes, g.listed[gene] = append(g.Genes, gene), true
	}
	g.Slopes[gene] += slope
}

func (g *Gradient) clear() {
	for _, gene := range g.Genes {
		g.Slopes[gene], g.listed[gene] = 0, false
	}
	g.Genes = g.Genes[:0]
}

// Differentiate computes the program's first value, and its gradient.
func (p *Program) Differentiate(genes []float64) (float64, *Gradient) {
	m := p.start(genes)
	defer p.release(m)
	m.run(p.body)
	return m.r[p.results[0]], m.reversal().gradientOf(p.results[0], p.body)
}

// Differentiate yields each number of All with its gradient, which the next overwrites.
func (s Series) Differentiate(genes []float64) iter.Seq2[float64, *Gradient] {
	return func(yield func(float64, *Gradient) bool) {
		m, sum := s.open(genes)
		defer s.program.release(m)
		s.differentiate(m, sum.nests, yield)
	}
}

// DifferentiateRows is Differentiate for the numbers of Rows: a block of the Jacobian.
func (s Series) DifferentiateRows(genes []float64, from, to int) iter.Seq2[float64, *Gradient] {
	return func(yield func(float64, *Gradient) bool) {
		m, sum := s.open(genes)
		defer s.program.release(m)
		s.differentiate(m, m.narrow(sum.nests, from, to), yield)
	}
}

func (s Series) differentiate(m *machine, nests []nest, yield func(float64, *Gradient) bool) {
	last := len(s.program.body) - 1
	before, sum := s.program.body[:last], &s.program.body[last]
	r, wanted := m.reversal(), true
	var shared map[int][]partial // the gradients of the folds that come before the loops
	m.loop(sum, nests, func(term float64) {
		if !wanted {
			return
		}
		r.gradient.clear()
		r.adjoints[sum.in[0]] = 1
		for _, n := range slices.Backward(nests) {
			r.reverse(n.body)
		}
		for i := len(before) - 1; i >= 0; i-- {
			out := before[i].out
			if before[i].kind != foldNode || r.adjoints[out] == 0 {
				r.reverse(before[i : i+1])
				continue
			}
			if shared == nil {
				shared = map[int][]partial{}
			}
			if _, done := shared[out]; !done {
				shared[out] = m.newReversal().gradientOf(out, before[:i+1]).partials()
			}
			for _, p := range shared[out] {
				r.gradient.add(p.gene, chain(r.adjoints[out], p.slope))
			}
			r.adjoints[out] = 0
		}
		wanted = yield(term, r.gradient)
	})
}

// partial is one slope of a gradient.
type partial struct {
	gene  int
	slope float64
}

func (g *Gradient) partials() (partials []partial) {
	for _, gene := range g.Genes {
		partials = append(partials, partial{gene, g.Slopes[gene]})
	}
	return partials
}

// reversal goes backwards through what a machine has run.
type reversal struct {
	*machine
	adjoints     []float64 // the derivative of the result by each register, until it is passed on
	cellAdjoints []float64 // the same for arrays, whose registers only say whether any is other than 0
	gradient     *Gradient
}

func (m *machine) newReversal() *reversal {
	return &reversal{m, make([]float64, len(m.r)), make([]float64, len(m.cells)), newGradient(len(m.genes))}
}

// reversal returns the machine's own. A pass leaves adjoints only where they are never passed on, so it can serve again.
func (m *machine) reversal() *reversal {
	if m.reverser == nil || len(m.reverser.gradient.Slopes) != len(m.genes) {
		m.reverser = m.newReversal()
	}
	return m.reverser
}

// gradientOf differentiates a register of body, which has been run.
func (r *reversal) gradientOf(register int, body []instruction) *Gradient {
	r.gradient.clear()
	r.adjoints[register] = 1
	r.reverse(body)
	return &Gradient{Slopes: slices.Clone(r.gradient.Slopes), Genes: slices.Clone(r.gradient.Genes)}
}

// chain multiplies two slopes. Zero times infinity or NaN is zero, so that what has no
// effect on a result, such as a row of weight 0, cannot spoil its derivatives.
func chain(outer, inner float64) float64 {
	if outer == 0 || inner == 0 {
		return 0
	}
	return outer * inner
}

// reverse hands the adjoint of each instruction on to its operands, from the last to the first.
func (r *reversal) reverse(body []instruction) {
	values, adjoints := r.r, r.adjoints
	for i := len(body) - 1; i >= 0; i-- {
		ins := &body[i]
		adjoint := adjoints[ins.out]
		if adjoint == 0 || !ins.varying {
			continue
		}
		adjoints[ins.out] = 0
		switch a, b := ins.in[0], ins.in[1]; ins.code {
		case addCode:
			adjoints[a] += adjoint
			adjoints[b] += adjoint
		case subtractCode:
			adjoints[a] += adjoint
			adjoints[b] -= adjoint
		case multiplyCode:
			adjoints[a] += chain(adjoint, values[b])
			adjoints[b] += chain(adjoint, values[a])
		case geneCode:
			r.gradient.add(int(values[a]), adjoint)
		case elementCode:
			if ins.args[1].varying {
				r.cellAdjoints[ins.first+int(values[a])] += adjoint
				adjoints[b] = 1
			}
		case sumCode:
			r.reverseSum(ins, adjoint)
		default:
			r.pass(ins, adjoint)
		}
	}
}

// pass reverses the instructions that reverse has no case for.
func (r *reversal) pass(ins *instruction, adjoint float64) {
	a, b := r.r[ins.in[0]], r.r[ins.in[1]]
	switch ins.kind {
	case applyNode:
		if ins.op.slopes != nil {
			byA, byB := ins.op.slopes(a, b, r.r[ins.out])
			r.adjoints[ins.in[0]] += chain(adjoint, byA)
			r.adjoints[ins.in[1]] += chain(adjoint, byB)
		}
	case selectNode:
		r.adjoints[ins.in[int(pick(a != 0, 1, 2))]] += adjoint
	case stateNode:
		r.passState(ins, adjoint)
	case guardNode:
		r.adjoints[ins.in[2]] += pick(inside(a, b), adjoint, 0)
	case foldNode:
		r.unfold(ins, ins.nests, r.termAdjoints(ins, adjoint))
	case arrayNode, listNode:
		cells := r.cellAdjoints[ins.first:][:ins.size]
		for i, part := range ins.parts {
			r.adjoints[part] += cells[i]
		}
		if ins.kind == arrayNode {
			r.reverseCells(ins, ins.nests, cells)
		}
		clear(cells)
	}
}

func (r *reversal) reverseSum(ins *instruction, adjoint float64) {
	n := &ins.nests[0]
	for i := range r.trips(n) {
		r.count(n, i)
		r.run(n.body)
		if r.r[n.filter] != 0 {
			r.adjoints[ins.in[0]] += adjoint
			r.reverse(n.body)
		}
	}
}

// reverseCells is unfold for an array, given the adjoints of its cells; it returns those
// that are left. It skips the terms that had no effect, which for one row of a Jacobian may be most.
func (r *reversal) reverseCells(ins *instruction, nests []nest, cells []float64) []float64 {
	n := &nests[0]
	for i := range r.trips(n) {
		if len(nests) == 1 && cells[0] == 0 {
			cells = cells[1:]
			continue
		}
		r.count(n, i)
		r.run(n.body)
		if len(nests) > 1 {
			cells = r.reverseCells(ins, nests[1:], cells)
		} else {
			r.adjoints[ins.in[0]] += cells[0]
			cells = cells[1:]
		}
		r.reverse(n.body)
	}
	return cells
}

// termAdjoints returns a function that gives the adjoint of each term of a fold in turn.
func (r *reversal) termAdjoints(ins *instruction, adjoint float64) (next func() float64) {
	f := ins.folding.fold
	if f == folds["sum"] {
		return func() float64 { return adjoint }
	}
	terms := r.terms(ins, ins.nests)
	totals, total := []float64{f.empty}, accumulator{fold: f, value: f.empty}
	for _, term := range terms {
		total.add(term)
		totals = append(totals, total.value)
	}
	adjoints := make([]float64, len(terms))
	for i, term := range slices.Backward(terms) {
		byTotal, byTerm := f.step.slopes(totals[i], term, totals[i+1])
		if i == 0 && f.startsFromFirst() {
			byTerm = 1
		}
		adjoints[i], adjoint = chain(adjoint, byTerm), chain(adjoint, byTotal)
	}
	return func() float64 {
		first := adjoints[0]
		adjoints = adjoints[1:]
		return first
	}
}

// unfold runs a fold's loops again, and reverses each trip as it ends.
func (r *reversal) unfold(ins *instruction, nests []nest, nextAdjoint func() float64) {
	n := &nests[0]
	for i := range r.trips(n) {
		r.count(n, i)
		r.run(n.body)
		if len(nests) > 1 {
			r.unfold(ins, nests[1:], nextAdjoint)
		} else if r.r[n.filter] != 0 {
			r.adjoints[ins.in[0]] += nextAdjoint()
		}
		r.reverse(n.body)
	}
}
