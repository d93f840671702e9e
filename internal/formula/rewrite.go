package formula

import (
	"math"
	"slices"
)

// rewriting makes nodes anew, with others in the place of some counters.
type rewriting struct {
	*graph
	enters     func(n *node) bool // if not nil, picks further nodes to make anew; a constant among them becomes an integer
	recomputed map[*node]bool     // arrays whose elements are to be computed where they are read
	limit      int                // on the graph's operations, past which no further element is recomputed
}

// frame holds what has become of some loops' counters, and of the nodes that depend on them.
type frame struct {
	loops []*loop
	made  map[*node]*node
	outer *frame
}

func newFrame(outer *frame) *frame { return &frame{made: map[*node]*node{}, outer: outer} }

func (f *frame) replace(counter, with *node) {
	f.loops, f.made[counter] = append(f.loops, counter.loop), with
}

// of returns the innermost frame that n depends on, or else the outermost.
func (f *frame) of(n *node) *frame {
	for f.outer != nil && !slices.ContainsFunc(f.loops, n.isIn) {
		f = f.outer
	}
	return f
}

func (r *rewriting) rewrite(n *node, in *frame) *node {
	if n == nil {
		return nil
	}
	in = in.of(n)
	if in.outer == nil && (r.enters == nil || !r.enters(n)) {
		return n
	}
	if in.made[n] == nil {
		in.made[n] = r.remake(n, in)
	}
	return in.made[n]
}

func (r *rewriting) rewriteAll(nodes []*node, in *frame) []*node {
	made := make([]*node, len(nodes))
	for i, n := range nodes {
		made[i] = r.rewrite(n, in)
	}
	return made
}

func (r *rewriting) remake(n *node, in *frame) *node {
	arg := func(i int) *node { return r.rewrite(n.args[i], in) }
	switch n.kind {
	case constantNode:
		x, _ := n.constant()
		return r.integer(x, n.source, n)
	case counterNode:
		return n
	case applyNode:
		return r.apply(n.op, arg(0), arg(1))
	case selectNode:
		if condition, known := arg(0).constant(); known {
			return arg(int(pick(condition != 0, 1, 2)))
		}
		return r.choose(arg(0), arg(1), arg(2))
	case geneNode, dataNode:
		return r.load(n.kind, arg(0), n.span)
	case clampNode:
		return r.clamp(arg(0), arg(1))
	case guardNode:
		return r.guard(check{arg(0), arg(1), n.site}, arg(2))
	case stateNode, inputNode:
		id := n.identity
		id.args[0] = arg(0)
		return r.make(id, unbounded())
	case tupleNode:
		return r.tuple(r.rewriteAll(*n.items, in))
	case listNode:
		return r.list(r.rewriteAll(*n.items, in), n.site)
	case elementNode:
		return r.remakeElement(n, in)
	default:
		return r.remakeLoops(n, in)
	}
}

// remakeLoops gives a fold or an array new loops, so that they lie inside all that are open.
func (r *rewriting) remakeLoops(n *node, in *frame) *node {
	in = newFrame(in)
	var levels []level
	for _, l := range n.folding.levels {
		old := l.counter
		counter := r.counter(old.loop.place, r.rewrite(old.args[0], in), r.rewrite(old.args[1], in), old.loop.step)
		counter.loop.isRows = old.loop.isRows
		in.replace(old, counter)
		levels = append(levels, level{counter, r.rewrite(l.filter, in)})
	}
	term := r.rewrite(n.folding.term, in)
	if n.kind == arrayNode {
		return r.collect(n.site.place, term, levels, float64(n.size))
	}
	return r.closeLoops(n.folding.fold, levels, term)
}

func (r *rewriting) remakeElement(n *node, in *frame) *node {
	a, indices := n.args[1], r.rewriteAll(n.indices, in)
	if !r.recomputed[a] || !canRecompute(a, indices) {
		return r.element(r.rewrite(a, in), indices)
	}
	if r.operations > r.limit {
		a.site.fail("this array is too large to compute wherever it is read")
	}
	in = newFrame(in.of(a))
	for i, l := range a.folding.levels {
		in.replace(l.counter, indices[i])
	}
	return r.rewrite(a.folding.term, in)
}

// canRecompute reports whether an array's term, with indices for its counters, is the element at them.
func canRecompute(a *node, indices []*node) bool {
	if a.kind != arrayNode || a.isPacked() {
		return false
	}
	for i, l := range a.folding.levels {
		if indices[i].varying && l.counter.loop.shapesOthers {
			return false
		}
	}
	return true
}

// recompute returns an element as its array's term, if it can be had so.
func (g *graph) recompute(element *node) *node {
	r := rewriting{graph: g, recomputed: map[*node]bool{element.args[1]: true}, limit: math.MaxInt}
	return r.remakeElement(element, newFrame(nil))
}
