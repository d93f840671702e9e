package formula

import "math"

// Evaluate computes the program's values in float64.
func (p *Program) Evaluate(genes []float64) []float64 {
	m := p.start(genes)
	defer p.release(m)
	m.run(p.body)
	values := make([]float64, len(p.results))
	for i, register := range p.results {
		values[i] = m.r[register]
	}
	return values
}

// machine runs instructions on the host.
type machine struct {
	r, cells    []float64 // the registers, and the numbers of the arrays
	genes, data []float64

	trajectory *trajectory
	solution   *solution // at the genes, once a state has been read

	// These are kept only so that they need not be allocated again.
	narrowed []nest
	reverser *reversal
}

// spareRegisters come after the program's own, for the ends of a narrowed loop.
const spareRegisters = 2

// start returns a machine whose registers hold the constants. It may be one that was released.
func (p *Program) start(genes []float64) *machine {
	m, ok := p.machines.Get().(*machine)
	if !ok {
		m = &machine{r: make([]float64, len(p.registers)+spareRegisters), cells: make([]float64, p.cells), data: p.data, trajectory: p.trajectory}
		copy(m.r, p.registers)
	}
	m.genes, m.solution = genes, nil
	return m
}

func (p *Program) release(m *machine) { p.machines.Put(m) }

// code picks out the instructions that are so common and so quick that the machine has a case for each.
type code uint8

const (
	otherCode code = iota
	addCode
	subtractCode
	multiplyCode
	divideCode
	negateCode
	geneCode
	dataCode
	elementCode
	sumCode // over one loop
)

var (
	operationCodes = map[*op]code{
		addition: addCode, subtraction: subtractCode, multiplication: multiplyCode, division: divideCode, negation: negateCode,
	}
	loadCodes = map[kind]code{geneNode: geneCode, dataNode: dataCode, elementNode: elementCode}
)

func codeOf(n *node) code {
	c := operationCodes[n.op]
	switch {
	case n.kind == foldNode && n.folding.fold == folds["sum"] && len(n.folding.levels) == 1:
		return sumCode
	case n.kind != applyNode:
		return loadCodes[n.kind]
	case n.whole && (c == multiplyCode || c == negateCode): // They could give -0.
		return otherCode
	default:
		return c
	}
}

func (m *machine) run(body []instruction) {
	r := m.r
	for i := range body {
		switch ins := &body[i]; ins.code {
		case addCode:
			r[ins.out] = r[ins.in[0]] + r[ins.in[1]]
		case subtractCode:
			r[ins.out] = r[ins.in[0]] - r[ins.in[1]]
		case multiplyCode:
			r[ins.out] = r[ins.in[0]] * r[ins.in[1]]
		case divideCode:
			r[ins.out] = r[ins.in[0]] / r[ins.in[1]]
		case negateCode:
			r[ins.out] = -r[ins.in[0]]
		case geneCode:
			r[ins.out] = m.genes[int(r[ins.in[0]])]
		case dataCode:
			r[ins.out] = m.data[int(r[ins.in[0]])]
		case elementCode:
			r[ins.out] = m.cells[ins.first+int(r[ins.in[0]])]
		case sumCode:
			r[ins.out] = m.sum(ins)
		default:
			r[ins.out] = m.compute(ins)
		}
	}
}

// compute returns the value of any instruction. An array's is of no use: its numbers go to its cells.
func (m *machine) compute(ins *instruction) float64 {
	a, b, c := m.r[ins.in[0]], m.r[ins.in[1]], m.r[ins.in[2]]
	switch ins.kind {
	case applyNode:
		if ins.whole {
			return asInteger(ins.op.eval(a, b))
		}
		return ins.op.eval(a, b)
	case selectNode:
		return pick(a != 0, b, c)
	case geneNode:
		return m.genes[int(a)]
	case dataNode:
		return m.data[int(a)]
	case elementNode:
		return m.cells[ins.first+int(a)]
	case clampNode:
		return pick(inside(a, b), a, 0)
	case guardNode:
		return pick(inside(a, b), c, math.NaN())
	case stateNode:
		return m.state(ins)
	case tupleNode, inputNode:
		return 0
	case foldNode:
		total := accumulator{fold: ins.folding.fold, value: ins.folding.empty}
		m.loop(ins, ins.nests, total.add)
		return total.value
	default:
		m.fill(ins)
		return 0
	}
}

func (m *machine) sum(ins *instruction) (total float64) {
	r, n := m.r, &ins.nests[0]
	counter, step := r[n.from], n.step
	for range m.trips(n) {
		r[n.counter], counter = counter, counter+step
		m.run(n.body)
		if r[n.filter] != 0 {
			total += r[ins.in[0]]
		}
	}
	return total
}

// fill computes the numbers of an array.
func (m *machine) fill(ins *instruction) {
	cells := m.cells[ins.first:][:ins.size]
	for i, part := range ins.parts {
		cells[i] = m.r[part]
	}
	if ins.kind == arrayNode {
		m.loop(ins, ins.nests, func(term float64) { cells[0], cells = term, cells[1:] })
		clear(cells)
	}
}

func (m *machine) loop(ins *instruction, nests []nest, add func(term float64)) {
	n := &nests[0]
	for i := range m.trips(n) {
		m.count(n, i)
		m.run(n.body)
		if len(nests) > 1 {
			m.loop(ins, nests[1:], add)
		} else if m.r[n.filter] != 0 {
			add(m.r[ins.in[0]])
		}
	}
}

func (m *machine) trips(n *nest) int { return trips(m.r[n.from], m.r[n.to], n.step) }

// count sets a loop's counter for one of its trips.
func (m *machine) count(n *nest, trip int) { m.r[n.counter] = m.r[n.from] + float64(trip)*n.step }

type accumulator struct {
	*fold
	value   float64
	started bool
}

func (a *accumulator) add(term float64) {
	if a.started || !a.startsFromFirst() {
		term = a.step.eval(a.value, term)
	}
	a.value, a.started = term, true
}

// isRangeEnd reports whether a range can start or stop at x.
func isRangeEnd(x float64) bool { return x == math.Trunc(x) && math.Abs(x) <= maxWhole }

// trips is the length of range(from, to, step). A range with a bad end is
// empty; the dry run has shown that its result is then never used.
func trips(from, to, step float64) int {
	if !isRangeEnd(from) || !isRangeEnd(to) {
		return 0
	}
	return max(0, int(math.Ceil((to-from)/step)))
}
