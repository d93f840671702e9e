package formula

import "math"

// function is a user's function. A call writes its body out, once for each
// distinct list of arguments.
type function struct {
	*Formula
	names   *names
	results map[call]value
}

// call is a list of arguments in a form that can key a map.
type call struct {
	last    value
	earlier any // a call, or nil
}

func (s *Scope) inline(f *function, e *expr, in *names) value {
	e.wantArguments(len(f.parameters))
	var key call
	inner := f.names
	for i, arg := range s.bindAll(e.args, in) {
		key, inner = call{arg, key}, inner.with(f.parameters[i], arg)
	}
	if _, done := f.results[key]; !done {
		f.results[key] = s.bind(f.root, inner)
	}
	return f.results[key]
}

// reduce binds sum, prod, min or max: of a generator, of an array, or (the
// last two) of several numbers.
func (s *Scope) reduce(f *fold, e *expr, in *names) *node {
	if len(e.args) > 1 && f.startsFromFirst() {
		result := s.scalar(e.args[0], in)
		for _, arg := range e.args[1:] {
			result = s.apply(f.step, result, s.scalar(arg, in))
		}
		return result
	}
	e.wantArguments(1)
	series := e.args[0]
	if series.form == generatorForm {
		return s.generate(f, series, in)
	}
	counter, element := s.iterate(series, in)
	return s.fold(f, asScalarElement(series, element), level{counter, s.number(1)})
}

func (s *Scope) generate(f *fold, e *expr, in *names) *node {
	in, levels := s.enter(e.clauses, in)
	return s.fold(f, s.scalar(e.args[0], in), levels...)
}

// enter opens a loop for each clause, and returns the names inside the last.
func (s *Scope) enter(clauses []clause, in *names) (_ *names, levels []level) {
	filter := s.number(1)
	for _, c := range clauses {
		counter, element := s.iterate(c.over, in)
		in = in.with(c.name, element)
		if c.filter != nil {
			filter = s.choose(filter, s.scalar(c.filter, in), filter)
		}
		levels = append(levels, level{counter, filter})
	}
	return in, levels
}

func (e *expr) isRange() bool { return e.form == callForm && e.text == "range" }

// itemAt is the item of a range or an array at a value of the counter that iterate gives.
func (s *Scope) itemAt(over *expr, counter *node, in *names) value {
	if over.isRange() {
		return counter
	}
	return s.index(s.array(over, in), counter, site{over.place, over.subject()})
}

// iterate opens a loop over a range or an array.
func (s *Scope) iterate(over *expr, in *names) (counter *node, element value) {
	if !over.isRange() {
		a := s.array(over, in)
		counter = s.counter(over.place, s.number(0), s.fixed(over, a.length(&s.graph)), 1)
		return counter, s.index(a, counter, site{over.place, over.subject()})
	}
	if len(over.args) < 1 || len(over.args) > 3 {
		over.fail("range takes 1 to 3 arguments, not %d", len(over.args))
	}
	ends := []*node{s.number(0), nil, s.number(1)}
	first := 0
	if len(over.args) == 1 {
		first = 1
	}
	for i, arg := range over.args {
		ends[first+i] = s.fixed(arg, s.scalar(arg, in))
	}
	step, known := ends[2].constant()
	if !known || !ends[2].whole || step == 0 || math.Abs(step) == maxWhole {
		over.args[2].fail("the step of a range must be a constant whole number other than 0")
	}
	counter = s.counter(over.place, ends[0], ends[1], step)
	return counter, counter
}

// fixed returns n, which e was bound to, as the end of a loop. No gene may affect that.
func (s *Scope) fixed(e *expr, n *node) *node {
	if n.varying {
		e.fail(`the length of a loop cannot depend on a variable; loop over the longest range, and add "if i < n"`)
	}
	return s.asIndex(n)
}
