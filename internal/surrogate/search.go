package surrogate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// parents is the size of the population that searches a model.
	parents = 8
	// mostMoved is the most coordinates that one descent moves.
	mostMoved = 200
	// fineLevels is how many levels of a discrete variable a box must span for a descent to treat it as real.
	fineLevels = 4
)

// candidate is a point with its worth.
type candidate struct {
	point []float64
	worth float64
}

func byWorth(a, b candidate) int { return cmp.Compare(b.worth, a.worth) }

// search returns points of the box that are worth most, the best first. Evolution finds
// a few, and descents finish them. It spends a share, up to 1, of its usual effort.
func (a *acquisition) search(effort float64, random *rand.Rand) []candidate {
	children := int(effort * float64(60+min(30*(len(a.genes)-a.reals), 240)))
	found := a.evolve(max(children, parents), random)
	if a.ordered == 0 {
		return found
	}
	starts := [][]float64{found[0].point}
	if effort == 1 {
		starts = append(starts, a.mutate(a.centre.point, 0.02, random))
	}
	for _, start := range starts {
		found = append(found, a.finish(start, int(max(effort, 0.4)*float64(min(40+4*a.ordered, 100))), random))
	}
	slices.SortStableFunc(found, byWorth)
	return found
}

// evolve is a steady-state evolution strategy. The first half of its children come from the centre, at all distances.
func (a *acquisition) evolve(children int, random *rand.Rand) (population []candidate) {
	for child := range children {
		parent, radius := a.centre.point, math.Pow(0.05, random.Float64()*random.Float64())
		if child > children/2 {
			parent, radius = population[random.IntN(1+random.IntN(len(population)))].point, radius/4
		}
		point, floor := a.mutate(parent, radius, random), math.Inf(-1)
		if slices.ContainsFunc(population, func(c candidate) bool { return slices.Equal(c.point, point) }) {
			continue
		}
		if len(population) == parents {
			floor = population[parents-1].worth
		}
		population = append(population, candidate{point, a.worth(point, nil, floor)})
		slices.SortStableFunc(population, byWorth)
		population = population[:min(len(population), parents)]
	}
	return population
}

// mutate moves a point by about some part of the box. It changes a discrete coordinate less often than a real one.
func (a *acquisition) mutate(parent []float64, part float64, random *rand.Rand) []float64 {
	point := slices.Clone(parent)
	discreteRate := max(part, 1.5/float64(len(a.genes)+1)) * min(1, 20*part)
	for i := range a.genes {
		c := a.coding(i)
		switch {
		case c.Levels > 0 && random.Float64() > discreteRate:
		case i < a.ordered:
			step := part * (a.upper[i] - a.lower[i]) * random.NormFloat64() / 2
			step = math.Copysign(max(math.Abs(step), a.stride(i, point[i])), step)
			point[i] = min(max(point[i]+step, a.lower[i]), a.upper[i])
		case !a.holdsLabels:
			point[i] = float64(random.IntN(int(c.Levels)))
		}
	}
	a.round(point)
	return point
}

// finish takes a point to the top of its hill, with so many evaluations for each descent.
func (a *acquisition) finish(start []float64, evaluations int, random *rand.Rand) candidate {
	var reals, fine []int
	for _, i := range random.Perm(a.ordered)[:min(a.ordered, mostMoved)] {
		switch stride, width := a.stride(i, start[i]), a.upper[i]-a.lower[i]; {
		case stride == 0 && width > 0:
			reals = append(reals, i)
		case width > fineLevels*stride && !a.IsConstrained():
			fine = append(fine, i)
		}
	}
	if fine != nil {
		start = a.climb(start, slices.Concat(reals, fine), evaluations).point
		a.round(start)
	}
	return a.climb(start, reals, evaluations)
}

// climb moves some coordinates uphill. Each is the sine of an angle, so that the box sets the descent no bounds.
func (a *acquisition) climb(start []float64, moved []int, evaluations int) candidate {
	point, slopes, angles := slices.Clone(start), make([]float64, a.ordered), make([]float64, len(moved))
	for k, i := range moved {
		// At a side of the box the slope would be 0, whichever way the hill rose.
		angles[k] = math.Asin(min(max(2*(start[i]-a.lower[i])/(a.upper[i]-a.lower[i])-1, -0.995), 0.995))
	}
	move := func(angles []float64, snap float64) {
		for k, i := range moved {
			sine := math.Sin(angles[k])
			if math.Abs(sine) > 1-snap {
				sine = math.Copysign(1, sine)
			}
			point[i] = (a.lower[i]*(1-sine) + a.upper[i]*(1+sine)) / 2
		}
	}
	least := descend(angles, evaluations, func(angles, byAngles []float64) float64 {
		move(angles, 0)
		worth := a.worth(point, slopes, math.Inf(-1))
		for k, i := range moved {
			byAngles[k] = -slopes[i] * math.Cos(angles[k]) * (a.upper[i] - a.lower[i]) / 2
		}
		return -worth
	})
	move(angles, 1e-3)
	if worth := a.worth(point, nil, math.Inf(-1)); worth >= -least-1e-3 {
		return candidate{point, worth}
	}
	move(angles, 0)
	return candidate{point, -least}
}
