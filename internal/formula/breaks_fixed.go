package formula

import "math"

// scanParts is the number of even parts of a trajectory's time whose ends are compared. An operation that
// goes back and forth within one of them is missed, unless something in its operands changes sides too.
const scanParts = 1024

// scanner finds the breaks that no gene affects.
type scanner struct {
	*system
	machine *machine
	sides   map[*node]func(a, b, y float64) float64
	times   []float64
}

func (t *trajectory) newScanner() *scanner {
	s := &scanner{system: t.system, machine: t.start(t.least), sides: map[*node]func(a, b, y float64) float64{}}
	find := causeFinder{len(t.states), map[*node]causes{}}
	walk(t.rates.body, func(ins *instruction) {
		if side := switchingOf(ins.node).side; side != nil && find.of(ins.node) == byTimes {
			s.sides[ins.node] = side
		}
	})
	s.machine.run(t.once)
	return s
}

// breaks returns those of one trajectory, between two times. The next call overwrites them.
func (s *scanner) breaks(label int, from, to float64) []float64 {
	s.times = s.times[:0]
	if len(s.sides) == 0 {
		return nil
	}
	s.machine.r[s.label] = float64(label)
	s.machine.run(s.perLabel)
	// What happens in the first instant is no break.
	before := from + max(math.Abs(from)*1e-14, (to-from)*1e-30)
	sidesBefore := s.sidesAt(before)
	for i := 1; i <= scanParts && before < to; i++ {
		after := max(before, from+(to-from)*float64(i)/scanParts)
		sidesAfter := s.sidesAt(after)
		s.bisect(before, after, sidesBefore, sidesAfter)
		before, sidesBefore = after, sidesAfter
	}
	return s.times
}

func (s *scanner) bisect(before, after float64, sidesBefore, sidesAfter uint64) {
	if sidesBefore == sidesAfter {
		return
	}
	middle := before + (after-before)/2
	if before < middle && middle < after && after-before > 1e-60 {
		sides := s.sidesAt(middle)
		s.bisect(before, middle, sidesBefore, sides)
		s.bisect(middle, after, sides, sidesAfter)
		return
	}
	if last := len(s.times) - 1; last >= 0 && snap(after, []stop{{time: s.times[last]}}) == s.times[last] {
		return
	}
	if len(s.times) == mostFixedStops {
		place{key: "ode.states"}.fail("the rates switch more than %d times by the time %v", mostFixedStops, after)
	}
	s.times = append(s.times, after)
}

// sidesAt is a hash of the side that each operation is on.
func (s *scanner) sidesAt(time float64) uint64 {
	s.machine.r[s.time] = time
	return s.hash(s.rates.body, nil, 0)
}

// hash runs a body, and then each trip round the loops that lie inside it.
func (s *scanner) hash(body []instruction, inner []nest, hash uint64) uint64 {
	m := s.machine
	for i := range body {
		ins := &body[i]
		hash = s.hash(nil, ins.nests, hash)
		m.run(body[i : i+1])
		if side := s.sides[ins.node]; side != nil {
			hash = (hash ^ math.Float64bits(side(m.r[ins.in[0]], m.r[ins.in[1]], m.r[ins.out]))) * 0x9E3779B97F4A7C15
			hash ^= hash >> 32
		}
	}
	if len(inner) > 0 {
		for trip := range m.trips(&inner[0]) {
			m.count(&inner[0], trip)
			hash = s.hash(inner[0].body, inner[1:], hash)
		}
	}
	return hash
}
