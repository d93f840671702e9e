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
	nearest := d.standstill(reports, 25*patience)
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

// standstill is the evidence that no better model will come. While the best one leaves a pattern in
// its residuals, there is a better one: a run then uses its stop.time, or without one waits longer.
func (d *Discovery) standstill(reports []core.Report, patience float64) core.Evidence {
	var best core.Finds
	for _, r := range reports {
		if r.Fitness().Better(best.Fitness()) {
			best = r.Finds
		}
	}
	after := func(patience float64) core.Evidence {
		return core.Stillness(reports, "no better model", func(r core.Report) float64 { return max(patience/breadth(r), float64(r.Gained)) })
	}
	switch {
	case d.Kind != spec.Regression || best.Best == nil || d.Solved(best.Fitness()) || !d.leavesPattern(best.Best.Genes):
		return after(patience)
	case d.isTimed:
		return core.Requirement(0, "the best model's residuals have a pattern, so the search uses its time")
	}
	return after(4 * patience)
}

// breadth is how many generations of a small island one of this island's is worth.
// A GPU's thousands of demes try far more, but that only partly makes up for depth.
func breadth(r core.Report) float64 {
	const small = 64 // evaluations a generation
	return math.Sqrt(max(1, float64(r.Evaluations)/float64(max(1, r.Generation))/small))
}
