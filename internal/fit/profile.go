package fit

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/problem"
)

const (
	// mostStations is the most points of a profile on one side of the answer.
	mostStations = 80
	// mostGrowth is how many times as far out as the last one a station may be.
	mostGrowth = 3
	// endTolerance is the last step towards the end of an interval, as a part of its distance. The error is far less.
	endTolerance = 3e-4
)

// profile is the least objective for each number that one value may have, on one side of the answer (Bates
// and Watts, 1988, chapter 6). It looks for where that has risen by so much, by secants of the root of the rise.
//
// Distances are in genes, so those of a variable with a log scale are logarithms.
type profile struct {
	fit    *Fit
	answer *minimum.Solution
	gene   int
	side   float64 // -1 or 1
	rise   float64
	bound  float64 // the distance to the value's bound on this side

	valley *valley // nil where each station takes Levenberg and Marquardt's method

	inside   station   // the furthest that is within the interval
	heading  []float64 // how the genes change with the distance there
	outside  *station  // the nearest that is beyond, if one is known
	reach    float64   // how far outside was from the inside station when it was tried
	last     station   // the newest that was feasible
	next     float64   // the distance to try
	first    float64   // the first that was tried
	stations int
	widths   []float64 // of the bracket, after each station

	state           profileState
	end             *float64     // the value, once it is closed
	stoppedOnBounds []int        // the other values that have reached a bound there
	better          *local.Point // a point better than the answer, if one has turned up
}

type profileState int

const (
	following profileState = iota
	abandoned
	open   // a bound, a constraint or the edge of the model's domain comes first
	closed // it has an end
)

// station is a point of a profile.
type station struct {
	distance float64
	root     float64 // of its rise; infinite if no point there is feasible
	values   []float64
}

func geneOf(c problem.Coding, value float64) float64 {
	if c.Log {
		return math.Log(value)
	}
	return value
}

// shifted moves a real value's gene, as far as its bounds allow.
func shifted(c problem.Coding, value, by float64) float64 {
	if c.Log {
		return min(max(value*math.Exp(by), c.Min), c.Max)
	}
	return min(max(value+by, c.Min), c.Max)
}

// perGene is the slope of a value by its gene.
func perGene(c problem.Coding, value float64) float64 {
	if c.Log {
		return value
	}
	return 1
}

// newProfile sets out as if the model were linear.
func (f *Fit) newProfile(s *minimum.Solution, u uncertainty, j int, side, rise float64) *profile {
	c, x := f.Codings[j], s.Values[j]
	p := &profile{fit: f, answer: s, gene: j, side: side, rise: rise, inside: station{values: s.Values}, heading: make([]float64, len(s.Values))}
	p.last, p.bound = p.inside, math.Abs(geneOf(c, p.boundValue())-geneOf(c, x))
	if p.bound == 0 {
		p.state = open
	}
	reach := u.reaches[j]
	if unitError := u.unitErrors[j]; unitError > 0 {
		reach = unitError
		for k, row := range u.factor {
			if len(row) > 0 {
				p.heading[k] = side * product(u.factor, u.groups, j, k) / unitError / unitError * perGene(c, x) / perGene(f.Codings[k], s.Values[k])
			}
		}
		if u.groups == nil && f.suitsValleys() {
			p.valley = &valley{profile: p, factor: u.factor}
		}
	}
	p.first = math.Sqrt(rise) * reach / perGene(c, x)
	p.next = min(p.first, p.bound)
	return p
}

func (p *profile) boundValue() float64 {
	if p.side < 0 {
		return p.fit.Codings[p.gene].Min
	}
	return p.fit.Codings[p.gene].Max
}

func (p *profile) valueAt(distance float64) float64 {
	if distance >= p.bound {
		return p.boundValue()
	}
	return shifted(p.fit.Codings[p.gene], p.answer.Values[p.gene], p.side*distance)
}

// usualWork is about what a station takes.
func (p *profile) usualWork() float64 {
	if p.valley != nil {
		return 3 * p.fit.valleyWork()
	}
	return 3 * p.fit.StepWork()
}

// advance adds a station, and returns the work that it took.
func (p *profile) advance(allowance float64) (work float64) {
	budget := &local.Budget{Work: allowance, Evaluations: math.MaxInt64, Negligible: 1e-4 * p.rise}
	at, settled := p.descend(p.guess(), budget)
	p.stations++
	switch rise := at.Cost - p.answer.Cost; {
	case at.Feasible() && rise < -0.01*p.rise:
		p.better = &at
	case !settled || p.stations > mostStations:
		p.state = abandoned
	case at.Feasible():
		p.record(station{p.next, rootOf(rise, p.rise), at.Values})
	default:
		p.record(station{p.next, math.Inf(1), at.Values})
	}
	return allowance - budget.Work
}

