package ordering

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

// With several objectives the search is Jaszkiewicz's genetic local search (2002). Each child has a random
// aim, which makes one cost of them, and its parents are points of the island's front that suit that aim.

const (
	// A front has at most so many points, and so many genes in all.
	mostPoints, mostFrontGenes = 1000, 1 << 18
	// sumPart is the weight of the sum of an aim's terms, beside their largest, as in walk.cl. The
	// largest reaches the hollows of a front, and the sum lets every move count.
	sumPart = 0.3
)

// aim weighs how far each cost is above an ideal. It is never changed in place, and is empty with one objective.
type aim struct{ weights, ideal []float64 }

func (a aim) costOf(i core.Individual) float64 {
	if a.weights == nil || !i.Finite() {
		return i.Cost
	}
	largest, sum := math.Inf(-1), 0.0
	for k, cost := range i.Costs {
		term := a.weights[k] * (cost - a.ideal[k])
		largest, sum = max(largest, term), sum+term
	}
	return largest + sumPart*sum
}

// front is feasible points of which none is as good as another in every cost.
type front struct {
	objectives int
	points     []core.Individual
	untaken    []core.Individual // that have joined since TakeCandidates last took them
}

// offer keeps a copy of a point that belongs on the front, and reports whether it does. In a full front it takes its nearest neighbour's place.
func (f *front) offer(i core.Individual) (joined bool) {
	if !i.Feasible() || slices.ContainsFunc(f.points, func(p core.Individual) bool { return core.NoWorse(p.Costs, i.Costs) }) {
		return false
	}
	isBeaten := func(p core.Individual) bool { return core.NoWorse(i.Costs, p.Costs) }
	f.points, f.untaken = slices.DeleteFunc(f.points, isBeaten), slices.DeleteFunc(f.untaken, isBeaten)
	if room := min(mostPoints, mostFrontGenes/len(i.Genes)); len(f.points) >= room {
		nearest := f.nearest(i.Costs)
		f.points, f.untaken = slices.Delete(f.points, nearest, nearest+1), f.untaken[max(0, len(f.untaken)-room):]
	}
	i.Genes = slices.Clone(i.Genes)
	f.points, f.untaken = append(f.points, i), append(f.untaken, i)
	return true
}

func (f *front) nearest(costs []float64) int {
	_, spans := f.frame()
	distances := make([]float64, len(f.points))
	for i, p := range f.points {
		for k, cost := range costs {
			distances[i] += math.Abs(p.Costs[k]-cost) / spans[k]
		}
	}
	return floats.MinIdx(distances)
}

// frame returns the least of each cost, and its span. Where the points do not differ yet, the cost's size stands in for that.
func (f *front) frame() (ideal, spans []float64) {
	ideal, spans = make([]float64, f.objectives), make([]float64, f.objectives)
	for k := range f.objectives {
		low, high := math.Inf(1), math.Inf(-1)
		for _, p := range f.points {
			low, high = min(low, p.Costs[k]), max(high, p.Costs[k])
		}
		switch {
		case low < high:
			ideal[k], spans[k] = low, high-low
		case low == high && low != 0:
			ideal[k], spans[k] = low, math.Abs(low)
		default:
			spans[k] = 1
		}
	}
	return ideal, spans
}

// randomAim is any mixture of the objectives, or one time in eight an end of the front.
func (f *front) randomAim(random *rand.Rand) aim {
	ideal, spans := f.frame()
	weights := make([]float64, f.objectives)
	for k := range weights {
		weights[k], ideal[k] = random.ExpFloat64(), ideal[k]-spans[k]/10
	}
	if random.IntN(8) == 0 {
		weights[random.IntN(len(weights))] = 1e4
	}
	floats.Scale(1/floats.Sum(weights), weights)
	floats.Div(weights, spans)
	return aim{weights, ideal}
}

// bestFor returns the point that best meets an aim, of so many random ones.
func (f *front) bestFor(a aim, among int, random *rand.Rand) core.Individual {
	best := f.points[random.IntN(len(f.points))]
	for range among - 1 {
		if p := f.points[random.IntN(len(f.points))]; a.costOf(p) < a.costOf(best) {
			best = p
		}
	}
	return best
}

// take returns copies of up to n points that have not been taken, the latest first.
func (f *front) take(n int) (taken []core.Individual) {
	for len(taken) < n && len(f.untaken) > 0 {
		last := f.untaken[len(f.untaken)-1]
		last.Genes = slices.Clone(last.Genes)
		taken, f.untaken = append(taken, last), f.untaken[:len(f.untaken)-1]
	}
	return taken
}

// renew gives a member whose child has settled a new aim, and a migrant or a child of the front to pursue it.
func (e *Engine) renew(d *deme, m *member, random *rand.Rand) {
	e.breeder.learn(m.child.operator, m.child.hasJoined)
	a, warmth := e.front.randomAim(random), e.firstWarmth>>(2*random.IntN(4))
	switch {
	case len(e.guests) > 0 && random.IntN(4) == 0:
		m.child.begin(slices.Clone(e.guests[0]), 0, d.weight, noOperator)
		e.guests = e.guests[1:]
	case len(e.front.points) == 0:
		m.child.begin(e.bounds.Random(random), warmth, d.weight, noOperator)
	default:
		parent, mate := e.front.bestFor(a, 64, random), e.front.bestFor(a, 4, random)
		genes, operator := e.breeder.breed(parent, []core.Individual{mate}, random)
		m.child.begin(genes, warmth, d.weight, operator)
	}
	m.child.aim = a
}
