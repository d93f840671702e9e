package task

import (
	"sync"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/route"
)

const (
	// A move is scored by its terms only if there are at most so many, of which none reads more than so many positions.
	mostTerms, mostPositions = 1 << 22, 8
	// moveOverhead is the work of making a move and taking it back, in additions.
	moveOverhead = 50
	// polishWork bounds the polish at the end of a search.
	polishWork = 1e7
	// lookWork is that of looking for a move from one place of a route. It is counted generously, since few searches of a route are evidence enough.
	lookWork = 4000
)

// ordering is what is known of how an objective depends on its permutations. It is worked out when it is first needed.
type ordering struct {
	route     func() *route.Route
	swapShare func() float64
}

func (t *Task) initOrdering() {
	p, permutations := t.Problem, t.Bounds.Permutations
	t.Genome = Ordering
	t.ordering.route = sync.OnceValue(func() *route.Route {
		if permutations[0].Count < t.Bounds.Genes() || p.IsConstrained() {
			return nil
		}
		return route.Of(p.Addends, permutations[0].Count, p.Sign)
	})
	t.ordering.swapShare = sync.OnceValue(func() float64 {
		items, terms, reads := 0, 0, 0
		for _, permutation := range permutations {
			items += permutation.Count
		}
		for _, positions := range p.Terms() {
			terms, reads = terms+1, reads+len(positions)
			if terms > mostTerms || len(positions) > mostPositions {
				return 1
			}
		}
		// A swap computes the terms of two positions, before and after, and each takes half as long again as it does in a loop.
		if share := 6 * float64(reads) / float64(items*terms); share < 0.75 {
			return share
		}
		return 1
	})
}

// orderingEvidence is the stop rule of an ordering with one objective.
func (t *Task) orderingEvidence(reports []core.Report) core.Evidence {
	patience := int64(50 + t.Bounds.Genes())
	if t.OnHost { // A generation is then only a move or a few.
		patience *= int64(t.Bounds.Genes())
	}
	return minimum.StopRule{Patience: patience, Work: t.MoveWork(), Slow: t.Slow, Restarts: true}.Evidence(reports)
}

// polisher is a kind whose real values the host can take to the bottom of their valley.
type polisher interface {
	PolishGenes(genes []float64, work float64) core.Individual
}

// RealsPolisher returns what improves the real values beside a point's permutations. It is nil unless there are some, and the objective is a formula.
func (t *Task) RealsPolisher() func(genes []float64) core.Individual {
	p, isFormula := t.kind.(polisher)
	if !isFormula || t.Run.Simulates() || t.Problem.Continuous() == nil {
		return nil
	}
	return func(genes []float64) core.Individual { return p.PolishGenes(genes, polishWork) }
}

// Route is the route whose length the objective is, or nil if it is none. It is for the genome Ordering.
func (t *Task) Route() *route.Route { return t.ordering.route() }

// FollowsRoute reports whether climbs use the moves of a route, as they do unless the run names a mutation.
func (t *Task) FollowsRoute() bool { return t.Run.Algorithm.Mutation == "" && t.Route() != nil }

// SwapShare is the work of scoring a swap of two items, as a part of that of scoring a whole
// point. It is 1 unless the objective is a sum of terms that each read few positions.
func (t *Task) SwapShare() float64 { return t.ordering.swapShare() }

// MoveWork is the work of trying a move in an ordering, in additions.
func (t *Task) MoveWork() float64 {
	if t.FollowsRoute() {
		return lookWork
	}
	return moveOverhead + t.SwapShare()*t.Work
}
