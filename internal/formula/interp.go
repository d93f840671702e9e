package formula

import (
	"math"
	"math/bits"
	"slices"
)

// interpolate binds interp(x, xs, ys): straight lines between the points, and the end values beyond them.
func (s *Scope) interpolate(e *expr, in *names) *node {
	e.wantArguments(3)
	x, xs, ys := s.scalar(e.args[0], in), s.points(e.args[1], in), s.points(e.args[2], in)
	s.checkPoints(xs, ys)
	last := s.apply(subtraction, xs.length, s.number(1))
	left := s.bisect(x, xs, last)
	right := s.apply(folds["min"].step, s.apply(addition, left, s.number(1)), last)
	v := map[string]*node{"x": x, "x0": xs.at(left), "x1": xs.at(right), "y0": ys.at(left), "y1": ys.at(right)}
	v["f"] = s.expand("(x - x0)/(x1 - x0)", v)
	v["line"] = s.expand("y0 + f*(y1 - y0)", v)
	// Beside an infinite y the line is NaN, and the last forms give what NumPy does.
	return s.expand("y0 if x < x0 else y1 if x >= x1 else line if line == line else y0 if x == x0 else y0 + y1 + f", v)
}

// bisect finds the last position before last whose number is at most x, or else 0.
func (s *Scope) bisect(x *node, xs points, last *node) *node {
	found, highest := s.number(0), s.expand("max(last - 1, 0)", map[string]*node{"last": last})
	for step := 1 << bits.Len(uint(min(highest.span.hi, maxWhole-1))) / 2; step > 0; step /= 2 {
		next := s.apply(folds["min"].step, s.apply(addition, found, s.number(float64(step))), highest)
		found = s.choose(s.apply(operators["<="], xs.at(next), x), next, found)
	}
	return found
}

// points are the xs or the ys of interp.
type points struct {
	*expr
	length *node
	at     func(index *node) *node // the index must be inside
}

func (s *Scope) points(e *expr, in *names) points {
	v := s.bind(e, in)
	if n, isNumber := v.(*node); isNumber {
		v = s.columns[n]
	}
	a, ok := v.(array)
	if !ok {
		e.fail("%s is one number where an array is needed", e.subject())
	}
	length := a.length(&s.graph)
	if length.varying {
		e.fail("the number of points of interp cannot depend on a variable")
	}
	return points{e, length, func(index *node) *node {
		element := a.element(&s.graph, check{index, length, site{e.place, e.subject()}})
		return asScalarElement(e, element)
	}}
}

// checkPoints refuses xs that are empty, unlike ys in length, or constant and out of order.
func (s *Scope) checkPoints(xs, ys points) {
	if _, found := s.firstWhere(s.apply(operators["=="], xs.length, s.number(0))); found {
		xs.fail("interp needs at least one point, and %s is empty", xs.subject())
	}
	if lengths, found := s.firstWhere(s.apply(operators["!="], xs.length, ys.length), xs.length, ys.length); found {
		ys.fail("interp needs as many ys as xs, and there are %v xs and %v ys", lengths[0], lengths[1])
	}
	i := s.counter(xs.place, s.number(1), xs.length, 1)
	before, this := xs.at(s.apply(subtraction, i, s.number(1))), xs.at(i)
	if fault, found := s.firstWhere(s.apply(operators[">="], before, this), i, this, before); found {
		xs.fail("the xs of interp must increase, but element %v of %s is %v, after %v", fault[0], xs.subject(), fault[1], fault[2])
	}
}

// firstWhere goes round the loops that a condition lies in, and returns some numbers
// at the first turn on which it holds. It finds nothing if the condition depends
// on a variable, or if the loops are too long to go through.
func (s *Scope) firstWhere(condition *node, numbers ...*node) (values []float64, found bool) {
	if x, known := condition.constant(); condition.varying || known && x == 0 {
		return nil, false
	}
	loops := slices.Clone(condition.loops)
	for _, n := range numbers {
		loops = append(loops, n.loops...)
	}
	slices.SortFunc(loops, func(a, b *loop) int { return a.serial - b.serial })
	var levels []level
	turns := 1.0
	for _, l := range slices.Compact(loops) {
		levels, turns = append(levels, level{l.counter, s.number(1)}), turns*(l.counter.span.hi-l.counter.span.lo+1)
	}
	if turns > maxSteps {
		return nil, false
	}
	once := s.counter(place{}, s.number(0), s.number(1), 1)
	levels = append(levels, level{once, condition})
	first := func(n *node) float64 {
		return s.schedule(s.closeLoops(firstTerm, levels, n)).Evaluate(nil)[0]
	}
	if math.IsNaN(first(once)) {
		return nil, false
	}
	for _, n := range numbers {
		values = append(values, first(n))
	}
	return values, true
}

// firstTerm is a fold that keeps its first term. It is only for the host.
var firstTerm = &fold{empty: math.NaN(), step: &op{arity: 2, eval: func(a, _ float64) float64 { return a }}}
