package formula

import "math"

// A tangent is a node's derivative along one direction, as further nodes of the graph (forward
// mode). So it can be evaluated or emitted like any formula. It keeps the rules of derivative.go:
// a jump has no slope, and zero times infinity is zero.

// tangents returns the tangent of each root, which is the constant 0 where no seed reaches it.
// seed gives the tangent of a leaf, such as a state or a gene, and nil for any other node.
func (s *Scope) tangents(roots []*node, seed func(n *node) *node) []*node {
	expansions, operations := s.expansions, s.operations // The limits are for what the user wrote.
	d := differentiation{Scope: s, seed: seed, made: map[*node]*node{}, zero: s.number(0)}
	tangents := make([]*node, len(roots))
	for i, root := range roots {
		s.expansions, s.operations = 0, 0
		tangents[i] = d.of(root)
	}
	s.expansions, s.operations = expansions, operations
	return tangents
}

type differentiation struct {
	*Scope
	seed func(n *node) *node
	made map[*node]*node
	zero *node
}

func (d *differentiation) of(n *node) *node {
	if !n.varying {
		return d.zero
	}
	if d.made[n] == nil {
		d.made[n] = d.seed(n)
	}
	if d.made[n] == nil {
		d.made[n] = d.derive(n)
	}
	return d.made[n]
}

func (d *differentiation) derive(n *node) *node {
	switch n.kind {
	case applyNode:
		return d.ofOperation(n)
	case selectNode:
		return d.either(n.args[0], d.of(n.args[1]), d.of(n.args[2]))
	case guardNode:
		return d.of(n.args[2])
	case foldNode:
		return d.ofFold(n)
	case arrayNode, listNode:
		return d.ofArray(n)
	case elementNode:
		if a := d.of(n.args[1]); a != d.zero {
			return d.element(a, n.indices)
		}
	}
	return d.zero
}

func (d *differentiation) ofOperation(n *node) *node {
	if n.op.slopes == nil {
		return d.zero
	}
	a, b := n.args[0], n.args[1]
	da, db := d.of(a), d.of(b)
	switch n.op {
	case addition:
		return d.plus(da, db)
	case subtraction:
		return d.minus(da, db)
	case negation:
		return d.minus(d.zero, da)
	case multiplication:
		return d.plus(d.times(n.op, b, da), d.times(n.op, a, db))
	case folds["max"].step, atLeast:
		return d.either(d.apply(operators[">"], b, a), db, da)
	case folds["min"].step, atMost:
		return d.either(d.apply(operators["<"], b, a), db, da)
	}
	tangent, names := d.zero, map[string]*node{"a": a, "b": b, "y": n, "pi": d.number(math.Pi)}
	for i, operand := range []*node{da, db}[:n.op.arity] {
		if operand != d.zero {
			tangent = d.plus(tangent, d.times(chained, d.slope(n, i, names), operand))
		}
	}
	return tangent
}

// slopeFormulas are the derivatives of y = op(a, b), by a and by b.
var slopeFormulas = map[*op][2]string{
	division: {"1/b", "-y*(1/b)"}, operators["%"]: {"1", "-round((a - y)/b)"},
	operators["^"]:   {"y*b/a if a else 0 if b > 1 or b == 0 else 1 if b == 1 else 1/0", "y*log(a) if y else 0"},
	functions["abs"]: {"sign(a)"}, functions["sqrt"]: {"0.5/y"}, functions["exp"]: {"y"}, functions["expm1"]: {"exp(a)"},
	functions["log"]: {"1/a"}, functions["log1p"]: {"1/(1 + a)"}, functions["log10"]: {"1/log(10)/a"}, functions["log2"]: {"1/log(2)/a"},
	functions["sin"]: {"cos(a)"}, functions["cos"]: {"-sin(a)"}, functions["tan"]: {"1 + y^2"},
	functions["asin"]: {"1/sqrt((1 - a)*(1 + a))"}, functions["acos"]: {"-1/sqrt((1 - a)*(1 + a))"}, functions["atan"]: {"1/(1 + a^2)"},
	functions["sinh"]: {"cosh(a)"}, functions["cosh"]: {"sinh(a)"}, functions["tanh"]: {"1 - y^2"},
	functions["erf"]: {"2/sqrt(pi)*exp(-a^2)"}, functions["erfc"]: {"-2/sqrt(pi)*exp(-a^2)"},
	functions["sinc"]: {"(cos(pi*a) - y)/a if abs(a) > 1e-4 else -pi^2/3*a"},
	functions["j0"]:   {"-j1(a)"}, functions["j1"]: {"j0(a) - y/a if a else 0.5"},
	functions["atan2"]: {"b/(a^2 + b^2)", "-a/(a^2 + b^2)"}, functions["hypot"]: {"a/y if y else 0", "b/y if y else 0"},
}

