package problem

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Answer is a point as the user gets it.
type Answer struct {
	Values []float64
	core.Fitness
	Constraints []spec.Constraint
	Fit         *spec.FitStatistics
	Notes       []string

	onBounds []int
}

// At describes values as they are.
func (p *Problem) At(values []float64) *Answer {
	return &Answer{Values: values, Fitness: p.fitness(values), Constraints: p.standings(values)}
}

// Describe is the answer so far, given the best individual.
func (p *Problem) Describe(best core.Individual) *Answer {
	values := p.Decode(best.Genes)
	return &Answer{Values: values, Fitness: best.Fitness, Constraints: p.standings(values)}
}

// Conclude is the answer of a run that has finished: never worse than its best
// individual, and the same each time.
func (p *Problem) Conclude(best core.Individual) *Answer {
	a := p.Describe(p.Repair(best))
	if a.Feasible() {
		if p.fit != nil {
			p.polish(a)
		}
		p.settleOnBounds(a)
		if p.fit != nil {
			p.assess(a)
		}
	}
	a.Constraints = p.standings(a.Values)
	return a
}

// settleOnBounds finds the values that have ended on a bound, and puts them
// exactly there if that is no worse. Being near one is not enough: in a wide
// box, a small value is near zero.
func (p *Problem) settleOnBounds(a *Answer) {
	work := 0.0
	for j, c := range p.Codings {
		if c.Min == c.Max || c.Choices != nil || c.Levels > 0 && c.Levels <= 2 {
			continue
		}
		bound := c.Min
		if c.Max-a.Values[j] < a.Values[j]-c.Min {
			bound = c.Max
		}
		on := a.Values[j] == bound || c.Levels > 0 && a.Values[j] == c.level(c.Levels-1)
		if !on && c.Continuous() && math.Abs(a.Values[j]-bound) <= 1e-6*(c.Max-c.Min) && work < polishWork {
			values := slices.Clone(a.Values)
			values[j], work = bound, work+p.Work()
			there := p.fitness(values)
			if on = !a.GainsBy(1e-12*math.Abs(there.Cost), there); !a.Better(there) {
				a.Values, a.Fitness = values, there
			}
		}
		if on {
			a.onBounds = append(a.onBounds, j)
		}
	}
	if len(a.onBounds) > 0 {
		a.note("%s ended on a bound; if the bounds were a guess, widen them", p.namesOf(a.onBounds))
	}
}
