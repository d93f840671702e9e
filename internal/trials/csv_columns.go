package trials

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// File is the name of the table of trials in a run's folder.
const File = "trials.csv"

// objectiveHeading is that of the objective, in a run that has only one.
const objectiveHeading = "objective"

// columns are the headings of that table. The user's names are kept, and any other that would clash ends in an underscore.
type columns struct {
	variables, outputs, objectives []string

	constraints string // empty if the program has named outputs, and so no constraints of its own

	trial, feasible, seconds, island, purpose, state, failure string
}

func columnsOf(run *spec.Run, p *problem.Problem) (c columns) {
	taken := dataset.Headings{}
	for _, v := range p.Variables {
		for i := range v.Genes() {
			c.variables = append(c.variables, taken.Add(v.ElementName(i)))
		}
	}
	for _, name := range run.Simulate.Outputs {
		c.outputs = append(c.outputs, taken.Add(name))
	}
	for _, o := range p.Objectives {
		c.objectives = append(c.objectives, taken.Add(o.Name))
	}
	if c.objectives == nil {
		c.objectives = []string{taken.Add(objectiveHeading)}
	}
	if c.outputs == nil {
		c.constraints = taken.Add("constraints")
	}
	c.trial, c.feasible, c.seconds, c.island = taken.Add("trial"), taken.Add("feasible"), taken.Add("seconds"), taken.Add("island")
	c.purpose, c.state, c.failure = taken.Add("purpose"), taken.Add("state"), taken.Add("failure")
	return c
}

// all lists them in the file's order.
func (c columns) all() []string {
	all := slices.Concat([]string{c.trial}, c.variables, c.outputs, c.objectives)
	if c.constraints != "" {
		all = append(all, c.constraints)
	}
	return append(all, c.feasible, c.seconds, c.island, c.purpose, c.state, c.failure)
}

// answers are those that hold the numbers of a reply, but for its constraints.
func (c columns) answers() []string {
	if c.outputs != nil {
		return c.outputs
	}
	return c.objectives
}
