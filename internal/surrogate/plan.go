package surrogate

import (
	"cmp"
	"math"
	"slices"
)

// probeShare is the part of the local steps under noise that are probes.
const probeShare = 0.8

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

// bestOf searches a plan for a point that passes the gate. It returns nil if there is none.
func (p *Proposer) bestOf(plan *plan) []float64 {
	if plan.restores {
		plan.restores = false
		return p.gate.admit(p.space.values(plan.restored(plan.basin.prices), plan.centre.values))
	}
	if !p.trusts(plan) {
		return nil
	}
	if plan.corner != nil {
		plan.aim(p.random)
	}
	plan.daring = p.daring(plan)
	for _, c := range plan.search(p.effort(), p.random) {
		if p.Noisy && plan.region != nil && plan.corner == nil && p.random.Float64() < probeShare {
			c.point = plan.probe(c.point, p.random)
		}
		if values := p.gate.admit(p.space.values(c.point, plan.centre.values)); values != nil {
			return values
		}
	}
	return nil
}

// trusts reports whether the next point is to come from the model, and not from a random variation of the centre.
func (p *Proposer) trusts(plan *plan) bool {
	orderings := len(p.Problem.Bounds.Permutations)
	switch {
	case orderings > 0 && (len(p.space.genes) == 0 || p.random.IntN(2) == 0):
		return false // Only a variation changes an ordering.
	case plan.bars == nil:
		return p.random.IntN(len(p.pending)+1) < 2 // Until a point is feasible, the model has the same one for every worker.
	default:
		return len(plan.limits) > 0 || slices.ContainsFunc(plan.costs, func(c *process) bool { return c != nil })
	}
}

// daring is how much the next step makes of what the model does not know. Long and global steps
// make more of it than the model would, and every other short one less.
func (p *Proposer) daring(plan *plan) float64 {
	switch {
	case plan.shortest > 0 || plan.region == nil:
		return 3
	case len(p.pending) == 0 && p.random.IntN(2) == 0:
		return 0.3
	default:
		return 1
	}
}

// effort is the share of its usual work that the search of a model gets.
func (p *Proposer) effort() float64 {
	if p.archive.trials > manyTrials {
		return 0.25
	}
	return 1
}
