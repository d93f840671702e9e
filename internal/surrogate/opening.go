package surrogate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// openingSize is how many points are tried before any model.
func (p *Proposer) openingSize() int {
	size := len(p.space.genes) + 3
	for i := p.space.ordered; i < len(p.space.genes); i++ {
		size = max(size, 3*int(p.space.coding(i).Levels))
	}
	return max(min(max(size, int(min(p.Budget, manyTrials)/20)), int(p.Budget/4)), 3)
}

// first returns the problem's start, or else the middle of the box. It is nil if that does not pass the gate.
func (p *Proposer) first() []float64 {
	if p.Problem.Start != nil {
		return p.gate.admit(p.Problem.Decode(p.Problem.Start))
	}
	values := p.space.randomValues(p.random)
	point := p.space.point(values)
	for i := range p.space.ordered {
		point[i] = 0.5
	}
	return p.gate.admit(p.space.values(point, values))
}

// fill returns a point that is far from the latest sites and from those under way: the best of a few random
// ones (Mitchell, 1991). Distances wrap round, or it would crowd the sides of the box.
func (p *Proposer) fill() []float64 {
	const tries, remembered = 12, 256
	var others [][]float64
	for _, s := range p.archive.sites[max(0, len(p.archive.sites)-remembered):] {
		others = append(others, s.point)
	}
	for _, q := range p.pending[max(0, len(p.pending)-remembered):] {
		others = append(others, q.point)
	}
	candidates, crowding := make([][]float64, tries), make([]float64, tries)
	for k := range candidates {
		candidates[k] = p.space.randomValues(p.random)
		point := p.space.point(candidates[k])
		for _, other := range others {
			square := p.space.labelsApart(point, other) + 1e-12
			for i := range p.space.ordered {
				apart := math.Abs(point[i] - other[i])
				apart = min(apart, 1-apart)
				square += apart * apart
			}
			crowding[k] += 1 / (square * square)
		}
	}
	return p.gate.admit(candidates[floats.MinIdx(crowding)])
}
