package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// A front can stand still on a local one until a deme that started afresh has caught up. So it gets the time of
// such a deme's search, unless evaluations are expensive; and always some multiples of the patience.
const (
	searchGenerations, searchGenerationsForAGene = 4608, 300
	affordableWork                               = 6e7 // in additions, for each individual
	leastPatience                                = 3
	infeasibleFactor                             = 4 // multiplies the generations while no point is feasible
)

// Converged reports whether the front of every island at work has stopped growing. It must have
// stood still for long enough, and for half as long as it took to find.
func (f *Front) Converged(reports []core.Report) bool {
	genes := f.Bounds.Genes()
	search := int64(max(searchGenerations, searchGenerationsForAGene*genes))
	affordable := int64(affordableWork / (f.Work() + 100*float64(genes)))
	enough := max(min(search, affordable), leastPatience*core.Patience(genes))
	mayGrow := func(r core.Report) bool {
		still := r.Generation - r.Gained
		if !r.Fitness().Feasible() {
			still /= infeasibleFactor
		}
		return still < max(enough, r.Gained/2) || r.Generation < 2*enough
	}
	return len(reports) > 0 && !slices.ContainsFunc(reports, mayGrow)
}
