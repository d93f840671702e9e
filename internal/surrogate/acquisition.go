package surrogate

import (
	"math"
	"slices"
)

// acquisition says how much a call at a point is worth. It is the logarithm (Ament and others, 2023) of the expected
// improvement (Jones, Schonlau and Welch, 1998) times the chance of meeting every limit (Gardner and others, 2014).
// With several costs, the improvements are multiplied (Gaudrie and others, 2020).
type acquisition struct {
	*space
	*model
	box

	bars     []float64 // to improve on, for each cost, in the units of its warp; nil if only the limits count
	daring   float64   // multiplies the deviations of the costs
	caution  float64   // adds so many deviations to every mean
	margin   float64   // adds so many times its noise to every limit
	shortest float64   // the least step from the centre, in plain distance
	avoided  []*site   // no point may be nearer to one of these than to the centre
}

// worth also puts the derivatives by the ordered coordinates into slopes, unless that is nil.
// It may return any lower number once it is sure to be below some floor.
func (a *acquisition) worth(point, slopes []float64, floor float64) (worth float64) {
	clear(slopes)
	if slices.ContainsFunc(a.avoided, func(s *site) bool { return a.distance(point, s.point) < a.distance(point, a.centre.point) }) {
		return math.Inf(-1)
	}
	if square := a.distance(point, a.centre.point); square < a.shortest*a.shortest {
		const stiffness = 100
		lack := math.Log(a.shortest * a.shortest / square)
		worth -= stiffness * lack * lack
		for i := range slopes {
			slopes[i] += 4 * stiffness * lack * (point[i] - a.centre.point[i]) / square
		}
	}
	for k, bar := range a.bars {
		p := a.costs[k]
		if p == nil {
			continue
		}
		mean, deviation := p.predict(point)
		z := (bar - mean - a.caution*deviation) / (a.daring * deviation)
		improvement, slope := logImprovement(z)
		worth += improvement + math.Log(a.daring*deviation)
		if slopes != nil {
			p.addSlopes(slopes, -slope/(a.daring*deviation), (1-slope*(z+a.caution/a.daring))/deviation)
		}
	}
	for _, p := range a.limits {
		if worth < floor {
			return worth
		}
		mean, deviation := p.predict(point)
		// With caution, a margin takes the place of the chance, which falls steeply there.
		z, steepness := (p.warp.of(0)-mean-a.margin*p.noise())/deviation, 1+9*a.caution
		chance, slope := logChance(steepness * (z - a.caution))
		slope *= steepness
		worth += chance
		if slopes != nil {
			p.addSlopes(slopes, -slope/deviation, -slope*z/deviation)
		}
	}
	if a.IsConstrained() {
		worth -= a.penalty(point, slopes)
	}
	if math.IsNaN(worth) {
		return math.Inf(-1)
	}
	return worth
}

// penalty keeps a point so near to the constraints on the variables that a repair hardly moves it. It takes its derivatives from slopes.
func (a *acquisition) penalty(point, slopes []float64) (sum float64) {
	values := a.values(point, a.centre.values)
	for link := range a.Links {
		unit := 1e-3 * link.Typical * max(a.size(), 1e-6)
		if a.reals == 0 {
			unit = 1e-9 * link.Typical // No repair is slight.
		}
		if slopes == nil {
			for _, gap := range link.Gap.All(values) {
				if link.Equal || !(gap <= 0) {
					sum += gap * gap / (2 * unit * unit)
				}
			}
			continue
		}
		for gap, gradient := range link.Gap.Differentiate(values) {
			if link.Equal || !(gap <= 0) {
				sum += gap * gap / (2 * unit * unit)
				for i, j := range a.genes[:a.ordered] {
					slopes[i] -= gap / (unit * unit) * gradient.Slopes[j] * a.coding(i).Reach(values[j])
				}
			}
		}
	}
	return sum
}

// farTail is where the normal distribution is taken from its asymptote, before it underflows.
const farTail = -30

func logDensity(z float64) float64 { return -z*z/2 - math.Log(2*math.Pi)/2 }

// logChance is the logarithm of the chance that a standard normal number is below z, with its derivative.
func logChance(z float64) (value, slope float64) {
	if z < farTail {
		return logDensity(z) - math.Log(-z), -z - 1/z
	}
	chance := math.Erfc(-z/math.Sqrt2) / 2
	return math.Log(chance), math.Exp(logDensity(z)) / chance
}

// logImprovement is the logarithm of the mean amount by which a standard normal number is below z, with its derivative.
func logImprovement(z float64) (value, slope float64) {
	if z < farTail {
		return logDensity(z) - 2*math.Log(-z), -z - 2/z
	}
	chance := math.Erfc(-z/math.Sqrt2) / 2
	improvement := math.Exp(logDensity(z)) + z*chance
	return math.Log(improvement), chance / improvement
}
