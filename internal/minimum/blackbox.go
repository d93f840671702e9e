package minimum

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// BlackBox is the search for the best point of OpenCL C, a program or a Go function.
// The host cannot compute such an objective again, so the answer is a point that
// was evaluated. Unless the problem has outputs, its own objective is 0, and only its constraints are used.
type BlackBox struct {
	*problem.Problem

	// OnHost says that points are scored on the host, constraints and all.
	// Otherwise a device scores them, and the host computes their violation again.
	OnHost bool

	Guess  float64 // a guess at the work of one evaluation, in additions
	Report Report
}

// Rescore computes again on the host what it can of a device's fitness: all that follows from outputs, or else the violation.
func (b *BlackBox) Rescore(i core.Individual) core.Individual {
	switch {
	case b.OnHost:
	case b.Outputs != nil:
		i = b.Reassess(i)
	default:
		i.Violation = b.Score(i.Genes).Violation
	}
	return i
}

// NewArchive returns an empty archive.
func (b *BlackBox) NewArchive() answer.Archive {
	return &archive{bounds: b.Bounds, rescore: b.Rescore, work: b.Guess, tiesByGenes: b.OnHost, record: core.Worst()}
}

// Describe is the answer so far.
func (b *BlackBox) Describe(finds core.Finds) *answer.Answer {
	return b.answerOf(solutionAt(b.Problem, *finds.Best))
}

func (b *BlackBox) answerOf(s *Solution) *answer.Answer {
	a := s.Answer(b.Problem)
	a.Report = b.Report.At(b.Inputs(s.Values, s.Outputs), nil)
	return a
}

// Conclude is Describe with notes.
func (b *BlackBox) Conclude(finds core.Finds) *answer.Answer {
	s := solutionAt(b.Problem, *finds.Best)
	broken := func(c spec.ConstraintResult) bool { return !c.Satisfied }
	switch {
	case s.Feasible():
		s.noteBounds(b.Problem, func(j int, _, away float64) bool { return !b.Codings[j].Log && away <= 1e-9 })
		s.noteEqualityGap(b.Problem, func() string {
			return "the answer is a point that was evaluated, and is not moved. To meet it exactly, solve it for one variable"
		})
	case b.Outputs == nil && !slices.ContainsFunc(b.Constraints(s.Values), broken):
		s.Notes.Add("the program's own constraints are broken by %.4g in all", s.Violation)
	}
	return b.answerOf(s)
}
