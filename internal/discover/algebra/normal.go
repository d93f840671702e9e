package algebra

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// Normal rewrites an expression so that no number does another's work: 2*sqrt(4*x + 8) becomes 4*sqrt(x + 2).
// A fit can then tell which of them are 1.
func (a *Algebra) Normal(root *Expr) *Expr {
	done := map[*Expr]*Expr{}
	var visit func(e *Expr) *Expr
	visit = func(e *Expr) *Expr {
		if done[e] == nil {
			var inner []*Expr
			for _, p := range e.parts {
				inner = append(inner, visit(p.Expr))
			}
			done[e] = a.normalOf(e, inner)
		}
		return done[e]
	}
	return visit(root)
}

// normalOf is Normal, given that of each part.
func (a *Algebra) normalOf(e *Expr, inner []*Expr) *Expr {
	switch {
	case e.kind == name:
		return e
	case e.kind == sum:
		var weights []float64
		for i, p := range e.parts {
			weight := p.number
			if term := inner[i]; term.kind == call && term.function == genome.Exp && term.parts[0].constant != 0 { // It is too large to come out.
				inner[i], weight = a.Apply(genome.Exp, a.Combine(math.Log(math.Abs(weight)), []*Expr{term.parts[0].Expr}, []float64{1}), nil), math.Copysign(1, weight)
			}
			weights = append(weights, weight)
		}
		return a.Combine(e.constant, inner, weights)
	case e.kind == product:
		var factors []part
		for i, p := range e.parts {
			scale, rest := a.factorise(inner[i])
			if rest.kind == sum && rest.constant <= 0 && !slices.ContainsFunc(rest.parts, func(p part) bool { return p.number > 0 }) {
				scale, rest = -scale, a.Combine(0, []*Expr{rest}, []float64{-1})
			}
			factors = append(factors, part{a.Number(scale), p.number}, part{rest, p.number})
		}
		return a.multiply(factors...)
	case e.function == genome.Sqrt:
		scale, rest := a.factorise(inner[0])
		return a.Combine(0, []*Expr{a.Apply(genome.Sqrt, rest, nil)}, []float64{math.Sqrt(scale)})
	case e.function == genome.Log:
		scale, rest := a.factorise(inner[0])
		return a.Combine(math.Log(scale), []*Expr{a.Apply(genome.Log, rest, nil)}, []float64{1})
	case e.function == genome.Exp && inner[0].kind == sum && math.Abs(inner[0].constant) < 30:
		rest := a.Combine(-inner[0].constant, inner, []float64{1})
		return a.Combine(0, []*Expr{a.Apply(genome.Exp, rest, nil)}, []float64{math.Exp(inner[0].constant)})
	}
	return a.Apply(e.function, inner[0], inner[len(inner)-1])
}

// factorise takes the size of its first weight out of a sum, unless one of its weights is 1 or -1 already.
func (a *Algebra) factorise(e *Expr) (scale float64, rest *Expr) {
	if e.kind != sum || e.isNumber() || slices.ContainsFunc(e.parts, func(p part) bool { return math.Abs(p.number) == 1 }) {
		return 1, e
	}
	scale = math.Abs(e.parts[0].number)
	var terms []*Expr
	var weights []float64
	for _, p := range e.parts {
		terms, weights = append(terms, p.Expr), append(weights, p.number/scale)
	}
	return scale, a.Combine(e.constant/scale, terms, weights)
}
