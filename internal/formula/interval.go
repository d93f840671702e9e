package formula

import (
	"math"
	"slices"
)

// NeverFinite reports whether a row's number is sure not to be finite, wherever
// the genes lie between their bounds. It is a proof by interval arithmetic, so
// false only means that none was found.
func (s Series) NeverFinite(lower, upper []float64, row int) bool {
	m := intervalMachine{lower: lower, upper: upper, data: s.program.data, cells: make([]interval, s.program.cells)}
	for _, x := range s.program.registers {
		m.r = append(m.r, exactly(x))
	}
	last := len(s.program.body) - 1
	sum := &s.program.body[last]
	m.run(s.program.body[:last])
	m.r[sum.nests[0].counter] = exactly(float64(row))
	m.run(sum.nests[0].body)
	return !m.r[sum.in[0]].hasFinite()
}

// interval holds every number that a node may be: the finite ones from lo to
// hi, which are none if lo is above hi, and some that are not finite.
type interval struct {
	lo, hi                 float64
	minusInf, plusInf, nan bool
}

func nothing() interval  { return interval{lo: math.Inf(1), hi: math.Inf(-1)} }
func anything() interval { return interval{-math.MaxFloat64, math.MaxFloat64, true, true, true} }

func exactly(x float64) interval {
	v := nothing()
	v.minusInf, v.plusInf, v.nan = math.IsInf(x, -1), math.IsInf(x, 1), math.IsNaN(x)
	if isFinite(x) {
		v.lo, v.hi = x, x
	}
	return v
}

func (v interval) union(w interval) interval {
	return interval{min(v.lo, w.lo), max(v.hi, w.hi), v.minusInf || w.minusInf, v.plusInf || w.plusInf, v.nan || w.nan}
}

func (v interval) hasFinite() bool { return v.lo <= v.hi }
func (v interval) wide() bool      { return v.lo < v.hi }
func (v interval) single() bool    { return v == exactly(v.lo) }

// criticalPoints are the interval's ends, and the numbers in it at which an
// operation may turn, jump or leave its domain.
func (v interval) criticalPoints() (points []float64) {
	const least = math.SmallestNonzeroFloat64
	for _, x := range []float64{v.lo, v.hi, -1, -least, math.Copysign(0, -1), 0, least, 1} {
		if v.lo <= x && x <= v.hi {
			points = append(points, x)
		}
	}
	if v.minusInf {
		points = append(points, math.Inf(-1))
	}
	if v.plusInf {
		points = append(points, math.Inf(1))
	}
	if v.nan {
		points = append(points, math.NaN())
	}
	return points
}

// monotone lists operations that neither turn nor jump between critical points.
var monotone = []*op{
	addition, subtraction, multiplication, division, negation, folds["min"].step, folds["max"].step,
	functions["abs"], functions["sqrt"], functions["exp"], functions["log"], functions["log10"], functions["log2"],
	functions["asin"], functions["acos"], functions["atan"], functions["tanh"], functions["erf"],
	functions["erfc"], functions["log1p"], functions["expm1"], functions["sign"], functions["round"], atLeast, atMost,
}

// withinOne lists operations whose result lies from -1 to 1, unless it is NaN.
var withinOne = []*op{functions["sin"], functions["cos"], functions["sinc"], functions["j0"], functions["j1"]}

// over returns what the operation may give for operands in a and b.
func (o *op) over(a, b interval) interval {
	result, onlyNaN := nothing(), exactly(math.NaN())
	for _, x := range a.criticalPoints() {
		for _, y := range b.criticalPoints() {
			result = result.union(exactly(o.eval(x, y)))
		}
	}
	switch passesNaN := result == onlyNaN && (a == onlyNaN || b == onlyNaN); {
	case passesNaN || !a.wide() && !b.wide():
		return result
	case slices.Contains(withinOne, o):
		return interval{lo: -1, hi: 1, nan: result.nan}
	case !slices.Contains(monotone, o):
		return anything()
	}
	// Between a finite result and an infinite one, any number may come.
	if result.hasFinite() && result.minusInf {
		result.lo = -math.MaxFloat64
	}
	if result.hasFinite() && result.plusInf {
		result.hi = math.MaxFloat64
	}
	return result
}

// intervalMachine is a machine whose registers hold intervals.
type intervalMachine struct {
	r, cells           []interval
	lower, upper, data []float64
	iterations         int // of loops, so far
}

// maxIterations bounds the work of a proof. Folds past it may be anything.
const maxIterations = 10_000

func (m *intervalMachine) run(body []instruction) {
	for i := range body {
		m.r[body[i].out] = m.compute(&body[i])
	}
}

func (m *intervalMachine) compute(ins *instruction) interval {
	a, b, c := m.r[ins.in[0]], m.r[ins.in[1]], m.r[ins.in[2]]
	switch {
	case ins.kind == applyNode:
		return ins.op.over(a, b)
	case ins.kind == foldNode && !ins.folding.startsFromFirst():
		return m.fold(ins, ins.nests, exactly(ins.folding.empty))
	case ins.kind == selectNode && a.single() && a.lo == 0:
		return c
	case ins.kind == selectNode && a.single():
		return b
	case ins.kind == selectNode:
		return b.union(c)
	case ins.kind == guardNode:
		return c.union(exactly(math.NaN()))
	case ins.kind == geneNode && a.single():
		return interval{lo: m.lower[int(a.lo)], hi: m.upper[int(a.lo)]}
	case ins.kind == dataNode && a.single():
		return exactly(m.data[int(a.lo)])
	case ins.kind == listNode:
		for i, part := range ins.parts {
			m.cells[ins.first+i] = m.r[part]
		}
		return anything()
	case ins.kind == elementNode && ins.args[1].kind == listNode && a.single():
		return m.cells[ins.first+int(a.lo)]
	case ins.kind == clampNode && a.single():
		return exactly(pick(inside(a.lo, b.lo), a.lo, 0))
	default:
		return anything()
	}
}

// fold takes the terms of some loops into a total.
func (m *intervalMachine) fold(ins *instruction, nests []nest, total interval) interval {
	n := &nests[0]
	from, to := m.r[n.from], m.r[n.to]
	if !from.single() || !to.single() {
		return anything()
	}
	for i := range trips(from.lo, to.lo, n.step) {
		m.iterations++
		if m.iterations > maxIterations {
			return anything()
		}
		m.r[n.counter] = exactly(from.lo + float64(i)*n.step)
		m.run(n.body)
		switch filter := m.r[n.filter]; {
		case len(nests) > 1:
			total = m.fold(ins, nests[1:], total)
		case !filter.single():
			total = total.union(ins.folding.step.over(total, m.r[ins.in[0]]))
		case filter.lo != 0:
			total = ins.folding.step.over(total, m.r[ins.in[0]])
		}
	}
	return total
}
