package genome

import "slices"

// Graph is a program.
type Graph struct {
	Inputs    int
	Constants []float64
	Nodes     []Node
	Outputs   []int
}

// Node is a function of two earlier cells.
type Node struct {
	Function Function
	A, B     int
}

// Operands are the cells that the node reads.
func (n Node) Operands() []int {
	if n.Function.Unary() {
		return []int{n.A}
	}
	return []int{n.A, n.B}
}

// Terminals is the number of cells before the first node.
func (g Graph) Terminals() int { return g.Inputs + len(g.Constants) }

// Active returns the graph without the nodes that no output depends on.
func (g Graph) Active() Graph {
	first := g.Terminals()
	used, moved := make([]bool, first+len(g.Nodes)), make([]int, first+len(g.Nodes))
	for _, cell := range g.Outputs {
		used[cell] = true
	}
	for i, n := range slices.Backward(g.Nodes) {
		if used[first+i] {
			used[n.B] = used[n.B] || !n.Function.Unary()
			used[n.A] = true
		}
	}
	active := Graph{Inputs: g.Inputs, Constants: g.Constants}
	for cell := range used {
		moved[cell] = min(cell, first+len(active.Nodes))
		if cell >= first && used[cell] {
			n := g.Nodes[cell-first]
			if n.Function.Unary() {
				n.B = n.A
			}
			active.Nodes = append(active.Nodes, Node{n.Function, moved[n.A], moved[n.B]})
		}
	}
	for _, cell := range g.Outputs {
		active.Outputs = append(active.Outputs, moved[cell])
	}
	return active
}

// WithRoom returns the graph with that many inputs, of which it must read no other, and at least that many constants.
func (g Graph) WithRoom(inputs, constants int) Graph {
	added := slices.Repeat([]float64{1}, max(0, constants-len(g.Constants)))
	return g.renumbered(Graph{Inputs: inputs, Constants: slices.Concat(g.Constants, added)}, func(constant int) int { return constant })
}

// WithoutIdleConstants returns the graph with only the constants that it reads.
func (g Graph) WithoutIdleConstants() Graph {
	to, places := Graph{Inputs: g.Inputs}, make([]int, len(g.Constants))
	for i, x := range g.Constants {
		if places[i] = len(to.Constants); g.Reads(g.Inputs+i, g.Inputs+i+1) {
			to.Constants = append(to.Constants, x)
		}
	}
	return g.renumbered(to, func(constant int) int { return places[constant] })
}

// renumbered adds the graph's nodes and outputs to other terminals.
func (g Graph) renumbered(to Graph, placeOf func(constant int) int) Graph {
	moved := func(cell int) int {
		switch {
		case cell < g.Inputs:
			return cell
		case cell < g.Terminals():
			return to.Inputs + placeOf(cell-g.Inputs)
		}
		return to.Terminals() + cell - g.Terminals()
	}
	for _, n := range g.Nodes {
		to.Nodes = append(to.Nodes, Node{n.Function, moved(n.A), moved(n.B)})
	}
	for _, cell := range g.Outputs {
		to.Outputs = append(to.Outputs, moved(cell))
	}
	return to
}

// Reads reports whether a node or an output is given any of a range of cells.
func (g Graph) Reads(from, to int) bool {
	within := func(cell int) bool { return from <= cell && cell < to }
	return slices.ContainsFunc(g.Outputs, within) || slices.ContainsFunc(g.Nodes, func(n Node) bool { return within(n.A) || within(n.B) })
}

// Evaluate returns a column for each output, given one for each input. It is a
// plain interpreter: every node, one row at a time.
func (g Graph) Evaluate(inputs [][]float64) [][]float64 {
	rows, first := len(inputs[0]), g.Terminals()
	outputs, cells := make([][]float64, len(g.Outputs)), make([]float64, first+len(g.Nodes))
	for i := range outputs {
		outputs[i] = make([]float64, rows)
	}
	copy(cells[g.Inputs:], g.Constants)
	for row := range rows {
		for i, column := range inputs {
			cells[i] = column[row]
		}
		for i, n := range g.Nodes {
			cells[first+i] = n.Function.Apply(cells[n.A], cells[n.B])
		}
		for i, cell := range g.Outputs {
			outputs[i][row] = cells[cell]
		}
	}
	return outputs
}
