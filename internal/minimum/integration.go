package minimum

import (
	"math"
	"slices"
)

// FailsEverywhere is the doubt about a run whose integration has failed at every point tried, given the last failure.
func FailsEverywhere(failure string) string {
	return "no point that was tried could be integrated; at the last, " + failure
}

// noteFailureBeside says if a solution lies at the edge of the points that can be integrated. The edge, and not the objective, has then set it.
func (m *Minimum) noteFailureBeside(s *Solution) {
	if m.Rough == nil {
		return
	}
	for _, j := range m.Continuous() {
		c, x := &m.Codings[j], s.Values[j]
		step := 1e-3 * min(c.Reach(x), math.Abs(x))
		for _, beside := range []float64{max(x-step, c.Min), min(x+step, c.Max)} {
			values := slices.Clone(s.Values)
			values[j] = beside
			if m.Rough.Failure(values) == "" { // That is far quicker to tell.
				continue
			}
			if failure := m.Failure(values); failure != "" {
				s.Notes.Add("the answer lies at the edge of what can be integrated, and may mean nothing: with %s at %.6g, %s", m.NameOf(j), beside, failure)
				return
			}
		}
	}
}
