package front

import "github.com/skerry-ea/skerry/internal/core"

// A front can stand still on a local one until a deme that started afresh has caught up. So it gets the time of
// such a deme's search, unless evaluations are expensive; and always some multiples of the patience.
const (
	searchGenerations, searchGenerationsForAGene = 4608, 300
	affordableWork                               = 3e7 // in additions, for each individual
	leastPatience                                = 3
	infeasibleFactor                             = 4 // multiplies the generations while no point is feasible
)

// StopRule returns what weighs the evidence that the front of every island at work has stopped growing.
// It must have stood still for long enough, and for half as long as it took to find. work is that of an evaluation on a device.
func StopRule(genes int, work float64) func([]core.Report) core.Evidence {
	search := int64(max(searchGenerations, searchGenerationsForAGene*genes))
	affordable := int64(affordableWork / (work + 100*float64(genes)))
	enough := max(min(search, affordable), leastPatience*core.Patience(genes))
	needed := func(r core.Report) float64 {
		still := max(enough, r.Gained/2)
		if !r.Fitness().Feasible() {
			still *= infeasibleFactor
		}
		return float64(max(still, 2*enough-r.Gained)) // No run ends before twice enough.
	}
	return func(reports []core.Report) core.Evidence {
		return core.Stillness(reports, "the front has not grown", needed)
	}
}
