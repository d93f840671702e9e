package problem

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// judge is how leniently comparisons are read. Optima lie on their edges, where
// machines round differently, so a float64 device is stricter than the host,
// and the host is stricter than the 1e-10 that users are promised. What a
// float32 device lets through, the host must repair.
type judge struct {
	rounding  float64 // as a part of the size of the two sides
	tolerance float64 // the part of an equality's tolerance that may be used
}

var (
	host     = judge{5e-11, 1}
	device64 = judge{1e-12, 1 - 1e-5}
	device32 = judge{2e-7, 1 - 1e-5}

	judges = []judge{host, device64, device32}
)

// excess is above zero where a link is broken. Beside "<= 0" the size is that
// of the terms, but at most 1.
func (j judge) excess(s *formula.Scope, l formula.Link, tolerance float64) formula.Value {
	allowed := s.Derive("d * max(abs(a), abs(b), min(1, c))", l.Low, l.High, l.Largest, s.Number(j.rounding))
	if l.Equal {
		return s.Derive("abs(a - b) - max(c, d)", l.Low, l.High, allowed, s.Number(j.tolerance*tolerance))
	}
	return s.Derive("a - b - c", l.Low, l.High, allowed)
}

// constraint is an entry of subject_to, with series for each of its links.
type constraint struct {
	text                  string
	slack, excess, strict []formula.Series // strict is the excess on a float64 device
}

// bindConstraints returns the violation for each judge: the sum of the
// excesses, which is not finite if one of them is not.
func (p *Problem) bindConstraints(s *formula.Scope, comparisons []*formula.Comparison) (map[judge]formula.Value, error) {
	violations := map[judge]formula.Value{host: s.Number(0), device64: s.Number(0), device32: s.Number(0)}
	for i, comparison := range comparisons {
		c, tolerance := constraint{text: p.Run.SubjectTo[i]}, *p.Run.Tolerance
		links, err := s.BindComparison(comparison)
		if err != nil {
			return nil, err
		}
		for _, l := range links {
			for _, j := range judges {
				violations[j] = s.Derive("a + b", violations[j], s.Sum(s.Derive("a if a > 0 else 0*a", j.excess(s, l, tolerance))))
			}
			slack := s.Derive("b - a", l.Low, l.High)
			if l.Equal {
				slack = s.Derive("b - abs(a)", slack, s.Number(tolerance))
			}
			c.slack = append(c.slack, s.Series(slack))
			c.excess = append(c.excess, s.Series(host.excess(s, l, tolerance)))
			c.strict = append(c.strict, s.Series(device64.excess(s, l, tolerance)))
		}
		p.constraints = append(p.constraints, c)
	}
	return violations, nil
}

func allOf(series []formula.Series, values []float64) (numbers []float64) {
	for _, s := range series {
		numbers = append(numbers, s.All(values)...)
	}
	return numbers
}

// standings says how values stand to each constraint.
func (p *Problem) standings(values []float64) (standings []spec.Constraint) {
	for _, c := range p.constraints {
		standing := spec.Constraint{Constraint: c.text, Satisfied: true}
		if slacks := allOf(c.slack, values); len(slacks) > 0 {
			worst := slices.Max(allOf(c.excess, values))
			standing.Slack, standing.Satisfied = slices.Min(slacks), worst <= 0 && !math.IsInf(worst, 0)
		}
		standings = append(standings, standing)
	}
	return standings
}
