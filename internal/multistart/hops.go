package multistart

import (
	"math"
	"math/rand/v2"

	"github.com/skerry-ea/skerry/internal/problem"
)

// hopDecades is the range of the hops' sizes, down from the whole box.
const hopDecades = 5

// sampler draws the points of one search. Each of its ways changes the values that it is given.
type sampler struct {
	*problem.Problem
	random *rand.Rand
	genes  []float64 // of the point that it hops from

	gene, part int  // the next scan is at this part of this gene's range
	scanning   bool // the last batch was a scan
	scansDue   int  // batches, before other ways get their turn again
}

func (s *sampler) anywhere(values []float64) {
	for j := range values {
		s.draw(values, j, s.Bounds.Lower[j], s.Bounds.Upper[j])
	}
}

// way returns how the hops of the nth batch are made.
func (s *sampler) way(n int) func(values []float64) {
	s.scanning, s.scansDue = s.scansDue > 0 || n%4 == 1, max(0, s.scansDue-1)
	switch {
	case s.scanning:
		return s.scan
	case n%4 == 3 && len(s.genes) > 3:
		return s.moveSome
	default:
		return s.moveAll
	}
}

// gained takes the news that the last batch has led to a gain. Where one gene's scan pays, the others' may too.
func (s *sampler) gained() {
	if s.scanning {
		s.scansDue = 2 * len(s.genes)
	}
}

// scan goes through each gene's range in turn, in even parts. That solves a problem whose variables are independent.
func (s *sampler) scan(values []float64) {
	j, parts := s.gene, problem.BatchSize
	if c := &s.Codings[j]; !c.Continuous() && !c.Log {
		parts = int(min(problem.BatchSize, max(1, c.Levels)))
	}
	lower, upper := s.Bounds.Lower[j], s.Bounds.Upper[j]
	width := (upper - lower) / float64(parts)
	s.draw(values, j, lower+float64(s.part)*width, min(upper, lower+float64(s.part+1)*width))
	s.part = (s.part + 1) % parts
	if s.part == 0 {
		s.gene = (j + 1) % len(values)
	}
}

func (s *sampler) moveAll(values []float64) {
	size := s.hopSize()
	for j := range values {
		s.move(values, j, size)
	}
}

// leap moves all genes, by up to somewhere between a twentieth and half of their ranges.
func (s *sampler) leap(values []float64) {
	size := 0.05 + 0.45*s.random.Float64()
	for j := range values {
		s.move(values, j, size)
	}
	s.scanning = false
}

func (s *sampler) moveSome(values []float64) {
	size := s.hopSize()
	for range 2 + s.random.IntN(3) {
		s.move(values, s.random.IntN(len(values)), size)
	}
}

// hopSize is a part of the genes' ranges. Long hops have more room to search, so they come more often.
func (s *sampler) hopSize() float64 {
	u := s.random.Float64()
	return math.Exp(-hopDecades * math.Ln10 * u * u)
}

// move changes the jth gene by up to a part of its range. A discrete one can always reach its neighbours.
func (s *sampler) move(values []float64, j int, size float64) {
	lower, upper := s.Bounds.Lower[j], s.Bounds.Upper[j]
	reach := size * (upper - lower)
	if c := &s.Codings[j]; c.Levels > 0 && !c.Log {
		reach = max(reach, 1)
	}
	s.draw(values, j, max(lower, s.genes[j]-reach), min(upper, s.genes[j]+reach))
}

// draw gives the jth value that of a random gene between two others.
func (s *sampler) draw(values []float64, j int, from, to float64) {
	values[j] = min(from+s.random.Float64()*(to-from), to)
	if c := &s.Codings[j]; !c.Plain() {
		values[j] = c.Decode(values[j])
	}
}

// roughHop is the nth of a few hops: in turn along one gene's whole range, and in all directions.
func (s *sampler) roughHop(values []float64, n int) {
	switch {
	case n%2 == 0:
		s.draw(values, s.gene, s.Bounds.Lower[s.gene], s.Bounds.Upper[s.gene])
		s.gene = (s.gene + 1) % len(values)
	case n%4 == 3 && len(values) > 3:
		s.moveSome(values)
	default:
		s.moveAll(values)
	}
}

// shrink takes the real values whose ranges reach down to zero, or nearly, some decades towards it. All go about equally far.
func (s *sampler) shrink(values []float64) {
	const mostDecades, spread = 6, 2
	decades := mostDecades * s.random.Float64()
	for j, c := range s.Codings {
		if c.Plain() && c.Min <= 1e-3*c.Max && c.Max >= 1e-3*c.Min {
			own := max(0, decades+spread*(s.random.Float64()-0.5))
			values[j] = min(max(values[j]*math.Pow(10, -own), c.Min), c.Max)
		}
	}
}
