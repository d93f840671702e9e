package surrogate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/trials"
)

// leader returns the site that is best as far as is known. Under noise that is by a model, since the best draw is mostly luck.
func (p *Proposer) leader() *site {
	if !p.Noisy {
		return p.archive.best
	}
	if p.believed == nil || p.archive.trials >= p.surveyed+p.surveyed/8 {
		p.surveyed = p.archive.trials
		p.believed = p.believe()
	}
	return p.believed
}

// believe compares the present leader with the sites all over the space.
func (p *Proposer) believe() *site {
	centre := p.archive.best
	if p.believed != nil {
		centre = p.believed
	}
	m := p.global.survey(centre)
	return p.surestOf(m, m.sites)
}

// surestOf returns the site whose cost a model is surest to be low, among those that it expects to meet the limits.
func (p *Proposer) surestOf(m *model, sites []*site) *site {
	best, least := sites[0], core.Worst()
	for _, s := range sites {
		if s.answers == 0 {
			continue
		}
		f := core.Fitness{Violation: m.excess(s.point) + p.gate.breach(s.values)}
		if cost := m.costs[0]; cost != nil {
			mean, deviation := cost.predict(s.point)
			f.Cost = mean + deviation
		}
		if f.Better(least) {
			best, least = s, f
		}
	}
	return best
}

// regionOfLeader fits a model round the leader, and lets that name the next.
func (p *Proposer) regionOfLeader() *region {
	r := p.local.region(p.leader())
	r.centre = p.surestOf(r.model, r.sites[:min(len(r.sites), mostFitted/2)])
	p.believed = r.centre
	return r
}

func (p *Proposer) planUnderNoise() *plan {
	return p.localPlan(p.regionOfLeader(), 2.5*math.Pow(2, 2*p.random.Float64()-1))
}

// probe moves a point in a random direction until the model's cost has risen well above the noise. Calls at
// the bottom of a bowl say little of where the bottom is; those on its sides say much.
func (p *plan) probe(from []float64, random *rand.Rand) []float64 {
	cost := p.costs[0]
	if cost == nil {
		return from
	}
	direction := make([]float64, p.ordered)
	for i := range direction {
		direction[i] = (p.upper[i] - p.lower[i]) * random.NormFloat64()
	}
	watched := []*process{cost}
	if len(p.gaps) > 0 && random.IntN(2) == 0 { // A gap may need a longer move than the cost to show its slope.
		watched = append(watched, p.limits[random.IntN(len(p.gaps))])
	}
	point := slices.Clone(from)
	isTooNear := func(w *process) bool { return math.Abs(w.mean(point)-w.mean(from)) < 3*w.noise() }
	for step := 0.01; step < 1 && slices.ContainsFunc(watched, isTooNear); step *= 1.3 {
		for i, d := range direction {
			point[i] = min(max(from[i]+step*d, 0), 1)
		}
	}
	return point
}

// repeatsFor is how many more times a point of a plan is to be called. Repeats are due when noise hides the differences
// between the sites. They let a model of few sites hold what many calls have shown (Binois and others, 2019).
func (p *Proposer) repeatsFor(plan *plan) int {
	wanted := 0.0
	for _, cost := range plan.costs {
		if cost == nil || plan.region == nil {
			continue
		}
		var means []float64
		for _, s := range cost.sites[:(len(cost.sites)+1)/2] {
			means = append(means, cost.mean(s.point))
		}
		if ratio := cost.noise() * cost.noise() / stat.Variance(means, nil); ratio > 0 {
			wanted = max(wanted, 48*ratio)
		}
	}
	return int(min(wanted, float64(max(0, 2*p.archive.trials/mostFitted-2))))
}

// surest returns the values near a site whose costs are surest to be low, with a margin on the limits.
func (p *Proposer) surest(centre *site) []float64 {
	var r *region
	if len(p.front.sites) > 0 {
		r = p.local.region(centre)
	} else {
		r = p.regionOfLeader()
	}
	a := acquisition{space: p.space, model: r.model, box: r.box(p.space, 1), bars: r.means(r.centre.point), daring: 0.1, caution: 1}
	if len(r.limits) > 0 { // Their margins may be wider than the trust region.
		a.box, a.daring, a.margin = r.box(p.space, 16), 1, p.margin()
	}
	a.holdsLabels = true // The model may know nothing of the other choices, and would take that for promise.
	for k, cost := range r.costs {
		if cost == nil {
			continue
		}
		// With a bar above the centre's own cost, some point is sure to improve on it.
		_, deviation := cost.predict(r.centre.point)
		a.bars[k] += 3*deviation + cost.noise()
		if len(r.limits) > 0 && len(r.costs) == 1 {
			a.bars[k] += cost.warp.of(slices.Max(cost.outputs)) - cost.warp.of(slices.Min(cost.outputs))
		}
	}
	least := a.worth(r.centre.point, nil, math.Inf(-1))
	for _, c := range a.search(p.effort(), p.random) {
		if values := p.gate.repair(p.space.values(c.point, r.centre.values)); c.worth > least && p.gate.breach(values) == 0 {
			return values
		}
	}
	return r.centre.values
}

// amidNoise picks the sites for a local model under noise, which needs as many answers as it can get, but none from far away,
// where costs are steep. It takes at least so many. If there are too many, it favours those with the most repeats.
func amidNoise(all []neighbour, least int) []neighbour {
	count, reach := min(least, len(all)), 2*all[min(len(all)/2, 2*mostFitted)].distance
	for count < len(all) && all[count].distance <= reach {
		count++
	}
	if count > mostFitted {
		slices.SortStableFunc(all[mostFitted/8:count], func(a, b neighbour) int { return cmp.Compare(b.answers, a.answers) })
	}
	return all[:min(count, mostFitted)]
}

// margin is how many times its noise a recommended point keeps inside a limit: two standard errors of the mean of the
// repeats that will judge it. Each point of a front gets two.
func (p *Proposer) margin() float64 {
	repeats := min(max(float64(p.archive.trials)/trials.CallsPerEstimate, 2), trials.MostEstimates)
	if len(p.front.sites) > 0 {
		repeats = 2
	}
	return 2 / math.Sqrt(repeats)
}
