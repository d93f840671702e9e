// Package genome is a Cartesian graph (Miller and Thomson, 2000) as a list of
// genes, and its plain evaluation on the host.
package genome

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// Function is what a node computes. Its twin on the device is in cgp/decode.cl.
type Function uint8

// The functions of numbers, and then the gates.
const (
	Add Function = iota
	Subtract
	Multiply
	Divide
	Sin
	Cos
	Sqrt
	Exp
	Log
	Pow
	Less
	And
	Or
	Not
	Nand
	Nor
	Xor
)

// String is the function's name in a run file.
func (f Function) String() string { return core.FunctionNames()[f] }

// Unary reports whether the function ignores its second operand.
func (f Function) Unary() bool { return Sin <= f && f <= Log || f == Not }

// Apply computes the function. A gate takes and gives 0 or 1.
func (f Function) Apply(a, b float64) float64 {
	switch f {
	case Add:
		return a + b
	case Subtract:
		return a - b
	case Multiply, And:
		return a * b
	case Divide:
		return a / b
	case Sin:
		return math.Sin(a)
	case Cos:
		return math.Cos(a)
	case Sqrt:
		return math.Sqrt(a)
	case Exp:
		return math.Exp(a)
	case Log:
		return math.Log(a)
	case Pow:
		return math.Pow(a, b)
	case Less:
		if a < b {
			return 1
		}
		return 0
	case Or:
		return max(a, b)
	case Not:
		return 1 - a
	case Nand:
		return 1 - a*b
	case Nor:
		return 1 - max(a, b)
	default:
		return math.Abs(a - b)
	}
}

// Layout is the room that the graphs of a problem have.
//
// Cells are numbered: the inputs, the constants, and then the nodes, each of
// which reads cells before itself. The genes are the number of outputs in use,
// the cell of each output, the constants, and for each node the place of its
// function among Functions, and its two cells. A graph with further constants has
// them in its first nodes: a place just past the Functions, and then the number.
type Layout struct {
	Inputs, Constants, Nodes, Outputs int
	Functions                         []Function
}

// Terminals is the number of cells before the first node.
func (l Layout) Terminals() int { return l.Inputs + l.Constants }

func (l Layout) head() int { return 1 + l.Outputs + l.Constants }

// largestConstant bounds the size of a constant.
const largestConstant = 1e30

// Bounds is the box that the genes lie in.
func (l Layout) Bounds() core.Bounds {
	b := core.Bounds{Lower: make([]float64, l.head()+3*l.Nodes)}
	b.Upper = slices.Repeat([]float64{float64(l.Terminals() + l.Nodes + len(l.Functions) + l.Outputs)}, b.Genes())
	for j := 1 + l.Outputs; j < l.head(); j++ {
		b.Lower[j], b.Upper[j] = -largestConstant, largestConstant
	}
	for j := l.head() + 1; j < b.Genes() && l.Constants > 0; j += 3 {
		b.Lower[j], b.Upper[j] = -largestConstant, largestConstant
	}
	return b
}

// Holds reports whether Encode has room for a graph.
func (l Layout) Holds(g Graph) bool {
	return max(0, len(g.Constants)-l.Constants)+len(g.Nodes) <= l.Nodes &&
		!slices.ContainsFunc(g.Constants, func(x float64) bool { return !(math.Abs(x) <= largestConstant) })
}

// Decode reads any genes as a valid graph. They may stop after any node.
func (l Layout) Decode(genes []float64) Graph {
	genes = slices.Concat(genes, make([]float64, max(0, l.head()-len(genes))))
	below := func(gene float64, n int) int { return int(min(max(gene, 0), float64(n-1))) }
	g := Graph{Inputs: l.Inputs, Constants: slices.Clone(genes[1+l.Outputs : l.head()])}
	for node := range slices.Chunk(genes[l.head():min(len(genes), l.head()+3*l.Nodes)], 3) {
		switch cell := g.Terminals() + len(g.Nodes); {
		case len(node) < 3:
		case node[0] == float64(len(l.Functions)) && g.Nodes == nil && l.Constants > 0:
			g.Constants = append(g.Constants, node[1])
		default:
			g.Nodes = append(g.Nodes, Node{l.Functions[below(node[0], len(l.Functions))], below(node[1], cell), below(node[2], cell)})
		}
	}
	for _, gene := range genes[1 : 2+below(genes[0]-1, l.Outputs)] {
		g.Outputs = append(g.Outputs, below(gene, g.Terminals()+len(g.Nodes)))
	}
	return g
}

// Encode writes a graph's genes, up to its last node.
func (l Layout) Encode(g Graph) []float64 {
	g = g.WithRoom(l.Inputs, l.Constants)
	genes := make([]float64, l.head(), l.head()+3*len(g.Nodes))
	genes[0] = float64(len(g.Outputs))
	for i, cell := range g.Outputs {
		genes[1+i] = float64(cell)
	}
	copy(genes[1+l.Outputs:], g.Constants)
	for _, x := range g.Constants[l.Constants:] {
		genes = append(genes, float64(len(l.Functions)), x, 0)
	}
	for _, n := range g.Nodes {
		genes = append(genes, float64(slices.Index(l.Functions, n.Function)), float64(n.A), float64(n.B))
	}
	return genes
}

// Pad fills genes up with inactive nodes, to the length of Bounds.
func (l Layout) Pad(genes []float64) []float64 {
	return slices.Concat(genes, make([]float64, l.head()+3*l.Nodes-len(genes)))
}
