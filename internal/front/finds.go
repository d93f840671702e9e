package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// findsOf scores points again, and returns the best and the undominated.
func (f *Front) findsOf(points []point) (finds core.Finds) {
	for _, each := range points {
		p := f.Reassess(each)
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
	isConstrained := f.IsConstrained() || f.ConstrainsOutputs()
	outdated = outdated || isConstrained && slices.ContainsFunc(finds.Undominated, func(p point) bool { return !f.Reassess(p).Feasible() })
	if !outdated {
		return finds, false
	}
	return f.findsOf(append([]point{*finds.Best}, finds.Undominated...)), true
}

// Recover finds the points of an earlier result again.
func (f *Front) Recover(points []spec.FrontPoint) core.Finds {
	var all []point
	for _, p := range points {
		if genes, err := f.GenesOf(p.Variables); err == nil {
			all = append(all, point{Genes: genes, Outputs: p.Outputs.Numbers()})
		}
	}
	return f.findsOf(all)
}
