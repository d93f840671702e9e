package local

import (
	"math"
	"slices"
)

const (
	polishSteps = 200
	// PolishWork bounds a polish, in additions. It is some seconds of work.
	PolishWork = 2e9
	// proposalWork is the least that a step takes, mostly to set its matrices up.
	proposalWork = 800
	// mostLinearWork is the most expensive linearisation that is begun at all.
	mostLinearWork = 3e10
)

// linearWork is the work of finding a quadratic.
func (s *Search) linearWork(free []int) float64 {
	n, rows := float64(len(free)), 0.0
	if s.Residuals != nil {
		rows = float64(s.Residuals.Size())
	}
	return s.Work() + s.SlopesWork() + n*n*(rows+20*n) + 2*proposalWork
}

// StepWork is the least work of a step of Levenberg and Marquardt's method.
func (s *Search) StepWork() float64 {
	if s.IsGrouped() {
		return s.GroupedWork()
	}
	return s.linearWork(s.Continuous())
}

// CanLinearise reports whether the problem is small enough for a Linear.
func (s *Search) CanLinearise() bool { return s.linearWork(s.Continuous()) <= mostLinearWork }

// Polish is Minimize with so much work. A fit whose steps are slow does not go on to the last digits of its
// cost: with ten million rows, its last step is less than a tenth of a standard error.
func (s *Search) Polish(from Point, work float64) Point {
	budget := &Budget{Work: work, Evaluations: math.MaxInt64}
	if s.StepWork() > CheckWork {
		budget.NegligibleShare = 1e-9
	}
	return s.Minimize(from, budget)
}

// Minimize takes the real values to the bottom of their valley, as far as the budget allows.
func (s *Search) Minimize(from Point, budget *Budget) Point {
	switch free := s.Continuous(); {
	case len(free) == 0 || !budget.affordsAStep():
		return from
	case s.Residuals == nil && !s.IsConstrained():
		return s.minimizeInBox(from, free, budget)
	case s.IsGrouped():
		return s.minimizeByGroups(from, budget)
	case !s.CanLinearise():
		return from
	case s.Residuals == nil && 5*s.linearWork(free) > budget.Work:
		return from // In fewer steps, BFGS learns nothing.
	default:
		return s.minimizeByQuadratics(from, free, budget)
	}
}

// minimizeByQuadratics steps to the minimum of a damped quadratic within the bounds and the
// linearised constraints, and restores each step to the true ones. For a fit that is Levenberg
// and Marquardt's method, and for a formula, sequential quadratic programming.
func (s *Search) minimizeByQuadratics(from Point, free []int, budget *Budget) Point {
	// Near a formula's minimum, its cost changes by less than rounding while its slopes
	// are still accurate. So a step may raise the cost by a rounding error, and the polish
	// ends only after several steps in a row with no gain.
	quadraticAt, rounding, patience := (&bfgs{Problem: s.Problem, free: free}).quadratic, 1e-15, 5
	tighten, loosen, leastGain := 30.0, 100.0, 1e-17
	if s.Residuals != nil {
		quadraticAt, rounding, patience = s.gaussNewton, 0, 1
		tighten, loosen, leastGain = 10, 30, 1e-15 // A step that can be bent is seldom far too long.
	}
	noise := s.Accuracy() / 100 // the part of a cost by which an integration may make it jump
	leastGain = max(leastGain, noise)
	here := s.Restore(from.Values, min(budget.Work, RepairWork))
	budget.spend(here.Work)
	var multipliers []float64
	damping, idle := 0.0, 0
	for step := 0; step < polishSteps && idle < patience && budget.affordsAStep() && !budget.endsAt(here.Point); step++ {
		edges := s.edges(here.Values, free)
		q := quadraticAt(here.Point, edges, multipliers)
		budget.spend(s.linearWork(free))
		if q == nil {
			break
		}
		before, moved := here, false
		isLast := s.isNearlyDone(q, here, edges, budget)
		for range mostTrials {
			next := s.propose(q, before.Values, edges, damping)
			there := s.Restore(next.values, RepairWork)
			budget.spend(there.Work + proposalWork)
			if next.gain > 1e-10*before.Cost { // Otherwise, if the step has failed, that was by rounding.
				there = s.bendStep(q, before, there, edges, damping, budget)
			}
			margin := rounding * math.Abs(before.Cost)
			noFurtherOff := there.off <= max(1, before.off) || !before.Feasible()
			moved = noFurtherOff && there.GainsBy(-margin, before.Fitness)
			if moved {
				here, multipliers = there, next.multipliers
				break
			}
			if isLast || before.Feasible() && !(next.gain > leastGain*math.Abs(before.Cost)) {
				break
			}
			damping = max(tighten*damping, slices.Min(q.curvatures))
		}
		if !moved || isLast {
			break
		}
		damping, idle = damping/loosen, idle+1
		if here.GainsBy(max(1e-15, noise)*math.Abs(before.Cost), before.Fitness) {
			idle = 0
		}
	}
	if from.GainsBy(float64(patience)*rounding*math.Abs(from.Cost), here.Fitness) {
		return from
	}
	return here.Point
}

// isNearlyDone reports whether a fit's undamped step promises less than matters, or than its cost is accurate to.
func (s *Search) isNearlyDone(q *quadratic, here Restored, edges []edge, budget *Budget) bool {
	if s.Residuals == nil || !here.Feasible() {
		return false
	}
	negligible := max(budget.Negligible, max(budget.NegligibleShare, s.Residuals.Accuracy)*here.Cost)
	return negligible > 0 && 2*s.propose(q, here.Values, edges, 0).gain < negligible
}

// gaussNewton is the quadratic of a fit's linearisation, or nil. Other losses
// than the squared one weigh the rows anew at each point.
func (s *Search) gaussNewton(at Point, _ []edge, _ []float64) *quadratic {
	l := s.linearise(at.Values, s.Residuals.forDescent(at.Cost))
	if l == nil {
		return nil
	}
	return l.quadratic()
}
