package convergence

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
)

// How long an island's best must stand still, in the patiences of a deme.
const (
	quietPatience   = 2   // before its restarts are heeded
	settledPatience = 10  // if it has no restarts
	longPatience    = 200 // if they show nothing, or it may be on a plateau with a narrow hole in it

	longestFlat = 20_000 // generations, for a best that has never gained
)

// How many independent searches are enough. One in N that all miss a better
// minimum makes a basin wider than about 3/N unlikely, so cheap problems get
// many. Dear ones get as many as the work affords, which is some tens of
// seconds on two cores, and a tenth of that if nearly all agree.
const (
	leastSearches, mostSearches = 16, 400
	affordableWork              = 3e11
	ruinousWork                 = 100 * affordableWork // past which three will do
	leastAgreeing               = 3
	// exhausted multiplies all three, for a best that the searches do not confirm.
	exhausted = 3
)

func converged(p *problem.Problem, reports []core.Report) bool {
	patience := core.Patience(p.Bounds.Genes())
	// stillFor holds if each best has stood for so long, and for a part of the time that it took to find.
	stillFor := func(generations func(core.Report) int64, part float64) bool {
		return len(reports) > 0 && !slices.ContainsFunc(reports, func(r core.Report) bool {
			return r.Generation-r.Gained < max(generations(r), int64(part*float64(r.Gained)))
		})
	}
	if p.Discovery != nil {
		return discovered(p, reports)
	}
	if p.Restarts() && stillFor(func(core.Report) int64 { return quietPatience * patience }, 0.25) && searchedEnough(p, reports) {
		return true
	}
	return stillFor(func(r core.Report) int64 {
		switch slow, flat := p.Run.Objective().Command != nil, r.Gained <= 1; {
		case slow && !flat:
			return patience
		case !slow && flat:
			return min(longPatience*patience, longestFlat)
		case !slow && p.Restarts():
			return longPatience * patience
		default:
			return settledPatience * patience
		}
	}, 1)
}

// discovered holds when an island's model has been exact, and grown no smaller,
// for a while; or when no island's has gained for much longer. A circuit's
// generations are quick and many, and a large table's are slow.
func discovered(p *problem.Problem, reports []core.Report) bool {
	patience := max(2000, 20_000*min(1, 1000/float64(p.Data.Rows())))
	if p.Discovery.Kind == problem.Circuit {
		patience *= 10
	}
	stillFor := func(r core.Report, generations float64) bool { return float64(r.Generation-r.Gained) >= generations }
	return slices.ContainsFunc(reports, func(r core.Report) bool { return p.Discovery.Solved(r.Fitness()) && stillFor(r, patience/breadth(r)) }) ||
		len(reports) > 0 && !slices.ContainsFunc(reports, func(r core.Report) bool { return !stillFor(r, max(25*patience/breadth(r), float64(r.Gained))) })
}

// breadth is how many generations of a small island one of this island's is worth.
// A GPU's thousands of demes try far more, but that only partly makes up for depth.
func breadth(r core.Report) float64 {
	const small = 64 // evaluations a generation
	return math.Sqrt(max(1, float64(r.Evaluations)/float64(max(1, r.Generation))/small))
}

func searchedEnough(p *problem.Problem, reports []core.Report) bool {
	tally, work := tallyOf(reports), 0.0
	for _, r := range reports {
		work += float64(r.Evaluations) * (p.Work() + 100*float64(p.Bounds.Genes()))
	}
	searches := float64(tally.Finished)
	switch {
	case tally.Agreeing < leastAgreeing:
		searches, work = searches/exhausted, work/exhausted
	case 10*tally.Agreeing >= 9*tally.Finished:
		work *= 10
	}
	return searches >= mostSearches || searches >= leastSearches && work >= affordableWork || searches >= leastAgreeing && work >= ruinousWork
}

func tallyOf(reports []core.Report) core.Tally {
	tallies := make([]core.Tally, len(reports))
	for i, r := range reports {
		tallies[i] = r.Tally
	}
	return core.Combine(tallies...)
}
