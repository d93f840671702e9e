package front

import (
	"math"
	"slices"
)

// vary breeds a child of a member and some of its neighbours, and reports whether it is feasible.
// This gets where slopes do not: to other whole numbers, over a kink, and from a local front to a neighbour's.
func (p *polisher) vary(parent *member, neighbours []*member) (child *member, feasible bool) {
	if p.left <= 0 {
		return nil, false
	}
	genes := slices.Clone(parent.Genes)
	mate := func() []float64 {
		if len(neighbours) == 0 {
			return parent.Genes
		}
		return neighbours[p.random.IntN(len(neighbours))].Genes
	}
	a, b := mate(), mate()
	switch p.random.IntN(4) {
	case 0: // Towards a neighbour, or away from it.
		part := 1.25*p.random.Float64() - 0.5
		for j := range genes {
			genes[j] += part * (a[j] - genes[j])
		}
	case 1: // Along the line between two.
		part := p.random.Float64()
		for j := range genes {
			genes[j] += part * (a[j] - b[j])
		}
	case 2: // Some of a neighbour's genes.
		part := p.random.Float64()
		for j := range genes {
			if p.random.Float64() < part {
				genes[j] = a[j]
			}
		}
	default:
		for range 1 + p.random.IntN(2) {
			p.mutate(genes, p.random.IntN(len(genes)))
		}
	}
	p.Bounds.Clamp(genes)
	if !p.Bounds.Contains(genes) {
		return nil, false
	}
	scored := p.Score(genes)
	p.left -= p.Work() + overhead + float64(10*len(genes))
	if scored.Finite() && len(p.continuous) > 0 && (!scored.Feasible() || p.exactEqualities) {
		scored = p.restore(scored)
	}
	return p.frame.member(scored), scored.Feasible()
}

// mutate moves a gene by anything from a ten-thousandth of its range to all of it, and a discrete one by at least a level.
func (p *polisher) mutate(genes []float64, j int) {
	step := (p.Bounds.Upper[j] - p.Bounds.Lower[j]) * math.Pow(1e-4, p.random.Float64())
	if c := p.Codings[j]; c.Levels > 0 && !c.Log {
		step = math.Ceil(step)
	}
	if p.random.IntN(2) == 0 {
		step = -step
	}
	genes[j] += step
}
