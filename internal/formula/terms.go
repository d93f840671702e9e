package formula

import (
	"iter"
	"slices"
)

// maxForms is the most unlike terms that a sum is taken apart into. Each is a case in a kernel.
const maxForms = 64

// Terms is a value taken apart into the terms that it adds up, so that a search can compute
// again only those that read a gene which it has changed. Constant terms are left out.
type Terms struct {
	program *Program
	forms   []termForm
}

// termForm is a term as it was written, in the loops that repeat it.
type termForm struct {
	sum      *instruction
	prelude  []instruction  // what it needs from outside its loops
	all      []*instruction // the prelude, and then the bodies of its loops
	operands [][]int        // of each of all
}

// Term is a form at one turn of its loops.
type Term struct {
	Form     int
	Counters []int
	Genes    []int // that it reads, in the order of the formula

	// Constants are the numbers that follow from the counters and go into it. Two
	// terms with one Form and the same Constants are the same function of their Genes.
	Constants []float64
}

// Terms takes v apart. It returns nil if the genes that some term reads depend on
// other genes or on a loop inside that term, or if v has too many forms.
func (s *Scope) Terms(v Value) (terms *Terms) {
	if !v.node.varying || v.node.integrated {
		return nil
	}
	defer func(operations int) { s.operations = operations }(s.operations) // The limit is for what the user wrote.
	whole := s.schedule(v.node)
	split := splitting{graph: &s.graph}
	split.add(whole.nodes[whole.results[0]], addend{factor: s.number(1), filter: s.number(1)})
	if len(split.sums) > maxForms {
		return nil
	}
	terms = &Terms{program: s.order(split.sums)}
	terms.program.places = nil // Each form stands alone in a kernel.
	for _, register := range terms.program.results {
		f := terms.program.formOf(register)
		if slices.ContainsFunc(f.all, hidesItsGenes) {
			return nil
		}
		terms.forms = append(terms.forms, f)
	}
	return terms
}

// splitting gathers the forms of a value, each as a sum with loops of its own.
type splitting struct {
	*graph
	sums []*node
}

// addend is how a node counts towards the whole: times a factor, in some loops, wherever a filter holds.
type addend struct {
	factor, filter *node
	counters       []*node
}

func (s *splitting) add(n *node, as addend) {
	a, b := n.args[0], n.args[1]
	times := func(o *op, by *node) addend {
		return addend{s.apply(o, as.factor, by), as.filter, as.counters}
	}
	switch {
	case !n.varying || len(s.sums) > maxForms:
	case n.op == addition:
		s.add(a, as)
		s.add(b, as)
	case n.op == subtraction:
		s.add(a, as)
		s.add(b, times(multiplication, s.number(-1)))
	case n.op == negation:
		s.add(a, times(multiplication, s.number(-1)))
	case n.op == multiplication && !a.varying:
		s.add(b, times(multiplication, a))
	case n.op == multiplication && !b.varying, n.op == division && !b.varying:
		s.add(a, times(n.op, b))
	case n.kind == foldNode && n.folding.fold == folds["sum"]:
		s.addLoops(n.folding, as)
	default:
		s.addForm(n, as)
	}
}

func (s *splitting) addLoops(f *folding, as addend) {
	for _, l := range f.levels {
		as.counters = append(slices.Clip(as.counters), l.counter)
	}
	term, filter := f.term, f.levels[len(f.levels)-1].filter
	if filter.varying {
		term = s.choose(filter, term, s.number(0))
	} else {
		as.filter = s.choose(as.filter, filter, s.number(0))
	}
	s.add(term, as)
}

func (s *splitting) addForm(n *node, as addend) {
	if as.counters == nil {
		as.counters = []*node{s.counter(place{}, s.number(0), s.number(1), 1)}
	}
	var levels []level
	for _, counter := range as.counters {
		levels = append(levels, level{counter, s.number(1)})
	}
	levels[len(levels)-1].filter = as.filter
	sum := s.closeLoops(folds["sum"], levels, s.apply(multiplication, as.factor, n))
	r := rewriting{graph: s.graph}
	s.sums = append(s.sums, r.remakeLoops(sum, newFrame(nil)))
}

