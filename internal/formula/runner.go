package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/ode"
)

// runner goes through a timetable on the host. It serves one goroutine at a time.
type runner struct {
	*trajectory
	*ode.Integrator
	machine *machine
	linearisation

	due    []dueStop // the moving stops that are still to come, in order
	before []float64 // sensitivities
}

type dueStop struct {
	movingStop
	time float64
}

func (t *trajectory) newRunner() *runner {
	r := &runner{trajectory: t, machine: t.start(t.least)}
	r.Integrator, r.linearisation = ode.New(rateSystem{r}, len(t.states)), r.newLinearisation()
	return r
}

func (t *trajectory) runner() *runner {
	if r, ok := t.runners.Get().(*runner); ok {
		return r
	}
	return t.newRunner()
}

// rateSystem is a runner as its integrator sees it.
type rateSystem struct{ *runner }

func (r rateSystem) Rates(t float64, y, rates []float64) { r.assign(&r.rates, t, y, rates) }

func (r rateSystem) Linearise(t float64, y, rates []float64, byParameters bool, entries []ode.Entry) []ode.Entry {
	r.assign(&r.rates, t, y, rates)
	return r.entriesOf(r.trajectory.slopes.rates, byParameters, entries)
}

func (r *runner) assign(a *assignment, t float64, y, results []float64) {
	registers := r.machine.r
	registers[r.time] = t
	for i, register := range r.system.states {
		registers[register] = y[i]
	}
	r.machine.run(a.body)
	for i, register := range a.results {
		results[i] = registers[register]
	}
}

// states integrates every trajectory, and returns a solution's states and its failure.
func (r *runner) states(genes []float64, accuracy ode.Accuracy) (states []float64, failure string) {
	width := len(r.outside)
	states = slices.Repeat([]float64{math.NaN()}, r.rows*width)
	return states, r.followAll(genes, accuracy, false, func(row int) bool {
		r.record(states, row)
		return true
	})
}

func (r *runner) record(states []float64, row int) {
	own := states[row*len(r.outside):]
	own[copy(own, r.States())] = r.Time()
}

// abandoned is the failure of an integration that was not wanted any further.
const abandoned = "abandoned"

// followAll integrates every trajectory, and calls keep at each row's time, for as long as that returns true. It returns the first failure.
func (r *runner) followAll(genes []float64, accuracy ode.Accuracy, withSensitivities bool, keep func(row int) bool) (failure string) {
	r.machine.genes, r.Accuracy = genes, accuracy
	r.machine.run(r.once)
	for stops := r.timetable; len(stops) > 0; {
		label, from := stops[0].index, stops[0].time
		length := 1
		for length < len(stops) && stops[length].kind != beginStop {
			length++
		}
		r.machine.r[r.label] = float64(label)
		r.machine.run(r.perLabel)
		r.chooseColumns(withSensitivities)
		r.LongestStep = r.longestStep(label)
		r.Begin(from, len(r.columns))
		why := r.follow(stops[1:length], keep)
		// A further pass fails if a tiny state is only rounding. It has then overwritten rows with no worse ones.
		for again := why == "" && r.Again(from); again; {
			further := r.follow(stops[1:length], keep)
			if further == abandoned {
				return abandoned
			}
			again = further == "" && r.Again(from)
		}
		if why == abandoned {
			return abandoned
		}
		if why != "" && failure == "" {
			failure = fmt.Sprintf("the integration%s fails %s", r.forLabel(label), why)
		}
		stops = stops[length:]
	}
	return failure
}

// longestStep keeps steps from passing over a smooth pulse, if the rates use the time.
func (r *runner) longestStep(label int) float64 {
	switch {
	case !r.trajectory.slopes.ratesUseTime:
		return 0
	case r.isRough:
		return r.spans[label] / 16
	default:
		return r.spans[label] / 128
	}
}

// follow takes one trajectory through its stops. If it fails, it says when and why.
func (r *runner) follow(stops []stop, keep func(row int) bool) (why string) {
	registers, from, end := r.machine.r, r.Time(), math.Inf(1)
	if r.end != noEnd {
		end = registers[r.end]
		if !isFinite(end) || end < from {
			return fmt.Sprintf("because ode.to is %v, which is no time from %v on", end, from)
		}
	}
	if !r.listDue() {
		return "because the time of an event is NaN"
	}
	for i, register := range r.starts {
		r.States()[i] = registers[register]
	}
	r.startSensitivities()
	for _, s := range stops {
		for ; len(r.due) > 0 && r.due[0].precedes(r.due[0].time, s) && r.due[0].time <= end; r.due = r.due[1:] {
			if failure := r.Advance(r.due[0].time); failure != nil {
				return failure.Explain(r.names)
			}
			r.moveThrough(r.due[0], from)
		}
		if failure := r.Advance(min(s.time, end)); failure != nil {
			return failure.Explain(r.names)
		}
		switch {
		case s.kind == rowStop:
			if !keep(s.index) {
				return abandoned
			}
		case s.time > end:
		case s.kind == eventStop:
			r.happen(s.index)
		default:
			r.Jump()
		}
	}
	return ""
}

// listDue puts the moving stops in order. One that lies before the start comes at it. It reports whether all events have times.
func (r *runner) listDue() bool {
	r.due = make([]dueStop, 0, len(r.moving))
	for _, m := range r.moving {
		switch time := r.machine.r[m.at]; {
		case !math.IsNaN(time):
			r.due = append(r.due, dueStop{m, max(time, r.Time())})
		case m.event != noEvent:
			return false
		}
	}
	slices.SortFunc(r.due, func(a, b dueStop) int { return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.event, b.event)) })
	return true
}

// happen changes the states by an event.
func (r *runner) happen(event int) {
	r.assign(&r.events[event], r.Time(), r.States(), r.States())
	r.Jump()
	if len(r.columns) == 0 {
		return
	}
	r.before = append(r.before[:0], r.Sensitivities()...)
	clear(r.Sensitivities())
	ode.Apply(r.Sensitivities(), r.entriesOf(r.trajectory.slopes.events[event], true, nil), r.before, len(r.names))
}

// moveThrough passes a moving stop. If that came later, the states would follow the old rates
// for longer and the new ones for less long, and their sensitivities jump by the difference.
func (r *runner) moveThrough(s dueStop, from float64) {
	var delay []partial
	if s.time > from && len(r.columns) > 0 {
		delay = r.partials[s.at]
	}
	r.shiftInTime(r.Sensitivities(), delay, 1)
	r.partials[r.time] = delay
	if s.event != noEvent {
		r.happen(s.event)
	}
	r.partials[r.time] = nil
	r.Jump()
	r.shiftInTime(r.Sensitivities(), delay, -1)
}

// shiftInTime adds to sensitivities the rates, times the derivatives of a time and a sign.
func (r *runner) shiftInTime(sensitivities []float64, delay []partial, sign float64) {
	if len(delay) == 0 {
		return
	}
	for i, rate := range r.Rates() {
		for _, p := range delay {
			sensitivities[i*len(r.columns)+p.gene-len(r.names)] += sign * rate * p.slope
		}
	}
}
