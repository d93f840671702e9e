package surrogate

import (
	"cmp"
	"math"
	"slices"
)

// manyTrials is how many trials there may be before a model serves several proposals, and is searched less.
const manyTrials = 1000

// plan is a model with a box to search it in.
type plan struct {
	acquisition
	region *region // nil if it is of the whole space
	basin  *basin
	corner *corner // with several objectives

	restores bool // it is one step back to the equalities

	trials int64 // when it was made
	uses   int
}

// choose returns the next proposal. Its values are nil if it has found none that passes the gate.
func (p *Proposer) choose() proposal {
	isFirst := !p.started && (p.archive.trials == 0 || p.Problem.Start != nil && p.archive.byHash[hash(p.Problem.Decode(p.Problem.Start))] == nil)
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
	isEnding := 1-0.12 < spent && spent <= 1
	// A local search has no use for many more points at once than it has variables.
	crowding := float64(len(p.pending)) / float64(len(p.pending)+8*len(p.space.genes)+16)
	isGlobal := p.random.Float64() < crowding || !isEnding && p.random.Float64() < 0.05
	switch {
	case len(p.front.sites) > 0:
		return p.planForFront(isGlobal)
	case p.Noisy && (isGlobal || spent < 0.6 && p.random.Float64() < 0.15):
		return p.globalPlan(p.leader())
	case p.Noisy:
		return p.planUnderNoise()
	}
	b := p.basins.next(len(p.pending), isEnding)
	switch {
	case b == nil && p.random.Float64() < 0.4:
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
	plan := p.localPlan(r, reach)
	plan.basin, plan.avoided, plan.shortest = b, p.basins.above(b), shortest
	if restores {
		plan.restores, b.restored = true, b.centre
	}
	if merit.Feasible() && plan.bars == nil && plan.costs[0] != nil {
		plan.bars = []float64{plan.costs[0].warp.of(merit.Cost)}
	}
	return plan
}

func (p *Proposer) globalPlan(centre *site) *plan {
	return p.planIn(p.global.survey(centre), p.space.whole(centre))
}

// localPlan searches a region. The more points are under way, the farther some of them go.
func (p *Proposer) localPlan(r *region, reach float64) *plan {
	reach *= math.Pow(1+float64(len(p.pending))/float64(1+len(p.space.genes)), p.random.Float64())
	plan := p.planIn(r.model, r.box(p.space, reach))
	plan.region = r
	return plan
}

// planIn seeks to improve on the centre of a box, and on what the points under way there are expected to give.
func (p *Proposer) planIn(m *model, b box) *plan {
	plan := &plan{acquisition: acquisition{space: p.space, model: m, box: b}, trials: p.archive.trials}
	isFeasible := b.centre.Feasible()
	if p.Noisy {
		isFeasible = m.excess(b.centre.point) == 0
	}
	if isFeasible || len(m.limits) == 0 {
		plan.bars = m.means(b.centre.point)
	}
	nearest := slices.SortedStableFunc(slices.Values(p.pending), func(x, y proposal) int {
		return cmp.Compare(p.space.distance(x.point, b.centre.point), p.space.distance(y.point, b.centre.point))
	})
	for _, q := range nearest[:min(len(nearest), mostExpected)] {
		plan.expectPending(q.point)
	}
	return plan
}

// expectPending takes into account a point that is under way.
func (p *plan) expectPending(point []float64) {
	p.expect(point)
	if len(p.bars) == 1 && p.contains(point) && p.excess(point) == 0 {
		p.bars[0] = min(p.bars[0], p.means(point)[0])
	}
}

// follow returns the best point of a plan that passes the gate, or else one near its centre, or nil.
func (p *Proposer) follow(plan *plan) []float64 {
	values := p.bestOf(plan)
	if values == nil {
		values = p.gate.near(plan.centre.values, max(plan.size()/2, 1e-9))
	}
	if values != nil {
		plan.expectPending(p.space.point(values))
	}
	return values
}

func (p *Proposer) bestOf(plan *plan) []float64 {
	if plan.restores {
		plan.restores = false
		return p.gate.admit(p.space.values(plan.restored(plan.basin.prices), plan.centre.values))
	}
	reorders := p.random.IntN(max(1, p.space.ordered+p.space.labels())) >= len(p.space.genes) || p.Problem.Bounds.Permutations != nil && p.random.IntN(3) == 0
	isBlind := len(plan.limits) == 0 && !slices.ContainsFunc(plan.costs, func(c *process) bool { return c != nil })
	// Until a point is feasible, the plan would give every worker the same one.
	if reorders || isBlind || plan.bars == nil && len(p.pending) > 0 && p.random.IntN(len(p.pending)+1) > 1 {
		return nil
	}
	if plan.corner != nil {
		plan.aim(p.random)
	}
	switch {
	case plan.shortest > 0 || plan.region == nil:
		plan.daring = 3
	case len(p.pending) == 0 && p.random.Float64() < 0.5:
		plan.daring = 0.3
	default:
		plan.daring = 1
	}
	effort := 1.0
	if p.archive.trials > manyTrials {
		effort = 0.25
	}
	for _, c := range plan.search(effort, p.random) {
		if p.Noisy && plan.region != nil && plan.corner == nil && p.random.Float64() < 0.8 {
			c.point = plan.probe(c.point, p.random)
		}
		if values := p.gate.admit(p.space.values(c.point, plan.centre.values)); values != nil {
			return values
		}
	}
	return nil
}
