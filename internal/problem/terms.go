package problem

import (
	"iter"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
)

// Terms yields the terms of the objective that read a permutation, each with those of its
// genes that are in one, in order. Each overwrites the slices of the last. There are none without Addends.
func (p *Problem) Terms() iter.Seq2[formula.Term, []int] {
	return func(yield func(formula.Term, []int) bool) {
		if p.Addends == nil {
			return
		}
		var positions []int
		for t := range p.Addends.All() {
			positions = slices.DeleteFunc(append(positions[:0], t.Genes...), func(j int) bool { return !p.Codings[j].IsItem })
			slices.Sort(positions)
			if len(positions) > 0 && !yield(t, slices.Compact(positions)) {
				return
			}
		}
	}
}
