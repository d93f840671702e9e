package surrogate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/trials"
)

// mostSites bounds the archive, and with it the work of a proposal.
const mostSites = 2048

// site is a point that has been tried, with the mean of its answers.
type site struct {
	values, point []float64
	problem.Outcome
	answers float64 // 0 if every call there failed, or gave a number that is not finite
	visits  int     // how many searches have set out from it
}

func (s *site) add(o problem.Outcome) {
	if !o.Finite() || len(o.Costs) == 0 {
		return
	}
	s.answers++
	if s.answers == 1 {
		s.Outcome = o
		return
	}
	mean := func(old, latest float64) float64 { return old + (latest/s.answers - old/s.answers) }
	means := func(old, latest []float64) []float64 {
		old = slices.Clone(old)
		for k := range min(len(old), len(latest)) {
			old[k] = mean(old[k], latest[k])
		}
		return old
	}
	s.Fitness = core.Fitness{Cost: mean(s.Cost, o.Cost), Violation: mean(s.Violation, o.Violation)}
	s.Costs, s.Gaps = means(s.Costs, o.Costs), means(s.Gaps, o.Gaps)
}

func byFitness(a, b *site) int { return core.Compare(a.Fitness, b.Fitness) }

// archive holds the sites that models are fitted to.
type archive struct {
	*space
	sites   []*site
	byPoint map[string]*site
	best    *site // nil until there is an answer
	trials  int64 // that it has taken in
}

func (a *archive) add(t trials.Trial) *site {
	a.trials++
	key := trials.Key(t.Values)
	s := a.byPoint[key]
	if s == nil {
		s = &site{values: t.Values, point: a.point(t.Values), Outcome: trials.Unanswered()}
		a.sites, a.byPoint[key] = append(a.sites, s), s
	}
	if t.State == trials.Answered {
		s.add(t.Outcome)
	}
	if s.answers > 0 && (a.best == nil || s.Better(a.best.Fitness)) {
		a.best = s
	}
	return s
}

// thin forgets about half of the sites. It keeps some that are named, the best, the latest, and a sample of the rest.
func (a *archive) thin(named []*site, random *rand.Rand) {
	keeps := map[*site]bool{}
	for _, s := range slices.Concat(named, slices.SortedFunc(slices.Values(a.sites), byFitness)[:mostSites/8], a.sites[len(a.sites)-mostSites/8:]) {
		keeps[s] = true
	}
	a.sites = slices.DeleteFunc(a.sites, func(s *site) bool {
		forgets := !keeps[s] && random.Float64() > min(0.15*(1+s.answers/4), 0.5)
		if forgets {
			delete(a.byPoint, trials.Key(s.values))
		}
		return forgets
	})
}

// neighbour is a site with its distance from another.
type neighbour struct {
	*site
	distance float64
}

// around lists all sites by their distance from a centre, which is the first, in a kernel's metric.
func (a *archive) around(centre *site, k *kernel) []neighbour {
	all, z := append(make([]neighbour, 0, len(a.sites)+1), neighbour{centre, 0}), make([]float64, a.ordered)
	for _, s := range a.sites {
		if s != centre {
			all = append(all, neighbour{s, math.Sqrt(k.place(z, s.point, centre.point, 1) + a.labelsApart(s.point, centre.point))})
		}
	}
	slices.SortFunc(all[1:], func(a, b neighbour) int { return cmp.Compare(a.distance, b.distance) })
	return all
}

// spread picks up to count of some sites, after those that are given: each time the one that is farthest from
// all so far (Gonzalez, 1985). It ends early if none is farther than least, which is a squared distance.
func spread(given, sites []*site, count int, least float64, distance func(a, b *site) float64) []*site {
	picked, nearest := slices.Clone(given), slices.Repeat([]float64{math.Inf(1)}, len(sites))
	for next := 0; len(picked) < count && len(sites) > 0; next++ {
		farthest := 0
		for i, s := range sites {
			nearest[i] = min(nearest[i], distance(s, picked[next]))
			if nearest[i] > nearest[farthest] {
				farthest = i
			}
		}
		if next < len(picked)-1 {
			continue
		}
		if nearest[farthest] <= least {
			break
		}
		picked = append(picked, sites[farthest])
	}
	return picked
}
