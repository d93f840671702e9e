package formula

import "slices"

// Differential equations enter a formula in two ways. Outside the integration, a state is a stateNode: its value at
// the current row's time, or at the end. All formulas are bound so, the rates too. Those of the equations are then
// rewritten for use inside it, where the states and the time are inputs, and a column is its trajectory's first row's.

// Equations are a system of differential equations, and the times at which its states are wanted.
type Equations struct {
	Starts, Rates []*Formula // for each of the states
	Events        []Event
	From          *Formula // nil for the earliest of the Times, or without rows for 0
	To            *Formula // only without rows

	// Times has each row's. Groups has the index of its trajectory among the Labels, and is nil if there is only one.
	Times, Groups []float64
	Labels        []string
	PlaceOf       func(row int) string // for a message

	Least, Most []float64 // the bounds of the genes
	Rough       bool      // a search's accuracy will do
}

// Event changes states at some times.
type Event struct {
	At  []*Formula // each a time, or an array of them
	Set []*Formula // for each state; nil if it stays as it is
}

// States names the states of differential equations, and their time: that is a column if there are rows, and may
// be empty otherwise. Definitions may then use them. Integrate must come before any value is used.
func (s *Scope) States(time string, names []string) {
	t := &trajectory{names: names, rows: 1}
	s.trajectory = t
	row := s.number(0)
	if s.row != nil {
		row = s.row
	}
	state := func(i int) *node {
		return s.make(identity{kind: stateNode, args: [3]*node{row}, bits: uint64(i), origin: t}, unbounded())
	}
	for i, name := range names {
		t.outside = append(t.outside, state(i))
		s.define(name, state(i))
	}
	if s.row != nil {
		column, _ := s.names.find(time)
		t.outside = append(t.outside, column.(*node))
		return
	}
	t.outside = append(t.outside, state(len(names)))
	if time != "" {
		s.define(time, state(len(names)))
	}
}

// state is the index of a stateNode or an inputNode. The time comes after the states.
func (n *node) state() int { return int(n.bits) }

// equations are nodes for use inside an integration.
type equations struct {
	label, instant *node // the counters of the loop over trajectories, and of one that stands for all steps

	time          *node
	states        []*node
	starts, rates []*node
	events        [][]*node // each state's value after each
	moving        []movingTime
	end           *node // nil unless it depends on the genes
}

// movingTime is the time of an event, or of a break in the rates, that depends on the genes.
type movingTime struct {
	at    *node
	event int // or noEvent
}

const noEvent = -1

// mostMoving bounds the movingTimes.
const mostMoving = 64

// entering rewrites nodes for use inside an integration.
type entering struct {
	*Scope
	*equations
	firstRow *node // nil without rows
}

// Integrate gives the states their equations.
func (s *Scope) Integrate(e Equations) (err error) {
	defer catch(&err)
	t := s.trajectory
	t.labels, t.isRough, t.least, t.most = e.Labels, e.Rough, e.Least, e.Most
	rows := e.RowsOfEach()
	in := s.enterEquations(rows)
	t.equations = in.equations

	from := in.bindFrom(e)
	for i := range t.names {
		t.equations.starts = append(t.equations.starts, in.bindStart(e.Starts[i].root, from))
		t.equations.rates = append(t.equations.rates, in.bind(e.Rates[i].root))
	}
	plan := timetabling{Equations: e, trajectory: t, rowsOfEach: rows, froms: in.valuesOf(e.From, from)}
	for i, event := range e.Events {
		in.bindEvent(event, i, &plan)
	}
	if s.row == nil {
		in.bindEnd(e.To, &plan)
	} else {
		t.rows = len(e.Times)
	}
	t.hasHiddenJumps = in.findMovingBreaks()
	t.system = s.arrange(in.equations)
	if !e.Rough {
		t.onDevice = s.arrangeForDevice(in.equations)
	}
	t.timetable = plan.stops()
	t.prepare()
	return nil
}

// RowsOfEach lists the rows of each trajectory, in the data's order. A label that has none is left out.
func (e Equations) RowsOfEach() [][]int {
	rows := make([][]int, max(1, len(e.Labels)))
	for row := range e.Times {
		switch {
		case e.Groups == nil:
			rows[0] = append(rows[0], row)
		case e.Groups[row] >= 0: // A missing label is NaN.
			rows[int(e.Groups[row])] = append(rows[int(e.Groups[row])], row)
		}
	}
	if e.Times == nil {
		return rows
	}
	return slices.DeleteFunc(rows, func(own []int) bool { return own == nil })
}

func (s *Scope) enterEquations(rows [][]int) entering {
	// Both loops count as over the table: their lengths are data, and arrays are stored outside them.
	loop := func(length int, origin string) *node {
		return s.counter(place{key: "ode"}, s.number(0), s.integer(float64(length), fromTable, origin), 1)
	}
	in := entering{Scope: s, equations: &equations{label: loop(len(rows), "trajectories"), instant: loop(1, "steps")}}
	input := func(i int) *node {
		return s.make(identity{kind: inputNode, args: [3]*node{in.instant}, bits: uint64(i)}, unbounded())
	}
	for i := range s.trajectory.names {
		in.states = append(in.states, input(i))
	}
	in.time = input(len(in.states))
	if s.row != nil {
		start := s.offset(len(s.data), "first rows")
		for _, own := range rows {
			s.data = append(s.data, float64(own[0]))
		}
		in.firstRow = s.load(dataNode, s.shift(in.label, start), s.row.span)
	}
	return in
}

