package refine

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// tape has a column for each cell of a graph with one output: its values, and the output's slope with respect to it.
// Compiling a formula would take longer than the whole fit of a graph, so this reads the graph itself.
type tape struct {
	inputs         [][]float64
	values, slopes [][]float64
	edge           [2][]float64 // the slopes through one node's operands

	work float64 // so far, in rough nanoseconds
}

func (t *tape) rows() int { return len(t.inputs[0]) }

func (t *tape) column() []float64 { return make([]float64, t.rows()) }

// run computes the values, and returns the output's.
func (t *tape) run(g genome.Graph) []float64 {
	for len(t.values) < g.Terminals()+len(g.Nodes) {
		if cell := len(t.values); cell < len(t.inputs) {
			t.values = append(t.values, t.inputs[cell])
		} else {
			t.values = append(t.values, t.column())
		}
		t.slopes = append(t.slopes, t.column())
	}
	for i, x := range g.Constants {
		fill(t.values[g.Inputs+i], x)
	}
	for i, n := range g.Nodes {
		out, a, b, cost := t.values[g.Terminals()+i], t.values[n.A], t.values[n.B], 1
		switch n.Function {
		case genome.Add:
			floats.AddTo(out, a, b)
		case genome.Subtract:
			floats.SubTo(out, a, b)
		case genome.Multiply:
			floats.MulTo(out, a, b)
		case genome.Divide:
			floats.DivTo(out, a, b)
		default:
			for row := range out {
				out[row] = n.Function.Apply(a[row], b[row])
			}
			cost = 15
		}
		t.work += float64(cost * t.rows())
	}
	return t.values[g.Outputs[0]]
}

// differentiate computes the slopes, after run. It shows visit, unless that is nil, the slope through each operand of each node.
func (t *tape) differentiate(g genome.Graph, visit func(node, operand int, slope []float64)) {
	if t.edge[0] == nil {
		t.edge = [2][]float64{t.column(), t.column()}
	}
	for _, slope := range t.slopes[:g.Terminals()+len(g.Nodes)] {
		clear(slope)
	}
	fill(t.slopes[g.Outputs[0]], 1)
	for i := len(g.Nodes) - 1; i >= 0; i-- {
		n := g.Nodes[i]
		t.throughNode(n, g.Terminals()+i)
		for operand, cell := range n.Operands() {
			floats.Add(t.slopes[cell], t.edge[operand])
			if visit != nil {
				visit(i, operand, t.edge[operand])
			}
		}
	}
	t.work += float64(4 * len(g.Nodes) * t.rows())
}

func (t *tape) throughNode(n genome.Node, cell int) {
	slope, y, a, b, toA, toB := t.slopes[cell], t.values[cell], t.values[n.A], t.values[n.B], t.edge[0], t.edge[1]
	switch n.Function {
	case genome.Add:
		copy(toA, slope)
		copy(toB, slope)
	case genome.Subtract:
		copy(toA, slope)
		floats.ScaleTo(toB, -1, slope)
	case genome.Multiply:
		floats.MulTo(toA, slope, b)
		floats.MulTo(toB, slope, a)
	case genome.Divide:
		floats.Scale(-1, floats.MulTo(toB, floats.DivTo(toA, slope, b), y))
	default:
		for row, s := range slope {
			byA, byB := slopesOf(n.Function, a[row], b[row], y[row])
			toA[row], toB[row] = s*byA, s*byB
		}
		t.work += float64(10 * t.rows())
	}
}

// slopesOf are those of y = f(a, b), for a function other than the four operations. An infinite slope counts as none.
func slopesOf(f genome.Function, a, b, y float64) (byA, byB float64) {
	switch {
	case f == genome.Sin:
		return math.Cos(a), 0
	case f == genome.Cos:
		return -math.Sin(a), 0
	case f == genome.Exp:
		return y, 0
	case f == genome.Less || a == 0:
		return 0, 0
	case f == genome.Sqrt:
		return 0.5 / y, 0
	case f == genome.Log:
		return 1 / a, 0
	}
	return b * y / a, y * math.Log(math.Abs(a))
}

func fill(column []float64, x float64) {
	for row := range column {
		column[row] = x
	}
}