// formOf gathers the instructions of the sum in a register.
func (p *Program) formOf(register int) (f termForm) {
	needed := map[int]bool{register: true}
	for i := len(p.body) - 1; i >= 0; i-- {
		ins := &p.body[i]
		if !needed[ins.out] {
			continue
		}
		for _, operand := range registersRead(p.body[i : i+1]) {
			needed[operand] = true
		}
		if ins.out == register {
			f.sum = ins
		} else {
			f.prelude = append(f.prelude, *ins)
		}
	}
	slices.Reverse(f.prelude)
	bodies := [][]instruction{f.prelude}
	for _, n := range f.sum.nests {
		bodies = append(bodies, n.body)
	}
	for _, body := range bodies {
		for i := range body {
			f.all, f.operands = append(f.all, &body[i]), append(f.operands, registersRead(body[i:i+1]))
		}
	}
	return f
}

// hidesItsGenes reports whether a form's counters fail to say which genes an instruction reads.
func hidesItsGenes(outer *instruction) (hides bool) {
	for _, n := range outer.nests {
		walk(n.body, func(ins *instruction) { hides = hides || ins.kind == geneNode })
	}
	return hides || outer.kind == geneNode && outer.args[0].varying
}

// All yields every term. Each overwrites the slices of the last.
func (t *Terms) All() iter.Seq[Term] {
	return func(yield func(Term) bool) {
		l := lister{machine: t.program.start(nil), live: make([]bool, len(t.program.nodes)), yield: yield}
		defer t.program.release(l.machine)
		for k := range t.forms {
			l.form, l.term.Form = &t.forms[k], k
			l.runConstants(l.form.prelude)
			if !l.list(l.form.sum.nests, 0) {
				return
			}
		}
	}
}

// lister goes through the turns of a form's loops, and computes only what no gene affects.
type lister struct {
	*machine
	form  *termForm
	term  Term
	live  []bool // by register: the term's value depends on it
	yield func(Term) bool
}

func (l *lister) runConstants(body []instruction) {
	for i := range body {
		if !body[i].varying {
			l.run(body[i : i+1])
		}
	}
}

func (l *lister) list(nests []nest, depth int) (goesOn bool) {
	if depth == len(nests) {
		if l.r[nests[depth-1].filter] == 0 {
			return true
		}
		l.trace()
		return l.yield(l.term)
	}
	n := &nests[depth]
	for i := range l.trips(n) {
		l.count(n, i)
		l.runConstants(n.body)
		l.term.Counters = append(l.term.Counters[:depth], int(l.r[n.counter]))
		if !l.list(nests, depth+1) {
			return false
		}
	}
	return true
}

// trace finds the term's genes and constants, from its value backwards. Of a choice that no gene decides, it follows only the side that is taken.
func (l *lister) trace() {
	t, f := &l.term, l.form
	t.Genes, t.Constants = t.Genes[:0], t.Constants[:0]
	clear(l.live)
	l.live[f.sum.in[0]] = true
	for i, ins := range slices.Backward(f.all) {
		a, b := l.r[ins.in[0]], l.r[ins.in[1]]
		switch {
		case !l.live[ins.out]:
		case !ins.varying && ins.size == 0:
			t.Constants = append(t.Constants, l.r[ins.out])
		case ins.kind == geneNode:
			t.Genes = append(t.Genes, int(a))
		case ins.kind == selectNode && !ins.args[0].varying:
			side := pick(a != 0, 1, 2)
			t.Constants, l.live[ins.in[int(side)]] = append(t.Constants, side), true
		case ins.kind == guardNode && !ins.args[0].varying && !ins.args[1].varying && inside(a, b):
			l.live[ins.in[2]] = true
		default:
			for _, register := range f.operands[i] {
				l.live[register] = true
			}
		}
	}
	slices.Reverse(t.Genes)
	for _, n := range f.sum.nests {
		if l.live[n.counter] {
			t.Constants = append(t.Constants, l.r[n.counter])
		}
	}
}

// Evaluator returns a function that computes one term. It serves one goroutine at a time.
func (t *Terms) Evaluator(term Term) func(genes []float64) float64 {
	f, m := &t.forms[term.Form], t.program.start(nil)
	for k, n := range f.sum.nests {
		m.r[n.counter] = float64(term.Counters[k])
	}
	var varying []instruction
	for _, ins := range f.all {
		if ins.varying {
			varying = append(varying, *ins)
		} else {
			m.run([]instruction{*ins})
		}
	}
	return func(genes []float64) float64 {
		m.genes = genes
		m.run(varying)
		return m.r[f.sum.in[0]]
	}
}
