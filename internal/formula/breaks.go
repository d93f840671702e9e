package formula

import "math"

// A step that passes over a short pulse in the rates may never see it. So steps land on the breaks: the times
// at which an operation changes sides, as a comparison does. Those that no gene affects are found beforehand, by
// bisection (breaks_fixed.go). Those that move with the genes are solved for, where the operands are linear
// in the time (breaks_moving.go).

// switching is how an operation changes sides.
type switching struct {
	side   func(a, b, y float64) float64
	isJump bool // and not only a kink, or the middle of a peak or a ramp
}

// switchingOf has no side if n is smooth.
func switchingOf(n *node) switching {
	switch o := n.op; {
	case n.kind != applyNode || o == operators["=="] || o == operators["!="] || o == operators["not"]:
		return switching{}
	case o.slopes == nil:
		return switching{func(_, _, y float64) float64 { return y + 0 }, true}
	case o == operators["%"]:
		return switching{func(a, b, y float64) float64 { return math.Round((a-y)/b) + 0 }, true}
	case o == atLeast || o == atMost || o == folds["min"].step || o == folds["max"].step:
		return switching{side: func(a, b, _ float64) float64 { return pick(a < b, 1, 0) }}
	case o == functions["abs"] || o == functions["tanh"] || o == functions["erf"] || o == multiplication && n.args[0] == n.args[1]:
		return switching{side: func(a, _, _ float64) float64 { return pick(a < 0, 1, 0) }}
	default:
		return switching{}
	}
}

// causes are what a node inside an integration depends on.
type causes uint8

const (
	byTimes causes = 1 << iota
	byStates
	byGenes
)

// causeFinder remembers the causes of nodes.
type causeFinder struct {
	states int
	known  map[*node]causes
}

func (f causeFinder) of(n *node) causes {
	c, isKnown := f.known[n]
	switch {
	case isKnown || !n.varying:
		return c
	case n.kind == inputNode && n.state() == f.states:
		return byTimes
	case n.kind == inputNode:
		return byStates
	case n.kind == geneNode:
		c = byGenes
	}
	for _, operand := range n.operands() {
		c |= f.of(operand)
	}
	f.known[n] = c
	return c
}
