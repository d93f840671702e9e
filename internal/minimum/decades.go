package minimum

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
)

const (
	// mostDecades is how far below a variable's range its best value is looked for.
	mostDecades = 100
	// sliver is the part of a range that a search can overlook.
	sliver = 1e-4
)

// side is the part of the jth value's range that lies next to an end, in one direction.
type side struct {
	j     int
	end   float64 // zero or a bound
	reach float64 // from the end to the bound in that direction, with its sign
}

// holds reports whether the value lies within a sliver of the end.
func (s side) holds(values []float64) bool {
	return math.Abs(values[s.j]-s.end) <= sliver*math.Abs(s.reach)
}

// sides lists those of each real variable that is not on a log scale.
func (m *Minimum) sides() (sides []side) {
	for _, j := range m.Continuous() {
		c := m.Codings[j]
		for _, end := range c.Ends() {
			for _, reach := range []float64{c.Max - end, c.Min - end} {
				if reach != 0 && !c.Log {
					sides = append(sides, side{j, end, reach})
				}
			}
		}
	}
	return sides
}

// sideGroups yields the sides that are tried together: each alone, and then those
// next to zero all at once and in pairs. A narrow peak shows only when both its
// position and its width are tiny.
func (m *Minimum) sideGroups(yield func([]side) bool) {
	var nearZero []side
	for _, s := range m.sides() {
		if !yield([]side{s}) {
			return
		}
		if math.Abs(s.end) <= sliver*math.Abs(s.reach) {
			nearZero = append(nearZero, s)
		}
	}
	all := slices.CompactFunc(slices.Clone(nearZero), func(a, b side) bool { return a.j == b.j })
	if len(all) > 2 && !yield(all) {
		return
	}
	for i, second := range nearZero {
		for _, first := range nearZero[:i] {
			if first.j != second.j && !yield([]side{first, second}) {
				return
			}
		}
	}
}

// searchDecades looks where a search of the box does not: very close to zero and
// to the bounds. If the rest of the range is flat, nothing leads to a best value
// of 4e-16 within [0, 1]. A better point becomes the solution, unless that is good enough already.
func (m *Minimum) searchDecades(s *Solution, work float64) {
	if m.meetsTarget(s.Point) {
		return
	}
	e := m.explore(work)
	for again := true; again; { // One tiny value may hide another.
		again = false
		for group := range m.sideGroups {
			if e.Spent() {
				return
			}
			found, ok := e.bestBeside(s.Values, group)
			if !ok {
				continue
			}
			found = e.confirm(found)
			if found.GainsBy(1e-6*math.Abs(s.Cost), s.Fitness) {
				s.Point, s.tiny, again = found, slices.Concat(s.tiny, group), true
			}
		}
	}
}

// noteTinyValues names the values that searchDecades found, as they are in the end.
func (m *Minimum) noteTinyValues(s *Solution) {
	noted := map[int]bool{}
	for _, side := range s.tiny {
		name, c, x := m.NameOf(side.j), m.Codings[side.j], s.Values[side.j]
		if noted[side.j] || !side.holds(s.Values) || x == side.end {
			continue
		}
		noted[side.j] = true
		if math.Abs(side.end) > math.Abs(x-side.end) {
			s.Notes.Add("the search missed the best %s, which is only %.4g from its bound %v, and a last check found it; make that distance the variable, with scale: log, and run again to be sure",
				name, math.Abs(x-side.end), side.end)
			continue
		}
		advice := "give it scale: log, with bounds above 0"
		if x < 0 {
			advice = "write -" + name + " for it in the formulas, so that it is positive and can have scale: log"
		}
		s.Notes.Add("the search missed %s = %.4g, which is tiny for the range [%v, %v], and a last check found it; %s, and run again to be sure",
			name, x, c.Min, c.Max, advice)
	}
}

// bestBeside looks for a minimum that is better than the answer, with some of a
// group's values within a sliver of their ends.
func (e *explorer) bestBeside(answer []float64, group []side) (_ local.Point, ok bool) {
	before := e.Try(answer)
	starts := e.promisingDecades(answer, group)
	if e.Residuals != nil && len(starts) == 0 {
		// The answer may have switched off the term that these values are in.
		starts = e.promisingDecades(e.RandomPoint(0), group)
	}
	var genes []int
	farOff := slices.Clone(answer)
	for _, s := range group {
		genes, farOff[s.j] = append(genes, s.j), s.end+s.reach/10
	}
	// A gain far below what the range as a whole is worth is only one in the last digits.
	least := 1e-6 * math.Abs(before.Cost)
	far := e.Try(farOff)
	if far.Finite() {
		least = max(least, 1e-12*math.Abs(far.Cost-before.Cost))
	}
	for _, start := range starts {
		found := e.DescendBeside(before, start, genes...)
		if found.GainsBy(least, before.Fitness) && e.inWell(found, group, (before.Cost-found.Cost)/100) {
			return found, true
		}
	}
	return local.Point{}, false
}

// inWell reports whether a tiny value of a group lies in a smooth well of some depth.
// If values far closer to the end are as good, the search only stopped short of it.
// If the cost is jagged, as with a period far below the data's spacing, the gain is chance.
func (e *explorer) inWell(found local.Point, group []side, depth float64) (inWell bool) {
	for _, s := range group[:min(len(group), local.MostMoved)] {
		worseAt := func(factor float64) bool {
			return found.GainsBy(depth, e.Try(local.With(found.Values, s.j, s.end+factor*(found.Values[s.j]-s.end))).Fitness)
		}
		if !s.holds(found.Values) {
			continue
		}
		if worseAt(1-1e-3) || worseAt(1+1e-3) {
			return false
		}
		inWell = inWell || worseAt(0) && worseAt(1e-3)
	}
	return inWell
}

// promisingDecades takes a group's values ever closer to their ends, by half decades.
// A smooth objective changes less at each step. It returns the points to descend
// from if this one does not: the best, and the one after the largest change.
func (e *explorer) promisingDecades(values []float64, group []side) (starts []local.Point) {
	// Values that are tiny together often share a unit, so all get the same distance.
	at := func(distance float64) []float64 {
		moved := slices.Clone(values)
		for _, s := range group {
			moved[s.j] = s.end + math.Copysign(distance, s.reach)
		}
		return moved
	}
	reach := math.Inf(1)
	for _, s := range group {
		reach = min(reach, math.Abs(s.reach))
	}
	var steps []local.Point
	onEnd := e.Glance(at(0))
	const skipped = 6 // half decades, which the search has covered
	for step := range e.TryEach(2*mostDecades-skipped+1, func(i int) []float64 { return at(reach * math.Pow(10, -float64(skipped+i)/2)) }) {
		steps = append(steps, step)
		// A formula may be flat on both sides of a narrow well; a fit's model seldom is.
		if e.Spent() || slices.Equal(step.Values, onEnd.Values) || e.Residuals != nil && len(steps) > 35 && step.Fitness == onEnd.Fitness {
			break
		}
	}
	largest, last := 0.0, math.Inf(1)
	for i := 1; i < len(steps); i++ {
		change := math.Abs(steps[i].Cost - steps[i-1].Cost)
		if change > max(last, largest, max(1e-9, e.GlanceError())*math.Abs(steps[i].Cost)) {
			largest, starts = change, []local.Point{steps[i]}
		}
		last = change
	}
	if len(steps) > 0 {
		best := slices.MinFunc(steps, local.ByFitness)
		if best.Gains(steps[0].Fitness) && best.Gains(onEnd.Fitness) {
			starts = slices.Insert(starts, 0, best)
		}
	}
	return starts
}
