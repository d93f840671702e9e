// Package core holds the few types that every other part of Skerry shares.
package core

import "math"

// Fitness says how good a point is. Cost is always minimised: a maximised
// objective is negated on its way in and on its way out.
type Fitness struct {
	Violation float64 `json:"violation"`
	Cost      float64 `json:"cost"`
}

// Worst is the fitness that every finite one beats.
func Worst() Fitness { return Fitness{Violation: math.Inf(1), Cost: math.Inf(1)} }

// Finite reports whether both the violation and the cost are real numbers.
func (f Fitness) Finite() bool { return IsFinite(f.Violation) && IsFinite(f.Cost) }

// Feasible reports whether the point is finite and breaks no constraint.
func (f Fitness) Feasible() bool { return f.Finite() && f.Violation == 0 }

// Better is the one definition of better: finite before not, then less
// violation, then lower cost. Its twin on the device is in clgpu/fitness.cl.
func (f Fitness) Better(than Fitness) bool {
	switch {
	case !f.Finite() || !than.Finite():
		return f.Finite()
	case f.Violation != than.Violation:
		return f.Violation < than.Violation
	default:
		return f.Cost < than.Cost
	}
}

// GainMargin tells progress from the polishing of last digits. It is relative,
// so it serves in any unit of cost.
const GainMargin = 1e-7

// Gains reports whether f is better by more than the margin.
func (f Fitness) Gains(on Fitness) bool {
	return f.GainsBy(GainMargin*math.Abs(on.Cost), on)
}

// GainsBy is Gains with another margin on the cost.
func (f Fitness) GainsBy(margin float64, on Fitness) bool {
	if f.Finite() && on.Finite() && f.Violation != on.Violation {
		return f.Violation < on.Violation*(1-GainMargin)
	}
	on.Cost -= margin
	return f.Better(on)
}

// Compare orders fitnesses best first, for the slices package.
func Compare(a, b Fitness) int {
	switch {
	case a.Better(b):
		return -1
	case b.Better(a):
		return 1
	default:
		return 0
	}
}

// Patience is the number of generations without a gain after which a deme
// is taken to have settled.
func Patience(genes int) int64 { return 50 + 15*int64(genes) }
