package genome

// Builder makes a graph whose number of constants is not known beforehand.
type Builder struct {
	Inputs    int
	constants []float64
	nodes     []builtNode
}

// Cell is an input, a constant or a node of a Builder.
type Cell struct {
	kind, index int
}

const (
	inputCell = iota
	constantCell
	nodeCell
)

type builtNode struct {
	function Function
	a, b     Cell
}

// Input is the cell of an input.
func (b *Builder) Input(i int) Cell { return Cell{inputCell, i} }

// Constant adds a constant.
func (b *Builder) Constant(x float64) Cell {
	b.constants = append(b.constants, x)
	return Cell{constantCell, len(b.constants) - 1}
}

// Apply adds a node.
func (b *Builder) Apply(f Function, x, y Cell) Cell {
	b.nodes = append(b.nodes, builtNode{f, x, y})
	return Cell{nodeCell, len(b.nodes) - 1}
}

// Graph returns all that has been added, with these outputs.
func (b *Builder) Graph(outputs ...Cell) Graph {
	g := Graph{Inputs: b.Inputs, Constants: b.constants}
	first := [...]int{inputCell: 0, constantCell: b.Inputs, nodeCell: g.Terminals()}
	place := func(c Cell) int { return first[c.kind] + c.index }
	for _, n := range b.nodes {
		g.Nodes = append(g.Nodes, Node{n.function, place(n.a), place(n.b)})
	}
	for _, c := range outputs {
		g.Outputs = append(g.Outputs, place(c))
	}
	return g
}

// Terminals adds a graph's constants. It returns their cells after those that stand for its inputs.
func (b *Builder) Terminals(g Graph, input func(i int) Cell) (cells []Cell) {
	for i := range g.Inputs {
		cells = append(cells, input(i))
	}
	for _, x := range g.Constants {
		cells = append(cells, b.Constant(x))
	}
	return cells
}

// Include adds a whole graph, and returns its outputs.
func (b *Builder) Include(g Graph, input func(i int) Cell) (outputs []Cell) {
	cells := b.Terminals(g, input)
	for _, n := range g.Nodes {
		cells = append(cells, b.Apply(n.Function, cells[n.A], cells[n.B]))
	}
	for _, cell := range g.Outputs {
		outputs = append(outputs, cells[cell])
	}
	return outputs
}
