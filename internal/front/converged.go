package front

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// A front can stand still on a local one until a deme that started afresh has caught up. So it gets the time of
// such a deme's search, unless evaluations are expensive; and always some multiples of the patience.
const (
	searchGenerations, searchGenerationsForAGene = 4608, 300
	affordableWork                               = 3e7 // in additions, for each individual
	leastPatience                                = 3
	infeasibleFactor                             = 4 // multiplies the generations while no point is feasible
)

// StopRule returns what reports whether the front of every island at work has stopped growing. It must have
// stood still for long enough, and for half as long as it took to find. work is that of an evaluation on a device.
func StopRule(genes int, work float64) func([]core.Report) bool {
	search := int64(max(searchGenerations, searchGenerationsForAGene*genes))
	affordable := int64(affordableWork / (work + 100*float64(genes)))
	enough := max(min(search, affordable), leastPatience*core.Patience(genes))
	mayGrow := func(r core.Report) bool {
		still := r.Generation - r.Gained
		if !r.Fitness().Feasible() {
			still /= infeasibleFactor
		}
		return still < max(enough, r.Gained/2) || r.Generation < 2*enough
	}
	return func(reports []core.Report) bool { return len(reports) > 0 && !slices.ContainsFunc(reports, mayGrow) }
}
