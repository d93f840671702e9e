package surrogate

import (
	"math"

	"github.com/skerry-ea/skerry/internal/trials"
)

const (
	// manyTrials is how many trials there may be before a model serves several proposals, and is searched less.
	manyTrials = 1000
	// endingShare is the last part of the budget, which polishes the best point.
	endingShare = 0.12
	// globalShare is the part of the steps that look at the whole space, even while a local search goes on.
	globalShare = 0.05
	// Under noise no search ever ends, so a further part of the steps is global until some part of the budget is spent.
	noisyGlobalShare, noisyGlobalUntil = 0.15, 0.6
	// fillShare is the part of the steps between two local searches that use no model.
	fillShare = 0.4
)

// choose returns the next proposal. Its values are nil if it has found none that passes the gate.
func (p *Proposer) choose() proposal {
	isFirst := !p.started && (p.archive.trials == 0 || p.Problem.Start != nil && p.archive.byPoint[trials.Key(p.Problem.Decode(p.Problem.Start))] == nil)
	p.started = true
	switch {
	case isFirst:
		return proposal{values: p.first()}
	case p.archive.best == nil || p.archive.trials+int64(len(p.pending)) < int64(p.openingSize()) || len(p.archive.sites) < 3:
		return proposal{values: p.fill()}
	case p.repeats > 0:
		p.repeats--
		return proposal{values: p.gate.admit(p.repeat.values)}
	}
	if !p.keepsPlan() {
		p.plan = p.newPlan()
	}
	if p.plan == nil {
		return proposal{values: p.fill()}
	}
	p.plan.uses++
	next := proposal{basin: p.plan.basin, isLong: p.plan.shortest > 0, restores: p.plan.restores}
	next.values = p.follow(p.plan)
	if p.Noisy && next.values != nil {
		p.repeat, p.repeats = next, p.repeatsFor(p.plan)
	}
	return next
}

// keepsPlan reports whether the latest plan is good for another proposal: while there is little news, or trials are many.
func (p *Proposer) keepsPlan() bool {
	if p.plan == nil || p.plan.basin != nil && p.plan.basin != p.basins.current {
		return false
	}
	if p.archive.trials > manyTrials {
		return p.plan.uses < int(min(2+p.archive.trials/manyTrials, 12))
	}
	return p.plan.trials == p.archive.trials && p.plan.uses <= len(p.pending)/8
}

// newPlan decides where to look next. It is nil if the space is to be filled.
func (p *Proposer) newPlan() *plan {
	spent := float64(p.archive.trials+int64(len(p.pending))) / float64(max(p.Budget, 1))
	isEnding := 1-endingShare < spent && spent <= 1
	// A local search has no use for many more points at once than it has variables.
	crowding := float64(len(p.pending)) / float64(len(p.pending)+8*len(p.space.genes)+16)
	isGlobal := p.random.Float64() < crowding || !isEnding && p.random.Float64() < globalShare
	switch {
	case len(p.front.sites) > 0:
		return p.planForFront(isGlobal)
	case p.Noisy && (isGlobal || spent < noisyGlobalUntil && p.random.Float64() < noisyGlobalShare):
		return p.globalPlan(p.leader())
	case p.Noisy:
		return p.planUnderNoise()
	}
	b := p.basins.next(len(p.pending), isEnding)
	switch {
	case b == nil && p.random.Float64() < fillShare:
		return nil
	case b == nil || isGlobal:
		return p.globalPlan(p.archive.best)
	}
	return p.planInBasin(b)
}

// planInBasin is a step of a local search.
func (p *Proposer) planInBasin(b *basin) *plan {
	r, reach, shortest := p.local.region(b.centre), b.reach, 0.0
	b.prices = pricesAt(r.sites, b.markup)
	merit := b.prices.merit(b.centre)
	restores := b.prices != nil && !b.centre.Feasible() && b.restored != b.centre && (b.isLast || b.stalls > 0 || p.random.IntN(3) > 0)
	if !restores && p.space.ordered > 0 && b.takesLongStep(p.random) {
		root := math.Sqrt(float64(p.space.ordered))
		b.stride = min(b.stride, r.known/root)
		shortest = b.stride * root
		reach = max(reach, 1.5*shortest/r.radius)
	}
	if shortest == 0 && r.isBlurred() {
		r.model = p.fine.model(r.sites[:r.near+1])
	}
	plan := p.localPlan(r, reach)
	plan.basin, plan.avoided, plan.shortest = b, p.basins.above(b), shortest
	if restores {
		plan.restores, b.restored = true, b.centre
	}
	// A centre that misses only equalities still has a cost to improve on.
	if merit.Feasible() && plan.bars == nil && plan.costs[0] != nil {
		plan.bars = []float64{plan.costs[0].warp.of(merit.Cost)}
	}
	return plan
}
