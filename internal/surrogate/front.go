package surrogate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

// mostOnFront bounds the front that is kept.
const mostOnFront = 600

// front is the feasible sites that no other dominates, under several objectives.
type front struct{ sites []*site }

// add takes in a site that is new, or has new costs. In a full front, it replaces the nearest site that is no end.
func (f *front) add(s *site) {
	f.sites = slices.DeleteFunc(f.sites, func(other *site) bool { return other == s })
	if !s.Feasible() || slices.ContainsFunc(f.sites, func(other *site) bool { return core.NoWorse(other.Costs, s.Costs) }) {
		return
	}
	f.sites = slices.DeleteFunc(f.sites, func(other *site) bool { return core.NoWorse(s.Costs, other.Costs) })
	if len(f.sites) >= mostOnFront {
		ends, distance := f.ends(), f.distance()
		nearest, least := 0, math.Inf(1)
		for i, other := range f.sites {
			if d := distance(s, other); d < least && !slices.Contains(ends, other) {
				nearest, least = i, d
			}
		}
		f.sites = slices.Delete(f.sites, nearest, nearest+1)
	}
	f.sites = append(f.sites, s)
}

// ends are the sites that are best in each cost.
func (f *front) ends() []*site {
	ends := slices.Repeat(f.sites[:1], len(f.sites[0].Costs))
	for _, s := range f.sites {
		for k, cost := range s.Costs {
			if cost < ends[k].Costs[k] {
				ends[k] = s
			}
		}
	}
	return ends
}

// spans says how far the most of each cost is above the least.
func (f *front) spans() []float64 {
	least, spans := slices.Clone(f.sites[0].Costs), slices.Clone(f.sites[0].Costs)
	for _, s := range f.sites {
		for k, cost := range s.Costs {
			least[k], spans[k] = min(least[k], cost), max(spans[k], cost)
		}
	}
	floats.Sub(spans, least)
	return spans
}

// distance returns a measure of the squared distance between the costs of sites, in parts of the front's spans.
func (f *front) distance() func(a, b *site) float64 {
	spans := f.spans()
	return func(a, b *site) (sum float64) {
		for k, span := range spans {
			if span > 0 {
				apart := (a.Costs[k] - b.Costs[k]) / span
				sum += apart * apart
			}
		}
		return sum
	}
}

// spread returns up to so many sites from all over the front, the ends first.
func (f *front) spread(most int) []*site {
	if len(f.sites) == 0 {
		return nil
	}
	ends := slices.Compact(f.ends())
	return spread(ends[:min(most, len(ends))], f.sites, most, 0, f.distance())
}

// corner is a gap in the front: a point whose costs are all below its upper ones is dominated by no
// site (Klamroth, Lacour and Vanderpooten, 2015). Those are infinite where no site bounds the gap.
type corner struct {
	site         *site // one that borders it
	lower, upper []float64
	spans        []float64 // of the front
	isShared     bool      // other points have been aimed at it
}

// cornerAt raises the costs of a site one after another, each as far as no site dominates them.
func (f *front) cornerAt(s *site, order []int) *corner {
	c := &corner{site: s, lower: slices.Clone(s.Costs), upper: slices.Clone(s.Costs)}
	for _, k := range order {
		var bound *site
		c.upper[k] = math.Inf(1)
		for _, other := range f.sites {
			isBelow := true
			for j, cost := range other.Costs {
				isBelow = isBelow && cost < c.upper[j]
			}
			if isBelow {
				bound, c.upper[k] = other, other.Costs[k]
			}
		}
		if bound != nil {
			for j, cost := range bound.Costs {
				c.lower[j] = min(c.lower[j], cost)
			}
		}
	}
	return c
}

// pick returns a corner beyond an end of the front, or else the largest of a few. One counts
// for less each time that it is tried, since a front may have gaps that nothing fills.
func (f *front) pick(random *rand.Rand) (best *corner) {
	spans := f.spans()
	ends := f.ends()
	if k := random.IntN(len(ends)); random.Float64() < 0.3/math.Sqrt(float64(1+ends[k].visits)) {
		best = &corner{site: ends[k], lower: ends[k].Costs, upper: slices.Repeat([]float64{math.Inf(1)}, len(ends))}
		best.upper[k] = ends[k].Costs[k]
	} else {
		most := math.Inf(-1)
		for range 16 {
			c := f.cornerAt(f.sites[random.IntN(len(f.sites))], random.Perm(len(spans)))
			size := -2 * math.Log(float64(1+c.site.visits))
			for k, span := range spans {
				side := c.upper[k] - c.lower[k]
				if side == 0 {
					side = span / float64(len(f.sites))
				}
				size += math.Log(min(side, span) + 1e-300)
			}
			if best == nil || size > most {
				best, most = c, size
			}
		}
	}
	best.spans, best.isShared = spans, best.site.visits > 0
	best.site.visits++
	return best
}

// planForFront seeks to fill a gap in the front, from a site beside it. Beyond a new end, it may look anywhere.
func (p *Proposer) planForFront(isGlobal bool) (plan *plan) {
	c := p.front.pick(p.random)
	if isGlobal || c.site.visits == 1 && math.IsInf(floats.Max(c.upper), 1) && p.random.IntN(2) == 0 {
		plan = p.globalPlan(c.site)
	} else {
		plan = p.localPlan(p.local.region(c.site), math.Pow(4, p.random.Float64()))
	}
	plan.corner = c
	return plan
}

// aim sets the bars to the corner. If other points have been aimed at that, it takes a random part of it.
func (p *plan) aim(random *rand.Rand) {
	c := p.corner
	p.bars = make([]float64, len(p.costs))
	lowered := -1
	if c.isShared || p.uses > 1 {
		lowered = random.IntN(len(p.costs))
	}
	for k, cost := range p.costs {
		if cost == nil {
			continue
		}
		upper := c.upper[k]
		if math.IsInf(upper, 1) {
			upper = c.lower[k] + 3*max(c.spans[k], floats.Max(cost.outputs)-c.lower[k])
		}
		if k == lowered {
			upper -= random.Float64() * (upper - c.lower[k])
		}
		p.bars[k] = cost.warp.of(upper) + cost.noise() // The front is made of lucky draws.
	}
}
