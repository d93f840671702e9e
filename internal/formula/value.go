package formula

import "slices"

// Value is a bound formula: one number, or one for each row of the data and
// each turn of a comparison's "for".
type Value struct {
	node   *node
	rows   bool
	levels []level
	place  place
}

// Varies reports whether the value depends on the genes.
func (v Value) Varies() bool { return v.node.varying }

// UsesRows reports whether there is a number for each row.
func (v Value) UsesRows() bool { return v.rows }

// ForEachRow has a number for each row, even if all are the same.
func (v Value) ForEachRow() Value {
	v.rows = true
	return v
}

// Bind returns the value of f.
func (s *Scope) Bind(f *Formula) (v Value, err error) {
	defer catch(&err)
	return s.value(f.root.place, s.scalar(f.root, s.names), nil), nil
}

func (s *Scope) value(at place, n *node, levels []level) Value {
	onRows := func(n *node) bool { return s.row != nil && n.isIn(s.row.loop) }
	rows := onRows(n) || slices.ContainsFunc(levels, func(l level) bool { return onRows(l.counter) || onRows(l.filter) })
	return Value{n, rows, levels, at}
}

// Number returns a constant.
func (s *Scope) Number(x float64) Value { return Value{node: s.number(x)} }

// Datum returns a constant that follows from the user's numbers, and so must stay out of a kernel's text.
func (s *Scope) Datum(x float64) Value { return Value{node: s.datum(x, fromDefinition, &x)} }

// Derive returns a formula of Skerry's own over values, which it names a, b, c
// and so on. No name of the user's can hide a function in it.
func (s *Scope) Derive(text string, operands ...Value) (v Value) {
	var in *names
	for i, operand := range slices.Backward(operands) {
		in = in.with(string(rune('a'+i)), operand.node)
		v.rows, v.place = v.rows || operand.rows, operand.place
		if operand.levels != nil {
			v.levels = operand.levels
		}
	}
	// The limits are for what the user wrote.
	expansions, operations := s.expansions, s.operations
	s.expansions, s.operations = 0, 0
	v.node = s.scalar(newParser("", text).expression(), in)
	s.expansions, s.operations = expansions, operations
	return v
}

// Sum adds up the numbers of v.
func (s *Scope) Sum(v Value) Value {
	levels := v.levels
	if v.rows {
		s.row.loop.place = v.place
		levels = append([]level{{s.row, s.number(1)}}, levels...)
	}
	if len(levels) == 0 {
		return v
	}
	return Value{node: s.closeLoops(folds["sum"], levels, v.node), place: v.place}
}

// Program returns the program that computes values, each of which is one number.
func (s *Scope) Program(values ...Value) (p *Program, err error) {
	defer catch(&err)
	var roots []*node
	for _, v := range values {
		roots = append(roots, v.node)
	}
	p = s.schedule(roots...)
	p.checkStorage()
	p.dryRun(new(s.steps))
	return p, nil
}

// Compile returns the program that computes f.
func (s *Scope) Compile(f *Formula) (*Program, error) {
	v, err := s.Bind(f)
	if err != nil {
		return nil, err
	}
	return s.Program(v)
}

// Padded returns a value that has equally many numbers at every point. Where an "if" of its
// comparison's "for" depends on the genes and is false, it has a 0 in place of no number.
func (s *Scope) Padded(v Value) Value {
	v.levels = slices.Clone(v.levels)
	for i, l := range v.levels {
		if l.filter.varying {
			v.node, v.levels[i].filter = s.choose(l.filter, v.node, s.number(0)), s.number(1)
		}
	}
	return v
}

// Constant reads a formula of constants whose value is finite.
func Constant(text string) (x float64, ok bool) {
	f, err := Parse("", text)
	if err != nil {
		return 0, false
	}
	if f.root.form == numberForm {
		return f.root.number, true
	}
	program, err := NewScope().Compile(f)
	if err != nil {
		return 0, false
	}
	x = program.Evaluate(nil)[0]
	return x, isFinite(x)
}
