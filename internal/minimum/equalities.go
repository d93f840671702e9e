package minimum

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// A search uses up an equality's tolerance, since the cost is lower at one edge
// of it. Unless the user stated that tolerance, the answer gives this gain back.

// ontoEqualities moves a feasible point onto its equalities.
func (m *Minimum) ontoEqualities(from local.Point) local.Point {
	if !from.Feasible() || !m.HasExactEqualities() {
		return from
	}
	if there := m.Restore(from.Values, local.PolishWork); there.Feasible() {
		return there.Point
	}
	return from
}

// keepTarget is for a run that met its target at the point found, and would
// miss it on the equalities. The answer goes back only as far as it must, which
// is a rounding error if the target is the true optimum.
func (m *Minimum) keepTarget(s *Solution, found local.Point) {
	if !m.meetsTarget(found) || m.meetsTarget(s.Point) {
		return
	}
	for part := 0x1p-40; part < 1; part *= 2 {
		values := slices.Clone(s.Values)
		for _, j := range m.Continuous() {
			values[j] += part * (found.Values[j] - values[j])
		}
		if between := m.At(values); m.meetsTarget(between) {
			s.Point = between
			return
		}
	}
	s.Point = found
}

// noteEqualityGap says so, and why, if an equality holds only within its tolerance.
func (s *Solution) noteEqualityGap(p *problem.Problem, why func() string) {
	if !p.HasExactEqualities() {
		return
	}
	if gap := (&local.Search{Problem: p}).EqualityGap(s.Values); gap > 0 {
		s.Notes.Add("the sides of an equality differ by %.2g, which is within its tolerance; %s", gap, why())
	}
}

func (m *Minimum) noteOffEqualities(s *Solution) {
	s.noteEqualityGap(m.Problem, func() string {
		if m.Target != nil && m.Restore(s.Values, local.PolishWork).Exact() {
			return "exactly on it, the answer would miss stop.target"
		}
		return "no point close by was found that meets it exactly"
	})
}
