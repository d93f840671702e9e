package discover

import (
	"math"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Evidence suffices when an island's model has been exact, and grown no smaller,
// for a while; or when no island's has gained for much longer. A circuit's
// generations are quick and many, and a large table's are slow.
func (d *Discovery) Evidence(reports []core.Report) core.Evidence {
	patience := max(2000, 20_000*min(1, 1000/float64(d.rows)))
	if d.Kind == spec.Circuit {
		patience *= 10
	}
	nearest := core.Stillness(reports, "no better model", func(r core.Report) float64 { return max(25*patience/breadth(r), float64(r.Gained)) })
	for k, r := range reports {
		if !d.Solved(r.Fitness()) {
			continue
		}
		exact := core.Stillness(reports[k:k+1], "the model is exact, and has grown no smaller", func(r core.Report) float64 { return patience / breadth(r) })
		if exact.Share >= nearest.Share {
			nearest = exact
		}
	}
	return nearest
}

// breadth is how many generations of a small island one of this island's is worth.
// A GPU's thousands of demes try far more, but that only partly makes up for depth.
func breadth(r core.Report) float64 {
	const small = 64 // evaluations a generation
	return math.Sqrt(max(1, float64(r.Evaluations)/float64(max(1, r.Generation))/small))
}
