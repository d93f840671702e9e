package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Far from a minimum, Marquardt's steps throw a value that has little effect to its bound, where it has none; and rate
// constants at their bounds are slow to integrate. So a rough descent begins with steps of limited length, in which a
// positive value moves by factors: a trust region (Moré, 1978), with Levenberg's even damping (Transtrum and Sethna, 2012).

const (
	mostTrustedSteps = 25
	// firstRadius is in units, each of which multiplies a positive value by e, or moves one by a quarter of its range.
	firstRadius = 1.5
	// leastTrustedGain is the part of the cost that a step must promise.
	leastTrustedGain = 1e-3
)

// origin exists if the jth value moves by factors. A step then multiplies its distance from the origin.
func (s *Search) origin(j int) (origin float64, exists bool) {
	if c := &s.Codings[j]; !c.Log {
		return -1e-7 * c.Max, c.Min >= 0
	}
	return 0, true
}

// unit is how far the jth value moves from x in a short step of length 1.
func (s *Search) unit(j int, x float64) float64 {
	unit := s.Codings[j].Reach(x) / 4
	if origin, exists := s.origin(j); exists {
		return min(unit, x-origin)
	}
	return unit
}

// approach takes a fit without constraints most of the way down its valley.
func (s *Search) approach(here Point, free []int, budget *Budget) Point {
	radius := firstRadius
	for step := 0; step < mostTrustedSteps && budget.affordsAStep() && !budget.endsAt(here); step++ {
		q := s.evenQuadratic(here)
		budget.spend(s.linearWork(free))
		for moved := false; !moved; {
			if q == nil || !budget.affordsAStep() {
				return here
			}
			values, length, promised := s.stepWithin(q, here.Values, radius)
			if !(promised > leastTrustedGain*here.Cost) {
				return here
			}
			there := s.At(values)
			budget.spend(s.Work())
			switch gain := here.Cost - there.Cost; {
			case !there.Better(here.Fitness):
				radius = length / 3
				continue
			case gain > 0.6*promised:
				radius = max(radius, 2*length)
			case gain < 0.2*promised:
				radius = length / 2
			}
			here, moved = there, true
		}
	}
	return here
}

// evenQuadratic is that of a fit's linearisation, in units; or nil. A value that presses against its bound has no part in it.
func (s *Search) evenQuadratic(at Point) *quadratic {
	l := s.linearise(at.Values, s.Residuals.forDescent(at.Cost))
	if l == nil {
		return nil
	}
	for k, j := range l.free {
		x, column, unit := at.Values[j], mat.Col(nil, k, l.Triangle), s.unit(j, at.Values[j])
		floats.Scale(l.Lengths[k]*unit, column)
		if slope := mat.Dot(mat.NewVecDense(len(column), column), l.residuals); slope > 0 && x == s.Codings[j].Min || slope < 0 && x == s.Codings[j].Max {
			clear(column)
		}
		l.Triangle.SetCol(k, column)
		l.Lengths[k] = 1 / unit
	}
	l.LeastSingular = 1e-12 * mat.Norm(l.Triangle, 2)
	return l.quadratic()
}

// stepWithin goes to the least of a quadratic within about a radius, and then into the box.
func (s *Search) stepWithin(q *quadratic, from []float64, radius float64) (values []float64, length, promised float64) {
	along, damping := make([]float64, len(q.free)), 0.0
	for range mostTrials {
		shrinkage := 0.0
		for i, curvature := range q.curvatures {
			along[i] = -q.slopes[i] / (curvature + damping)
			shrinkage += along[i] * along[i] / (curvature + damping)
		}
		length = floats.Norm(along, 2)
		if !(length > 1.1*radius) {
			break
		}
		damping += (length/radius - 1) * length * length / shrinkage
	}
	for i, z := range along {
		promised -= (2*q.slopes[i] + q.curvatures[i]*z) * z
	}
	values = slices.Clone(from)
	for k, j := range q.free {
		x, move := from[j], floats.Dot(q.axes.RawRowView(k), along)/q.lengths[k]
		if origin, exists := s.origin(j); exists {
			move = (x - origin) * math.Expm1(move/(x-origin))
		}
		values[j] = min(max(x+move, s.Codings[j].Min), s.Codings[j].Max)
	}
	return values, length, promised
}
