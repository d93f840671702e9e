package formula

// TermSizes returns the size of the largest term that is added up in v, and of
// the largest that no gene is in. It sees through names, brackets and constant
// factors. A sum over a loop is one term, as large as if nothing in it cancelled.
func (s *Scope) TermSizes(v Value) (largest, fixed Value) {
	operations := s.operations // The limit is for what the user wrote.
	sizes := s.termSizes(v.node, map[*node]termSizes{})
	s.operations = operations
	largest, fixed = v, v
	largest.node, fixed.node = sizes.largest, sizes.fixed
	return largest, fixed
}

type termSizes struct{ largest, fixed *node }

func (g *graph) termSizes(n *node, known map[*node]termSizes) termSizes {
	if sizes, ok := known[n]; ok {
		return sizes
	}
	abs := func(n *node) *node { return g.apply(functions["abs"], n, n) }
	combine := func(o *op, a, b termSizes) termSizes {
		return termSizes{g.apply(o, a.largest, b.largest), g.apply(o, a.fixed, b.fixed)}
	}
	of := func(n *node) termSizes { return g.termSizes(n, known) }
	sizes, a, b := termSizes{abs(n), g.number(0)}, n.args[0], n.args[1]
	switch {
	case !n.varying:
		sizes.fixed = sizes.largest
	case n.kind == elementNode && a.kind == constantNode && canRecompute(b, n.indices):
		sizes = of(g.recompute(n))
	case n.op == addition || n.op == subtraction:
		sizes = combine(folds["max"].step, of(a), of(b))
	case n.op == negation || n.op == functions["abs"]:
		sizes = of(a)
	case n.op == multiplication && (!a.varying || !b.varying), n.op == division && !b.varying:
		sizes = combine(n.op, of(a), of(b))
	case n.kind == foldNode && n.folding.fold == folds["sum"]:
		sizes.largest = g.closeLoops(n.folding.fold, n.folding.levels, abs(n.folding.term))
	}
	known[n] = sizes
	return sizes
}
