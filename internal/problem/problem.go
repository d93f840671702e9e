// Package problem holds variables, their coding as genes, and constraints, and
// scores a point in float64. It needs no device.
package problem

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Definition is what a problem is made from.
type Definition struct {
	Variables []spec.Variable // resolved

	// Objective and Constraints take their names from Scope.
	Scope       *formula.Scope
	Objective   formula.Value
	Maximize    bool
	Constraints []*formula.Comparison
	SubjectTo   []string // the constraints as they were written
	Tolerance   *float64 // of an equality, if it was stated

	// With several objectives, Objective and Maximize are the first's, and Others has the values of the rest.
	Objectives []Objective
	Others     []formula.Value

	// Outputs are the names of a simulator's, which Scope has as further genes after the variables'.
	Outputs     []string
	UsesOutputs []bool // for each constraint; nil if none does
}

// Problem is an objective over variables, under constraints. It does not change.
//
// A search moves genes within Bounds. Formulas and users see the values that
// those stand for.
type Problem struct {
	Variables []spec.Variable
	Bounds    core.Bounds
	Codings   []Coding  // one for each gene
	Start     []float64 // genes that are known to be good, or nil
	Sign      float64   // turns an objective into a cost, and back
	Tolerance *float64

	Objectives []Objective // nil with one objective; Sign is the first's

	// Outputs are the names of a simulator's, or nil. With them the objectives are known only from a reply, through Judge
	// and Assess. Methods that take only values then see objectives of 0, and the constraints on the variables alone.
	Outputs []string

	// Addends is the objective taken apart, with the user's sign; or nil unless there is a permutation, and that can be done.
	Addends *formula.Terms
	// ShortArray describes an array that a permutation indexes beyond its end, or is empty.
	ShortArray string

	programs    map[margin]*formula.Program // of the objective, the violation, and any other objectives
	constraints []constraint

	ofOutputs *formula.Program // the same for the host, from Inputs
	gaps      []formula.Series // of the constraints that use outputs

	eachObjective formula.Series // of several
	scalarisation Scalarisation  // or nil
}

// New compiles a problem. symbols.Locate gives an error its place in the run file.
func New(d Definition) (*Problem, error) {
	p := &Problem{Variables: d.Variables, Sign: 1, Tolerance: d.Tolerance, Objectives: d.Objectives, Outputs: d.Outputs, programs: map[margin]*formula.Program{}}
	if d.Maximize {
		p.Sign = -1
	}
	if err := p.initCodings(); err != nil {
		return nil, err
	}
	d.Scope.MeasureIntegration(p.samplePoints)
	violations, ofVariables, err := p.bindConstraints(d)
	if err != nil {
		return nil, err
	}
	for _, m := range margins {
		if m != onHost && len(p.constraints) == 0 {
			p.programs[m] = p.programs[onHost]
			continue
		}
		if p.programs[m], err = d.Scope.Program(append([]formula.Value{d.Objective, violations[m]}, d.Others...)...); err != nil {
			return nil, err
		}
	}
	p.ShortArray = d.Scope.ShortArray()
	if p.Outputs != nil {
		unknown := slices.Repeat([]formula.Value{d.Scope.Number(0)}, 1+len(d.Others))
		p.ofOutputs = p.programs[onHost]
		p.programs[onHost], err = d.Scope.Program(slices.Insert(unknown, 1, ofVariables)...)
		return p, err
	}
	if p.Objectives != nil {
		p.eachObjective = d.Scope.Series(d.Scope.List(append([]formula.Value{d.Objective}, d.Others...)...))
	} else if p.Bounds.Permutations != nil {
		p.Addends = d.Scope.Terms(d.Objective)
	}
	return p, nil
}

// OnDevice is the program of the objective, with the user's sign, of the violation, and then of
// any other objectives, for a device whose reals have so many bits. It takes Inputs: values, and then any outputs.
func (p *Problem) OnDevice(bits int) *formula.Program {
	if bits == 32 {
		return p.programs[onDevice32]
	}
	return p.programs[onDevice64]
}

// Work estimates the cost of one evaluation of the formulas, in additions.
func (p *Problem) Work() float64 { return p.programs[onHost].Work() }

// SlopesWork estimates the same for the objective with its slopes.
func (p *Problem) SlopesWork() float64 { return p.programs[onHost].SlopesWork() }

// Accuracy is about the relative error that integrating differential equations leaves in the formulas: 0 if they use none.
func (p *Problem) Accuracy() float64 { return p.programs[onHost].Accuracy() }

// Failure says when and why that integration fails at some values. It is empty if it does not.
func (p *Problem) Failure(values []float64) string { return p.programs[onHost].Failure(values) }

// Score evaluates genes.
func (p *Problem) Score(genes []float64) core.Individual {
	if p.Objectives != nil {
		costs, fitness := p.Costs(p.Decode(genes))
		return core.Individual{Genes: genes, Fitness: fitness, Costs: costs}
	}
	return core.Individual{Genes: genes, Fitness: p.Fitness(p.Decode(genes))}
}

// Fitness evaluates values.
func (p *Problem) Fitness(values []float64) core.Fitness {
	if p.Objectives != nil {
		return p.fitnessOfSeveral(values)
	}
	results := p.programs[onHost].Evaluate(values)
	return core.Fitness{Cost: p.Sign * results[0], Violation: results[1]}
}

// CostAndSlopes returns the cost of values, and its derivatives by each of them.
func (p *Problem) CostAndSlopes(values []float64) (cost float64, slopes []float64) {
	if p.scalarisation != nil {
		return p.scalarisedSlopes(values)
	}
	objective, gradient := p.programs[onHost].Differentiate(values)
	floats.Scale(p.Sign, gradient.Slopes)
	return p.Sign * objective, gradient.Slopes
}

// HasRanges reports whether some variable has more than two values.
func (p *Problem) HasRanges() bool {
	return slices.ContainsFunc(p.Codings, func(c Coding) bool { return c.Continuous() || c.Levels > 2 })
}
