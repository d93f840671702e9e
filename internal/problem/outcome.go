package problem

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Outcome is what the reply of a program or a Go function means, in the parts that can be modelled one by one.
type Outcome struct {
	// Fitness is the worst unless all of the numbers are finite. Its violation counts every constraint.
	core.Fitness

	// Costs has each objective as a cost: one, or several.
	Costs []float64

	// Gaps are those of the constraints that only a call can tell, each of which is met at zero or less. An equality has
	// two. The constraints on the variables alone are not among them: Fitness and Links have those, with no call.
	// Gaps that come from outputs are scaled as they are in the violation, and are equally many for every reply.
	Gaps []float64
}

// Judge is the fitness of values, given the reply of a program or a Go function. It need not be finite.
// values may be nil if the problem has neither constraints nor outputs.
func (p *Problem) Judge(values []float64, reply spec.Evaluation) core.Fitness {
	if p.Outputs != nil {
		_, fitness := p.CostsFrom(values, reply.Outputs)
		return fitness
	}
	f := core.Fitness{Cost: p.Sign * reply.Cost}
	if p.IsConstrained() {
		f.Violation = p.Fitness(values).Violation
	}
	for _, excess := range reply.Constraints {
		f.Violation += max(0, excess) + 0*excess // One that is not finite spoils the sum.
	}
	return f
}

// Assess is Judge with the parts of the fitness.
func (p *Problem) Assess(values []float64, reply spec.Evaluation) (o Outcome) {
	if p.Outputs == nil {
		f := p.Judge(values, reply)
		o = Outcome{Fitness: f, Costs: []float64{f.Cost}, Gaps: slices.Clone(reply.Constraints)}
	} else {
		inputs := p.Inputs(values, reply.Outputs)
		o.Costs, o.Fitness = p.costsOf(p.ofOutputs.Evaluate(inputs))
		for _, gap := range p.gaps {
			o.Gaps = append(o.Gaps, gap.All(inputs)...)
		}
	}
	if !o.Finite() {
		return Outcome{Fitness: core.Worst()}
	}
	return o
}

// Reassess computes an individual's formulas again, from its genes and from its outputs as they are.
func (p *Problem) Reassess(i core.Individual) core.Individual {
	if p.Outputs == nil {
		return p.Score(i.Genes)
	}
	i.Costs, i.Fitness = p.CostsFrom(p.Decode(i.Genes), i.Outputs)
	if p.Objectives == nil {
		i.Costs = nil
	}
	return i
}

// CostsFrom is Costs for a problem with outputs, and takes one objective as well as several.
func (p *Problem) CostsFrom(values, outputs []float64) ([]float64, core.Fitness) {
	return p.costsOf(p.ofOutputs.Evaluate(p.Inputs(values, outputs)))
}

// Inputs are what formulas are computed from: values, and then any outputs. An output that is not given is NaN.
func (p *Problem) Inputs(values, outputs []float64) []float64 {
	if p.Outputs == nil {
		return values
	}
	inputs := slices.Repeat([]float64{math.NaN()}, len(values)+len(p.Outputs))
	copy(inputs, values)
	copy(inputs[len(values):], outputs)
	return inputs
}

// OutputsOf gives outputs their names. One that is not finite becomes NaN, which a result shows as null.
func (p *Problem) OutputsOf(outputs []float64) (named spec.Values) {
	for k, name := range p.Outputs {
		x := math.NaN()
		if k < len(outputs) && core.IsFinite(outputs[k]) {
			x = outputs[k]
		}
		named = append(named, spec.Value{Name: name, Numbers: []float64{x}})
	}
	return named
}
