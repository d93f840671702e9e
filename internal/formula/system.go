package formula

import "slices"

// system is equations in order, as a program of their own. Whoever runs it sets the
// registers of the label, the time and the states, and then runs one of its bodies.
type system struct {
	*Program
	once     []instruction // what is the same for all trajectories
	perLabel []instruction // what else no state or time affects
	stepBody []instruction // all the rest

	label, time int
	states      []int

	starts []int // ready after perLabel
	rates  assignment
	events []assignment // each state's value after each; all are computed before any is changed
	moving []movingStop
	end    int // ready after perLabel; or noEnd

	extra []assignment
}

// assignment is the part of stepBody that some results need.
type assignment struct {
	body    []instruction
	results []int
}

// movingStop is a movingTime, whose register is ready after perLabel.
type movingStop struct{ at, event int }

// noEnd says that the timetable has the end.
const noEnd = -1

// arrange puts equations in order, with an assignment for each list of extra nodes.
func (s *Scope) arrange(e *equations, extra ...[]*node) *system {
	items := slices.Concat([]*node{e.time}, e.states, e.starts, e.rates, slices.Concat(e.events...), slices.Concat(extra...))
	for _, m := range e.moving {
		items = append(items, m.at)
	}
	if e.end != nil {
		items = append(items, e.end)
	}
	levels := []level{{e.label, s.number(1)}, {e.instant, s.number(1)}}
	p := s.schedule(s.closeLoops(folds["sum"], levels, s.tuple(items)))
	p.checkStorage()
	p.dryRun(new(s.steps))

	last := len(p.body) - 1
	labels, steps := p.body[last].nests[0], p.body[last].nests[1]
	y := &system{Program: p, once: p.body[:last], perLabel: labels.body, label: labels.counter, end: noEnd}
	y.stepBody = slices.DeleteFunc(slices.Clone(steps.body), func(ins instruction) bool { return ins.kind == inputNode || ins.kind == tupleNode })
	registers := steps.body[len(steps.body)-1].parts
	take := func(count int) (taken []int) {
		taken, registers = registers[:count:count], registers[count:]
		return taken
	}
	n := len(e.states)
	y.time, y.states, y.starts, y.rates = take(1)[0], take(n), take(n), y.assignment(take(n))
	for range e.events {
		y.events = append(y.events, y.assignment(take(n)))
	}
	for _, nodes := range extra {
		y.extra = append(y.extra, y.assignment(take(len(nodes))))
	}
	for _, m := range e.moving {
		y.moving = append(y.moving, movingStop{take(1)[0], m.event})
	}
	if e.end != nil {
		y.end = take(1)[0]
	}
	return y
}

func (y *system) assignment(results []int) assignment {
	needed := map[int]bool{}
	for _, register := range results {
		needed[register] = true
	}
	a := assignment{results: results}
	for i, ins := range slices.Backward(y.stepBody) {
		if needed[ins.out] {
			a.body = append(a.body, ins)
			for _, register := range registersRead(y.stepBody[i : i+1]) {
				needed[register] = true
			}
		}
	}
	slices.Reverse(a.body)
	return a
}