// guess is where the other values will be at the next station.
func (p *profile) guess() []float64 {
	heading := p.heading
	if p.outside != nil && p.outside.root < 2 && p.next < p.outside.distance {
		heading = p.headingTo(*p.outside)
	}
	values := slices.Clone(p.inside.values)
	for k, slope := range heading {
		if slope != 0 && core.IsFinite(slope) {
			values[k] = shifted(p.fit.Codings[k], values[k], slope*(p.next-p.inside.distance))
		}
	}
	values[p.gene] = p.valueAt(p.next)
	return values
}

// headingTo leads from the inside station to another.
func (p *profile) headingTo(other station) []float64 {
	heading := make([]float64, len(other.values))
	for k, c := range p.fit.Codings {
		heading[k] = (geneOf(c, other.values[k]) - geneOf(c, p.inside.values[k])) / (other.distance - p.inside.distance)
	}
	return heading
}

// descend finds the best point with the profile's value held, and reports whether the budget was enough.
func (p *profile) descend(guess []float64, budget *local.Budget) (best local.Point, settled bool) {
	if p.valley != nil {
		best, settled = p.valley.descend(guess, budget)
		if settled {
			return best, true
		}
	}
	held := p.fit.Holding(p.gene, guess[p.gene])
	if budget.Work < 2*held.StepWork() {
		return local.Point{Fitness: core.Worst()}, false
	}
	best = held.At(guess)
	budget.Work -= held.Work()
	if !(best.Cost-p.answer.Cost < 4*p.rise) { // The guess has left the valley.
		unmoved := held.At(local.With(p.inside.values, p.gene, guess[p.gene]))
		best = slices.MinFunc([]local.Point{best, unmoved}, local.ByFitness)
		budget.Work -= held.Work()
	}
	if best.Finite() {
		best = held.Minimize(best, budget)
	}
	return best, budget.Work > 0
}

// record takes in a station, and either ends the profile or picks the next distance.
func (p *profile) record(here station) {
	secant := math.NaN()
	if core.IsFinite(here.root) {
		secant = here.distance + (1-here.root)*(here.distance-p.last.distance)/(here.root-p.last.root)
		p.last = here
	}
	if here.root >= 1 {
		p.outside, p.reach = &here, here.distance-p.inside.distance
	} else {
		p.heading, p.inside = p.headingTo(here), here
		if p.outside != nil && p.outside.distance <= here.distance {
			p.outside, p.widths = nil, nil
		}
	}
	tolerance := endTolerance
	if p.stations == 1 {
		tolerance *= 10 // The model has proved all but linear, so the secant is all but exact.
	}
	switch {
	case here.root < 1 && here.distance >= p.bound:
		p.state = open
	case math.Abs(here.root-1) < 0.02 && math.Abs(secant-here.distance) < tolerance*here.distance:
		p.endAt(secant)
	case p.outside == nil && secant > here.distance:
		p.next = min(secant, mostGrowth*here.distance, p.bound)
	case p.outside == nil:
		p.next = min(mostGrowth*here.distance, p.bound)
	default:
		p.narrow(secant)
	}
}

// narrow picks a distance between the inside and the outside station: the secant's, while that makes headway.
func (p *profile) narrow(secant float64) {
	low, high := p.inside.distance, p.outside.distance
	p.widths = append(p.widths, high-low)
	stalled := len(p.widths) > 3 && high-low > p.widths[len(p.widths)-4]/2
	switch isEdge := math.IsInf(p.outside.root, 1); {
	case p.outside.root > 1.02 && high-low < p.reach/16:
		p.next = high // Its descent began far away, and may have missed the valley.
	case isEdge && high-low < 1e-3*max(high, min(p.first, p.bound)):
		p.state = open
	case high-low < endTolerance/10*high || p.valueAt(low/2+high/2) == p.valueAt(low): // The profile jumps here.
		p.endAt(high)
	case low < secant && secant < high && !stalled:
		p.next = secant
	default:
		p.next = low/2 + high/2
	}
}

// endAt closes the profile, unless the bound comes first.
func (p *profile) endAt(distance float64) {
	if distance >= p.bound && p.outside == nil {
		p.state = open
		return
	}
	p.state, p.end = closed, new(p.valueAt(distance))
	for _, k := range p.fit.Continuous() {
		if c, x := p.fit.Codings[k], p.last.values[k]; k != p.gene && (x == c.Min || x == c.Max) && x != p.answer.Values[k] {
			p.stoppedOnBounds = append(p.stoppedOnBounds, k)
		}
	}
}
