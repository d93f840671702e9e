package problem

import (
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
	Gaps []float64
}

// Assess is Judge with the parts of the fitness.
func (p *Problem) Assess(values []float64, reply spec.Evaluation) Outcome {
	f := p.Judge(values, reply.Cost, reply.Constraints)
	if !f.Finite() {
		return Outcome{Fitness: core.Worst()}
	}
	return Outcome{Fitness: f, Costs: []float64{f.Cost}, Gaps: slices.Clone(reply.Constraints)}
}
