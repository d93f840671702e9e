package formula

import (
	"fmt"
	"slices"
)

// A system is emitted as the function go_to_stop, which takes the lanes to one stop of the timetable
// with the integrator of internal/ode. The formula calls it in a loop, and reads the states at each row.

// beginTrajectories declares the integrator. Without rows, it also integrates to the end.
func (e *emitter) beginTrajectories() {
	t := e.trajectory
	if t == nil {
		return
	}
	e.line("walk w;")
	if time := t.outside[len(t.names)]; time.kind == stateNode {
		e.followTimetable(func() {})
	}
}

func (e *emitter) followTimetable(atRow func()) {
	first := e.integer(len(e.data)+len(e.numbers), fromTable, "timetable")
	count := e.integer(len(e.trajectory.timetable), fromTable, "stops")
	e.line("w.stepper.credit = 1;")
	e.line("KEEP_LOOP")
	e.line("for (int made = 0; made < %s; made++) {", count)
	e.block(func() {
		e.line("global const real *stop = data + %s + made * STOP_SIZE;", first)
		e.line("go_to_stop(x, header, &w, stop);")
		e.line("if (stop[STOP_KIND] != ROW_STOP) continue;")
		atRow()
	})
}

// state is the text of a stateNode.
func (e *emitter) state(ins *instruction) string {
	places := e.trajectory.onDevice.matrix.Places
	if ins.state() == len(places) {
		return "w.end"
	}
	return fmt.Sprintf("w.stepper.y[%d]", places[ins.state()])
}

// timetableAsData lays the stops out as timetable.cl reads them.
func (t *trajectory) timetableAsData() []float64 {
	const stopSize = 5
	data, last := make([]float64, stopSize*len(t.timetable)), 0.0
	for i, s := range slices.Backward(t.timetable) {
		if i+1 == len(t.timetable) || t.timetable[i+1].kind == beginStop {
			last = s.time
		}
		copy(data[stopSize*i:], append([]float64{s.time, last, float64(s.kind)}, IntegerAsData(s.index)...))
	}
	return data
}

// source is the integrator, for this system's sizes.
func (y *deviceSystem) source() string {
	var events []int
	for _, m := range y.moving {
		events = append(events, m.event)
	}
	return y.matrix.Source(events)
}

// systemEmitter writes the body of go_to_stop.
type systemEmitter struct {
	*emitter
	system *deviceSystem
}

func (y *deviceSystem) emit(c *constantData) *emitter {
	e := systemEmitter{newEmitter(&hoisted{Program: y.Program}, c), y}
	e.isAlone = true
	e.line("stepper *p = &w->stepper;")
	e.line("if (stop[STOP_KIND] == BEGIN_STOP) w->label = index_of(stop);")
	e.line("const int t%d = w->label;", y.label)
	e.instructions(y.once)
	e.instructions(y.perLabel)
	e.line("if (stop[STOP_KIND] == BEGIN_STOP) {")
	e.block(e.begin)
	e.line("do {")
	e.block(func() {
		e.line("choose_stretch(w, stop);")
		e.line("while (begin_step(p)) {")
		e.block(e.step)
		for index := range y.events {
			e.line("if (ANY(w->event == (real)%d)) {", index)
			e.block(func() { e.event(index) })
		}
	})
	e.line("while (!w->is_at_stop);")
	return e.emitter
}

func (e systemEmitter) begin() {
	y := e.system
	e.store("p->y", y.starts)
	for i, m := range y.moving {
		e.line("w->moving_times[%d] = %s;", i, e.as(vectorType, m.at))
	}
	if y.end == noEnd {
		e.line("w->end = stop[STOP_LAST_TIME];")
	} else {
		e.line("w->end = %s;", e.as(vectorType, y.end))
	}
	e.line("begin_label(w, stop);")
	e.line("return;")
}

func (e systemEmitter) step() {
	y := e.system
	e.line("if (p->method == ROSENBROCK) {")
	e.block(func() {
		e.load("p->at", "p->y")
		e.line("EACH_DIRECTION(direction) {")
		e.block(func() {
			for i, seed := range y.seeds {
				e.line("const vreal t%d = (real)(direction == %d);", seed, y.matrix.Directions[i])
			}
			e.instructions(y.slopes.body)
			e.store("p->rate", y.slopes.results)
			e.line("take_slopes(p, direction);")
		})
		e.line("factor(p);")
	})
	e.line("EACH_STAGE(stage) {")
	e.block(func() {
		e.line("begin_stage(p, stage);")
		e.load("p->at", "p->point")
		e.instructions(y.rates.body)
		e.store("p->rate", y.rates.results)
		e.line("end_stage(p, stage);")
	})
	e.line("end_step(p);")
}

func (e systemEmitter) event(index int) {
	y := e.system
	e.load("p->end", "p->y")
	e.instructions(y.events[index].body)
	for i, after := range y.events[index].results {
		if after != y.states[i] {
			e.line("set_state(w, %d, %d, %s);", index, y.matrix.Places[i], e.as(vectorType, after))
		}
	}
}

// load gives the registers of the time and the states their values.
func (e systemEmitter) load(time, states string) {
	e.line("const vreal t%d = %s;", e.system.time, time)
	for i, register := range e.system.states {
		e.line("const vreal t%d = %s[%d];", register, states, e.system.matrix.Places[i])
	}
}

// store writes a register for each state into an array.
func (e systemEmitter) store(array string, registers []int) {
	for i, register := range registers {
		e.line("%s[%d] = %s;", array, e.system.matrix.Places[i], e.as(vectorType, register))
	}
}
