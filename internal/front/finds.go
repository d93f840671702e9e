package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// findsOf scores genes, and returns the best and the undominated.
func (f *Front) findsOf(genes [][]float64) (finds core.Finds) {
	for _, each := range genes {
		p := f.Score(each)
		if p.Better(finds.Fitness()) {
			finds.Best = &p
		}
		if p.Feasible() {
			finds.Undominated = append(finds.Undominated, p)
		}
	}
	finds.Undominated = undominated(finds.Undominated)
	return finds
}

// ReconsiderFinds checks stored finds against the present tolerance of the equalities. If it drops any, the rest is outdated.
func (f *Front) ReconsiderFinds(finds core.Finds) (_ core.Finds, outdated bool) {
	_, outdated = f.Reconsider(finds.Best)
	outdated = outdated || f.IsConstrained() && slices.ContainsFunc(finds.Undominated, func(p point) bool { return !f.Score(p.Genes).Feasible() })
	if !outdated {
		return finds, false
	}
	genes := [][]float64{finds.Best.Genes}
	for _, p := range finds.Undominated {
		genes = append(genes, p.Genes)
	}
	return f.findsOf(genes), true
}

// Recover finds the points of an earlier result again.
func (f *Front) Recover(points []spec.FrontPoint) core.Finds {
	var all [][]float64
	for _, p := range points {
		if genes, err := f.Encode(p.Variables.Numbers()); err == nil {
			all = append(all, genes)
		}
	}
	return f.findsOf(all)
}
