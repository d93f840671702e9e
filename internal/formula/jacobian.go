package formula

import (
	"math/big"

	"github.com/skerry-ea/skerry/internal/ode"
)

// deviceSystem is a system with the derivatives of its rates along one direction. A device gets the
// Jacobian from several directions in turn, so its code is about as long as the rates', however dense that is.
type deviceSystem struct {
	*system
	matrix *ode.Layout
	seeds  []int // the registers of the direction: one for each state, and then the time's
	slopes assignment
}

func (s *Scope) arrangeForDevice(e *equations) *deviceSystem {
	n := len(e.states)
	known, uses, usesTime := map[*node]*big.Int{}, make([][]bool, n), false
	for i, rate := range e.rates {
		inputs := inputsOf(rate, known)
		for state := range n {
			uses[i] = append(uses[i], inputs.Bit(state) == 1)
		}
		usesTime = usesTime || inputs.Bit(n) == 1
	}
	matrix := ode.NewLayout(uses, usesTime)
	if entries := matrix.Entries(); entries > ode.MaxEntries {
		e.instant.loop.place.fail("these %d states depend on one another too closely: a stiff step needs a matrix of %d numbers, "+
			"and the most is %d, which is enough for any 64 states", n, entries, ode.MaxEntries)
	}
	var seeds []*node
	for i := range n + 1 {
		seeds = append(seeds, s.make(identity{kind: inputNode, args: [3]*node{e.instant}, bits: uint64(n + 1 + i)}, unbounded()))
	}
	y := s.arrange(e, seeds, s.tangents(e.rates, func(leaf *node) *node {
		if leaf.kind != inputNode {
			return nil
		}
		return seeds[leaf.state()]
	}))
	return &deviceSystem{system: y, matrix: matrix, seeds: y.extra[0].results, slopes: y.extra[1]}
}

// inputsOf has a bit for each state that a node is computed from, and after those one for the time.
func inputsOf(n *node, known map[*node]*big.Int) *big.Int {
	if known[n] != nil {
		return known[n]
	}
	inputs := new(big.Int)
	if n.kind == inputNode {
		inputs.SetBit(inputs, n.state(), 1)
	}
	for _, operand := range n.operands() {
		inputs.Or(inputs, inputsOf(operand, known))
	}
	known[n] = inputs
	return inputs
}
