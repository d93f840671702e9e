package problem

import (
	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Objective is one of several.
type Objective struct {
	Name string
	Sign float64 // turns it into a cost, and back
}

// Scalarisation makes one cost of several. Unless slopes is nil, it fills in the derivative by each of them.
type Scalarisation func(costs, slopes []float64) float64

// Scalarised is the same problem with one cost made of its objectives, for Fitness and CostAndSlopes.
func (p *Problem) Scalarised(s Scalarisation) *Problem {
	scalarised := *p
	scalarised.scalarisation = s
	return &scalarised
}

// Costs evaluates values, and returns each of several objectives as a cost. The fitness has the first, and is the worst unless all are finite.
func (p *Problem) Costs(values []float64) ([]float64, core.Fitness) {
	return p.costsOf(p.programs[onHost].Evaluate(values))
}

// costsOf takes apart the results of a program, and changes them.
func (p *Problem) costsOf(results []float64) ([]float64, core.Fitness) {
	results[0], results[1] = results[1], results[0]
	violation, costs := results[0], results[1:]
	fitness := core.Fitness{Cost: p.Sign * costs[0], Violation: violation}
	if p.Objectives == nil {
		costs[0] = fitness.Cost
	}
	for k, o := range p.Objectives {
		costs[k] *= o.Sign
		if !core.IsFinite(costs[k]) {
			fitness = core.Worst()
		}
	}
	return costs, fitness
}

// ObjectivesOf gives costs their names and the user's signs.
func (p *Problem) ObjectivesOf(costs []float64) (objectives spec.Values) {
	for k, o := range p.Objectives {
		objectives = append(objectives, spec.Value{Name: o.Name, Numbers: []float64{o.Sign * costs[k]}})
	}
	return objectives
}

func (p *Problem) fitnessOfSeveral(values []float64) core.Fitness {
	costs, fitness := p.Costs(values)
	if p.scalarisation != nil && fitness.Finite() {
		fitness.Cost = p.scalarisation(costs, nil)
	}
	return fitness
}

// scalarisedSlopes is CostAndSlopes by the chain rule.
func (p *Problem) scalarisedSlopes(values []float64) (cost float64, slopes []float64) {
	costs, fitness := p.Costs(values)
	weights, slopes := make([]float64, len(costs)), make([]float64, len(values))
	if !fitness.Finite() {
		return fitness.Cost, slopes
	}
	cost = p.scalarisation(costs, weights)
	k := 0
	for _, gradient := range p.eachObjective.Differentiate(values) {
		if weights[k] != 0 { // The slopes may be infinite.
			floats.AddScaled(slopes, weights[k]*p.Objectives[k].Sign, gradient.Slopes)
		}
		k++
	}
	return cost, slopes
}
