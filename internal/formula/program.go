package formula

import "sync"

// Program is a bound formula, ready to evaluate or emit. It does not change,
// so goroutines may share it.
//
// Every operation stands in the outermost loop that it can, once. Both sides
// of a choice are computed, which keeps the lanes of a device together.
type Program struct {
	body      []instruction
	nodes     []*node   // by register
	registers []float64 // holding the constants
	results   []int
	data      []float64
	layout    source // of positions in the data
	work      float64
	arrayWork float64 // the part of work that goes on the arrays of the outermost body

	cells   int         // the numbers of all arrays together, as the host keeps them
	stored  int         // the same on a device, where some arrays take the places of others
	places  map[int]int // for an array of the outermost body, the first that had its place there
	largest place       // where the largest array was written

	trajectory *trajectory // nil unless it uses states

	machines sync.Pool
}

// instruction computes the register out.
type instruction struct {
	*node
	code  code
	out   int
	in    [3]int // of a fold or an array, in[0] is the term
	first int    // the first cell of an array, or of an element's array
	nests []nest // the loops of a fold or an array, outermost first
	parts []int  // the items of a list or a tuple
}

// nest is one loop of a fold.
type nest struct {
	*loop
	counter, from, to, filter int
	body                      []instruction
}

// walk visits instructions, and those in their loops.
func walk(body []instruction, visit func(ins *instruction)) {
	for i := range body {
		visit(&body[i])
		for _, n := range body[i].nests {
			walk(n.body, visit)
		}
	}
}

// registersRead lists the registers that instructions read, in their loops too. An element reads its array's.
func registersRead(body []instruction) (registers []int) {
	walk(body, func(ins *instruction) {
		registers = append(registers, ins.parts...)
		for _, n := range ins.nests {
			registers = append(registers, n.from, n.to, n.filter)
		}
		for i, arg := range ins.args {
			if arg != nil || i == 0 && ins.folding != nil {
				registers = append(registers, ins.in[i])
			}
		}
	})
	return registers
}

// order returns the program of roots, in which each node comes after its operands.
func (g *graph) order(roots []*node) *Program {
	p := &Program{data: g.data, layout: g.layout}
	registers, firsts := map[*node]int{}, map[*node]int{}
	bodies := map[*loop][]instruction{}
	var visit func(n *node) int
	visit = func(n *node) int {
		if r, done := registers[n]; done {
			return r
		}
		ins := instruction{node: n, code: codeOf(n)}
		for i, operand := range n.operands() {
			if r := visit(operand); n.items != nil {
				ins.parts = append(ins.parts, r)
			} else if i < len(ins.in) {
				ins.in[i] = r
			}
		}
		ins.out, registers[n] = len(p.nodes), len(p.nodes)
		value, _ := n.constant()
		p.nodes, p.registers = append(p.nodes, n), append(p.registers, value)
		switch n.kind {
		case constantNode, counterNode:
			return ins.out
		case arrayNode, listNode:
			ins.first, firsts[n] = p.cells, p.cells
			p.cells += n.size
		case stateNode:
			p.trajectory = n.origin.(*trajectory)
		case elementNode:
			ins.first = firsts[n.args[1]]
		}
		if n.folding != nil {
			for _, l := range n.folding.levels {
				c := l.counter
				ins.nests = append(ins.nests, nest{c.loop,
					registers[c], registers[c.args[0]], registers[c.args[1]], registers[l.filter], bodies[c.loop]})
			}
		}
		bodies[n.innermost()] = append(bodies[n.innermost()], ins)
		return ins.out
	}
	for _, root := range roots {
		p.results = append(p.results, visit(root))
	}
	p.body = bodies[nil]
	if p.cells > 0 {
		p.shareStorage()
	}
	return p
}

// Work estimates the cost of one evaluation, in additions.
func (p *Program) Work() float64 {
	if p.trajectory != nil {
		return p.work + p.trajectory.work
	}
	return p.work
}

// SlopesWork estimates the cost of one evaluation with its gradient.
func (p *Program) SlopesWork() float64 {
	if p.trajectory != nil {
		return 3*p.work + p.trajectory.slopesWork
	}
	return 3 * p.work
}
