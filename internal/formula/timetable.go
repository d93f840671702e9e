package formula

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/ode"
)

// mostFixedStops bounds the events and the breaks of one trajectory, each.
const mostFixedStops = 100_000

// stop is a time on which the steps of an integration land. A timetable has them trajectory by
// trajectory, in order of time, then of kind, and then of index.
type stop struct {
	time  float64
	kind  stopKind
	index int
}

type stopKind int

const (
	beginStop stopKind = iota // index is the trajectory's
	eventStop                 // index is the event's
	breakStop                 // the rates jump, or have a kink or a peak
	rowStop                   // index is the row's, or without rows 0; its time is infinite if the end is a register
)

// precedes reports whether a moving stop, at some time, comes before a fixed one.
func (m movingStop) precedes(at float64, s stop) bool {
	return at < s.time || at == s.time && (s.kind != eventStop || m.event < s.index)
}

// timetabling gathers the times that no gene affects.
type timetabling struct {
	Equations
	*trajectory
	rowsOfEach [][]int
	froms      []float64 // for each trajectory
	events     []fixedTimes
	end        float64 // without rows; the latest, if it depends on the genes
}

// fixedTimes are those of one formula of an event: equally many for each trajectory in turn.
type fixedTimes struct {
	place
	event int
	times []float64
}

// earliest is the default of From.
func (e Equations) earliest() float64 {
	times := slices.DeleteFunc(slices.Clone(e.Times), math.IsNaN)
	if len(times) == 0 {
		return 0
	}
	return slices.Min(times)
}

func (t *timetabling) stops() (all []stop) {
	scanner := t.newScanner()
	for label, from := range t.froms {
		if !isFinite(from) {
			t.From.root.fail("ode.from is %v%s", from, t.forLabel(label))
		}
		rows, last := t.rowStops(label)
		own := append([]stop{{from, beginStop, label}}, t.eventStops(label, rows, last)...)
		own = append(own, rows...)
		slices.SortFunc(own, byTime)
		first := len(all)
		for _, time := range scanner.breaks(label, from, last) {
			all = append(all, stop{time: snap(time, own), kind: breakStop})
		}
		all = append(all, own...)
		slices.SortFunc(all[first:], byTime)
		t.spans = append(t.spans, last-from)
	}
	return all
}

func byTime(a, b stop) int {
	return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(a.kind, b.kind), cmp.Compare(a.index, b.index))
}

// rowStops returns those of a trajectory in order, and the last time that it may reach. A row with no time gets no states.
func (t *timetabling) rowStops(label int) (stops []stop, last float64) {
	from := t.froms[label]
	switch {
	case t.Times != nil:
	case t.system.end != noEnd:
		return []stop{{time: math.Inf(1), kind: rowStop}}, t.end
	case t.end >= from && isFinite(t.end):
		return []stop{{time: t.end, kind: rowStop}}, t.end
	default:
		t.To.root.fail("ode.to is %v, and must be a time from ode.from on, which is %v", t.end, from)
	}
	last = from
	for _, row := range t.rowsOfEach[label] {
		time := t.Times[row]
		if time < from {
			t.From.root.fail("the time on %s is %v, which is before ode.from (%v); start earlier, or leave such rows out with data.where", t.PlaceOf(row), time, from)
		}
		if isFinite(time) {
			stops, last = append(stops, stop{time, rowStop, row}), max(last, time)
		}
	}
	slices.SortFunc(stops, byTime)
	if t.Groups != nil {
		t.labelOf = append(t.labelOf, int(t.Groups[t.rowsOfEach[label][0]]))
	}
	return stops, last
}

func (t *timetabling) eventStops(label int, rows []stop, last float64) (stops []stop) {
	from := t.froms[label]
	for _, e := range t.events {
		each := len(e.times) / len(t.froms)
		for _, time := range e.times[label*each:][:each] {
			time = snap(snap(time, rows), []stop{{time: from}})
			switch {
			case math.IsNaN(time):
				e.fail("the time of this event is NaN%s", t.forLabel(label))
			case time < from:
				e.fail("this event is at %v%s, before the integration begins at %v; set ode.from to an earlier time", time, t.forLabel(label), from)
			case len(stops) == mostFixedStops:
				e.fail("a trajectory may have at most %d events", mostFixedStops)
			case time <= last || t.system.end != noEnd && isFinite(time):
				stops = append(stops, stop{time, eventStop, e.event})
			}
		}
	}
	return stops
}

// snap moves a time onto one of some stops in order, if only rounding parts them: 3*0.1 is 0.3.
func snap(time float64, stops []stop) float64 {
	margin := ode.Resolution * math.Abs(time)
	at, _ := slices.BinarySearchFunc(stops, time-margin, func(s stop, time float64) int { return cmp.Compare(s.time, time) })
	if at < len(stops) && stops[at].time <= time+margin {
		return stops[at].time
	}
	return time
}
