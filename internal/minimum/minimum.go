// Package minimum is the kind of run that looks for one best point: its archive,
// when it has converged, and the last steps from the best individual to the answer.
package minimum

import (
	"cmp"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// Minimum is the search for the best point of a formula, which the host can evaluate anywhere.
type Minimum struct {
	*local.Search
	Data   dataset.Data
	Target *float64 // stop.target
	Report Report

	// Sample, if it is not nil, gives the same search on fewer rows. The checks of
	// an answer explore that, and confirm what they find on all rows.
	Sample func() (*local.Search, error)
}

// Solution is a point on its way to being the answer.
type Solution struct {
	local.Point
	Outputs  []float64 // of a simulator
	OnBounds []int     // the genes whose values have ended on a bound
	Notes    answer.Notes

	replaced *local.Point // where the search ended, if this is a better point elsewhere
	tiny     []side       // where the search of the decades found values
}

func solutionAt(p *problem.Problem, i core.Individual) *Solution {
	return &Solution{Point: local.Point{Values: p.Decode(i.Genes), Fitness: i.Fitness}, Outputs: i.Outputs}
}

// Answer names a solution's values, and says how well they meet each constraint.
func (s *Solution) Answer(p *problem.Problem) *answer.Answer {
	return &answer.Answer{
		Fitness: s.Fitness, Variables: p.Values(s.Values), Outputs: p.OutputsOf(s.Outputs), Constraints: p.Constraints(p.Inputs(s.Values, s.Outputs)),
		Notes: s.Notes, Elsewhere: s.replaced != nil || len(s.tiny) > 0,
	}
}

// Describe is the answer so far.
func (m *Minimum) Describe(finds core.Finds) *answer.Answer {
	return m.AnswerOf(solutionAt(m.Problem, *finds.Best))
}

// Conclude is the answer of a run that has finished.
func (m *Minimum) Conclude(finds core.Finds) *answer.Answer {
	return m.AnswerOf(m.Refine(*finds.Best))
}

// AnswerOf is a solution's answer, with the report at it.
func (m *Minimum) AnswerOf(s *Solution) *answer.Answer {
	a := s.Answer(m.Problem)
	a.Report = m.Report.At(s.Values, nil)
	return a
}

// mostReplacements is how often the answer may give way to a better point elsewhere.
const mostReplacements = 4

// Refine repairs, polishes and checks the best individual. The solution is the same each
// time, and never worse than the individual or the start, once those lie on the equalities.
func (m *Minimum) Refine(best core.Individual) *Solution {
	found := solutionAt(m.Problem, m.Repair(best)).Point
	from := m.ontoEqualities(found)
	if m.Start != nil {
		start := m.ontoEqualities(m.At(m.StartValues()))
		if start.Better(from.Fitness) {
			from = start
		}
	}
	from = m.searchGroups(from)
	if !from.Feasible() {
		return &Solution{Point: from}
	}
	from = m.Polish(from, m.polishWork())
	work := m.WorkOfACheck()
	first := m.settle(Solution{Point: from}, found, work)
	s := first
	for range mostReplacements {
		other := m.findRival(s.Point, work)
		if other == nil {
			break
		}
		if !other.better {
			m.noteTie(s, other)
			break
		}
		if m.Residuals == nil {
			work = m.WorkOfACheck() / mostReplacements // A search that was cut short leaves many better points.
		}
		next := m.settle(Solution{Point: m.Polish(other.Point, m.polishWork()/mostReplacements), tiny: s.tiny}, found, work)
		if !next.GainsBy(other.margin, s.Fitness) {
			break // It was better only on a sample of the rows, or by using an equality's tolerance.
		}
		s = next
	}
	if s != first {
		m.noteReplacement(s, &first.Point)
	}
	return s
}

// Replace gives up a solution for a better point that a later check has found.
func (m *Minimum) Replace(s *Solution, better local.Point) *Solution {
	next := m.settle(Solution{Point: m.Polish(better, m.polishWork()), tiny: s.tiny}, better, m.WorkOfACheck())
	m.noteReplacement(next, cmp.Or(s.replaced, &s.Point))
	return next
}

func (m *Minimum) noteReplacement(s *Solution, replaced *local.Point) {
	s.replaced = replaced
	s.Notes.Add("the search ended at an objective of %.7g, and a last check found this better point elsewhere; there may be better ones still, so search for longer or with another seed to be sure",
		m.Sign*replaced.Cost)
}

// settle looks for tiny values, moves a solution onto its equalities and bounds, and
// writes the notes on those. found is the point at which the search ended.
func (m *Minimum) settle(s Solution, found local.Point, work float64) *Solution {
	m.searchDecades(&s, work)
	s.Point = m.ontoEqualities(s.Point)
	m.settleOnBounds(&s)
	m.keepTarget(&s, found)
	m.noteTinyValues(&s)
	m.noteOffEqualities(&s)
	m.noteFailureBeside(&s)
	return &s
}

// polishWork is generous where the answer depends on the polish: a fit's errors
// need the true minimum, and an equality is to be met exactly.
func (m *Minimum) polishWork() float64 {
	const leastSteps, mostWork = 20, 50 * local.PolishWork
	switch {
	case m.Residuals != nil:
		return min(max(local.PolishWork, leastSteps*m.StepWork()), mostWork)
	case m.HasExactEqualities():
		return local.PolishWork
	default:
		return local.CheckWork
	}
}

func (m *Minimum) meetsTarget(at local.Point) bool {
	return m.Target != nil && at.Feasible() && at.Cost <= m.Sign**m.Target
}