// bind binds a formula of the states and the time.
func (in entering) bind(e *expr) *node { return in.enter(e, in.scalar(e, in.names), in.time) }

// enter rewrites n, which e was bound to. If time is nil, a column of times is like any other.
func (in entering) enter(e *expr, n, time *node) *node {
	f := newFrame(nil)
	if in.row != nil {
		f = newFrame(f)
		f.replace(in.row, in.firstRow)
	}
	for i, state := range in.states {
		f.made[in.trajectory.outside[i]] = state
	}
	if outside := in.trajectory.outside[len(in.states)]; time != nil {
		f.made[outside] = time
	} else if in.row == nil {
		f.made[outside] = in.time
	}
	r := rewriting{graph: &in.graph, enters: func(n *node) bool { return n.integrated }}
	n = r.rewrite(n, f)
	if in.instant.loop.shapesOthers {
		e.fail(`the length of a loop or an array cannot depend on the time; loop over the longest range, and add "if i < t"`)
	}
	return n
}

func (in entering) bindFrom(e Equations) *node {
	if e.From == nil {
		return in.datum(e.earliest(), fromDefinition, "from")
	}
	from := in.enter(e.From.root, in.scalar(e.From.root, in.names), nil)
	if from.varying {
		e.From.root.fail("ode.from cannot depend on a variable, a state or the time; for a start that is to be found, begin with states at rest and set them in an event")
	}
	return from
}

func (in entering) bindStart(e *expr, from *node) *node {
	start := in.enter(e, in.scalar(e, in.names), from)
	if start.isIn(in.instant.loop) {
		e.fail("a start cannot use a state; give the value a name in let, and use that in both starts")
	}
	return start
}

// valuesOf computes a node that no gene affects for each trajectory, and within that for each turn of some further loops.
func (in entering) valuesOf(f *Formula, n *node, further ...level) []float64 {
	v := Value{node: n, levels: append([]level{{in.label, in.number(1)}}, further...)}
	if f != nil {
		v.place = f.root.place
	}
	in.schedule(in.Sum(v).node).dryRun(&in.steps)
	return in.Series(v).All(nil)
}

func (in entering) bindEvent(event Event, index int, plan *timetabling) {
	after := slices.Clone(in.states)
	for i, f := range event.Set {
		if f != nil {
			after[i] = in.bind(f.root)
		}
	}
	in.events = append(in.events, after)
	for _, f := range event.At {
		at, counter := in.bindTimes(f.root)
		if !at.varying {
			plan.events = append(plan.events, fixedTimes{f.root.place, index, in.valuesOf(f, at, level{counter, in.number(1)})})
			continue
		}
		for _, each := range in.unroll(at, counter) {
			in.moving = append(in.moving, movingTime{each, index})
		}
		if len(in.moving) > mostMoving {
			f.root.fail("at most %d times of events may depend on variables", mostMoving)
		}
	}
}

// bindTimes binds a time, a range or an array, as the time at each turn of a loop.
func (in entering) bindTimes(e *expr) (at, counter *node) {
	if !e.isRange() {
		at, _ = in.Scope.bind(e, in.names).(*node)
	}
	if at != nil {
		counter = in.counter(e.place, in.number(0), in.number(1), 1)
	} else {
		var element value
		counter, element = in.iterate(e, in.names)
		at = asScalarElement(e, element)
	}
	if !counter.hasConstantEnds() {
		e.fail(`the number of an event's times cannot depend on a column; give the most, and let the change depend on it, as in "gut + (dose if t < last else 0)"`)
	}
	at = in.enter(e, at, nil)
	if at.isIn(in.instant.loop) {
		e.fail(`the time of an event cannot depend on a state or on the time; a rate can, as in "a if level < 1 else b"`)
	}
	return at, counter
}

func (n *node) hasConstantEnds() bool {
	return n.args[0].kind == constantNode && n.args[1].kind == constantNode
}

// unroll returns n at each turn of a loop with constant ends. It stops once they are more than mostMoving.
func (g *graph) unroll(n, counter *node) (each []*node) {
	from, _ := counter.args[0].constant()
	to, _ := counter.args[1].constant()
	r := rewriting{graph: g}
	for i := range min(trips(from, to, counter.loop.step), mostMoving+1) {
		f := newFrame(newFrame(nil))
		f.replace(counter, g.number(from+float64(i)*counter.loop.step))
		each = append(each, r.rewrite(n, f))
	}
	return each
}

func (in entering) bindEnd(to *Formula, plan *timetabling) {
	end := in.enter(to.root, in.scalar(to.root, in.names), nil)
	if end.isIn(in.instant.loop) {
		to.root.fail("ode.to cannot depend on a state or on the time")
	}
	p := in.schedule(end)
	p.dryRun(&in.steps)
	if !end.varying {
		plan.end = p.Evaluate(nil)[0]
		return
	}
	// The timetable must reach as far as the end can. The likely corners of the box tell.
	in.end, plan.end = end, plan.froms[0]
	for _, ends := range [][2][]float64{{plan.Least, plan.Most}, {plan.Most, plan.Least}} {
		corner := slices.Clone(ends[0])
		for j := -1; j < len(corner); j++ {
			copy(corner, ends[0])
			if j >= 0 {
				corner[j] = ends[1][j]
			}
			if x := p.Evaluate(corner)[0]; x > plan.end && isFinite(x) {
				plan.end = x
			}
		}
	}
}
