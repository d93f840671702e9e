package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Dampings are parts of the square of a column's length.
const (
	leastDamping   = 1e-14
	firstDamping   = 1e-4  // after a step has failed
	holdingDamping = 1e100 // keeps a value where it is
)

// groupDescent is Levenberg and Marquardt's method by groups. Each has a damping of its
// own, so that one which is far from linear does not hold back the rest. It ignores constraints.
type groupDescent struct {
	*Search
	*Groups
	budget   *Budget
	dampings []float64 // that of NoGroup is added to all in a joint step
}

func (s *Search) newGroupDescent(budget *Budget) *groupDescent {
	g := s.Residuals.Groups
	return &groupDescent{s, g, budget, slices.Repeat([]float64{leastDamping}, len(g.Genes))}
}

// minimizeByGroups is Minimize for a fit with groups.
func (s *Search) minimizeByGroups(from Point, budget *Budget) Point {
	end := s.At(s.newGroupDescent(budget).together(s.scoreGroups(from.Values, budget)).values)
	budget.spend(s.Work())
	return slices.MinFunc([]Point{from, end}, ByFitness)
}

// together moves all values. Where a step gains much less than it promised, the groups follow it up with one each.
func (d *groupDescent) together(here groupedPoint) groupedPoint {
	for step := 0; step < polishSteps && d.budget.affordsAStep(); step++ {
		l, cost := d.lineariseAt(here), floats.Sum(here.costs)
		negligible := max(d.budget.Negligible, max(1e-15, d.Accuracy())*cost)
		for moved := false; !moved; {
			values, gains := d.step(l, here.values, true)
			promised := floats.Sum(gains)
			there := d.scoreGroups(values, d.budget)
			isLast := !(promised > negligible) || d.dampings[NoGroup] > 1e10 || !d.budget.affordsAStep()
			if isLinear := cost-floats.Sum(there.costs) > promised/2; isLinear {
				for group := range d.dampings {
					d.loosen(group)
				}
			} else if !isLast {
				there, _ = d.stepApart(there, 1e-12)
			}
			moved = floats.Sum(there.costs) < cost
			if moved {
				here = there
				d.loosen(NoGroup)
			} else {
				d.tighten(NoGroup)
			}
			if isLast {
				return here
			}
		}
	}
	return here
}

// apart descends in each group, with the shared values held, for at most so many steps.
func (d *groupDescent) apart(here groupedPoint, steps int) groupedPoint {
	for step, moving := 0, true; step < steps && moving && d.budget.affordsAStep(); step++ {
		here, moving = d.stepApart(here, 1e-4)
	}
	return here
}

// stepApart takes a step in each group that gains by it. It reports whether any was promised more than a part of its cost.
func (d *groupDescent) stepApart(here groupedPoint, part float64) (_ groupedPoint, moving bool) {
	values, gains := d.step(d.lineariseAt(here), here.values, false)
	there := d.scoreGroups(values, d.budget)
	for group := NoGroup + 1; group < len(gains); group++ {
		matters := gains[group] > max(part, d.Accuracy())*here.costs[group]
		if matters && !(here.costs[group]-there.costs[group] > gains[group]/4) {
			d.tighten(group)
		} else {
			d.loosen(group)
		}
		moving = moving || matters
	}
	return d.withBetter(here, there), moving
}

func (d *groupDescent) tighten(group int) {
	d.dampings[group] = max(10*d.dampings[group], firstDamping)
}

func (d *groupDescent) loosen(group int) {
	d.dampings[group] = max(d.dampings[group]/5, leastDamping)
}

func (d *groupDescent) lineariseAt(p groupedPoint) *GroupedLinear {
	d.budget.spend(d.GroupedWork() - d.Work())
	cost := floats.Sum(slices.DeleteFunc(slices.Clone(p.costs), func(cost float64) bool { return math.IsInf(cost, 1) }))
	return d.lineariseGroups(p.values, d.Residuals.forDescent(cost))
}

// step returns where the damped linearisation is least, cut off at the bounds, and what that promises each block.
// A value on its bound is held there if the cost's slope presses it outwards, or if the move would.
func (d *groupDescent) step(l *GroupedLinear, from []float64, joint bool) (values, gains []float64) {
	held := make([]bool, len(from))
	holdOutward := func(j int, move float64) (isNew bool) {
		c := &d.Codings[j]
		isNew = !held[j] && (move < 0 && from[j] == c.Min || move > 0 && from[j] == c.Max)
		held[j] = held[j] || isNew
		return isNew
	}
	for j := range from {
		held[j] = l.Norms[j] == 0 || l.Steep[j] || !joint && d.OfGene[j] == NoGroup
		holdOutward(j, -l.slopes[j])
	}
	moves, gains := d.solve(l, held, joint)
	again := false
	for j, move := range moves {
		again = holdOutward(j, move) || again
	}
	if again {
		moves, gains = d.solve(l, held, joint)
	}
	values = slices.Clone(from)
	for j, move := range moves {
		if c := &d.Codings[j]; !held[j] && !math.IsNaN(move) {
			values[j] = min(max(d.stepped(j, from[j], move), c.Min), c.Max)
		}
	}
	return values, gains
}

// solve adds a row of damping for each value, and substitutes back: for the shared values first, and then in each group.
func (d *groupDescent) solve(l *GroupedLinear, held []bool, joint bool) (moves, gains []float64) {
	damped, shared := make([]Block, len(l.Blocks)), d.Genes[NoGroup]
	room := make([]float64, d.widest+len(shared)+1)
	for group, genes := range d.Genes {
		damped[group] = l.Blocks[group].Clone()
		damping := d.dampings[group]
		if joint {
			damping = max(damping, d.dampings[NoGroup])
		}
		for k, j := range genes {
			row := room[:len(damped[group][k])]
			clear(row)
			row[k] = l.Lengths[j] * math.Sqrt(damping)
			if held[j] {
				row[k] = l.Lengths[j] * math.Sqrt(holdingDamping)
			}
			rest := damped[group].Absorb(row)
			if group != NoGroup {
				damped[NoGroup].Absorb(rest)
			}
		}
	}
	moves, gains = make([]float64, len(held)), make([]float64, len(damped))
	var sharedMove []float64
	for group, block := range damped {
		move := block.solve(sharedMove)
		if group == NoGroup {
			sharedMove = move
		}
		for k, j := range d.Genes[group] {
			moves[j] = move[k]
		}
		gains[group] = l.Blocks[group].gain(move)
	}
	return moves, gains
}