// slope is the derivative of an operation by one of its operands. The language cannot
// state those of gamma, lgamma and voigt, which are therefore central differences.
func (d *differentiation) slope(n *node, operand int, names map[string]*node) *node {
	if text := slopeFormulas[n.op][operand]; text != "" {
		return d.expand(text, names)
	}
	step := d.expand("1e-5*max(abs(x), 0.01)", map[string]*node{"x": n.args[operand]})
	at := func(sign string) *node {
		args := n.args
		args[operand] = d.apply(operators[sign], args[operand], step)
		return d.apply(n.op, args[0], args[n.op.arity-1])
	}
	return d.expand("(above - below)/(2*step)", map[string]*node{"above": at("+"), "below": at("-"), "step": step})
}

// chained multiplies a slope, which may be infinite, by a tangent.
var chained = &op{arity: 2, c: "($a == ($T)0) | ($b == ($T)0) ? ($T)0 : $a * $b", cost: 4, eval: chain,
	slopes: func(a, b, _ float64) (float64, float64) { return b, a }}

func (d *differentiation) times(multiply *op, slope, tangent *node) *node {
	switch one := d.number(1); {
	case slope == d.zero || tangent == d.zero:
		return d.zero
	case tangent == one:
		return slope
	case slope == one:
		return tangent
	}
	return d.apply(multiply, slope, tangent)
}

func (d *differentiation) plus(a, b *node) *node {
	switch d.zero {
	case a:
		return b
	case b:
		return a
	}
	return d.apply(addition, a, b)
}

func (d *differentiation) minus(a, b *node) *node {
	switch d.zero {
	case b:
		return a
	case a:
		return d.apply(negation, b, b)
	}
	return d.apply(subtraction, a, b)
}

func (d *differentiation) either(condition, yes, no *node) *node {
	if yes == no {
		return yes
	}
	return d.choose(condition, yes, no)
}

// reopen gives a fold or an array new loops, which lie inside any that a seed depends on.
func (d *differentiation) reopen(n *node) *folding {
	r := rewriting{graph: &d.graph}
	return r.remakeLoops(n, newFrame(nil)).folding
}

func (d *differentiation) ofArray(n *node) *node {
	if n.kind == arrayNode {
		f := d.reopen(n)
		if term := d.of(f.term); term != d.zero {
			return d.collect(n.site.place, term, f.levels, float64(n.size))
		}
		return d.zero
	}
	items, isZero := make([]*node, len(*n.items)), true
	for i, item := range *n.items {
		items[i] = d.of(item)
		isZero = isZero && items[i] == d.zero
	}
	if isZero {
		return d.zero
	}
	return d.list(items, n.site)
}

func (d *differentiation) ofFold(n *node) *node {
	// over folds a formula of n's terms t and their tangents dt.
	names := map[string]*node{"y": n}
	over := func(name, text string) *node {
		f := d.reopen(n)
		names["t"], names["dt"] = f.term, d.of(f.term)
		if names["dt"] == d.zero {
			return d.zero
		}
		return d.closeLoops(folds[name], f.levels, d.expand(text, names))
	}
	switch sum := over("sum", "dt"); {
	case sum == d.zero || n.folding.fold == folds["sum"]:
		return sum
	case n.folding.fold == folds["prod"]:
		names["zeros"] = over("sum", "t == 0")
		return d.apply(chained, over("prod", "t or 1"), over("sum", "dt/t if zeros == 0 else dt if zeros == 1 and t == 0 else 0"))
	default: // Where several terms tie for the least or the greatest, it is the mean of theirs.
		return d.apply(division, over("sum", "dt if t == y else 0"), over("sum", "t == y"))
	}
}
