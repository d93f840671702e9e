package minimum

import (
	"math"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/problem"
)

// nearerBound is the bound that a value is nearer to, and how far off as a part of its range.
func nearerBound(c problem.Coding, x float64) (bound, away float64) {
	bound = c.Min
	if c.Max-x < x-c.Min {
		bound = c.Max
	}
	return bound, math.Abs(x-bound) / (c.Max - c.Min)
}

// noteBounds lists and names the values that have ended on a bound. For one that
// is not exactly there, it asks closeEnough.
func (s *Solution) noteBounds(p *problem.Problem, closeEnough func(j int, bound, away float64) bool) {
	for j, c := range p.Codings {
		if c.Min == c.Max || c.IsItem || c.Choices != nil || c.Levels > 0 && c.Levels <= 2 {
			continue
		}
		bound, away := nearerBound(c, s.Values[j])
		if s.Values[j] == bound || c.Levels > 0 && s.Values[j] == c.Level(c.Levels-1) || closeEnough(j, bound, away) {
			s.OnBounds = append(s.OnBounds, j)
		}
	}
	if len(s.OnBounds) > 0 {
		s.Notes.Add("%s ended on a bound; if the bounds were a guess, widen them", p.NamesOf(s.OnBounds))
	}
}

// settleOnBounds finds the values that have ended on a bound, and puts them
// exactly there if that is no worse. Being near one is not enough: in a wide
// box, a small value is near zero.
func (m *Minimum) settleOnBounds(s *Solution) {
	work := 0.0
	s.noteBounds(m.Problem, func(j int, bound, away float64) bool {
		if !m.Codings[j].Continuous() || away > 1e-6 || work >= local.PolishWork {
			return false
		}
		there := m.Restore(local.With(s.Values, j, bound), local.RepairWork)
		work += there.Work
		on := there.Values[j] == bound && there.Exact() && !s.GainsBy(1e-12*math.Abs(there.Cost), there.Fitness)
		if on && !s.Better(there.Fitness) {
			s.Point = there.Point
		}
		return on
	})
}
