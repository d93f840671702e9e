package surrogate

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

func cube(count int) string { return fmt.Sprintf("{x: {min: -5, max: 5, count: %d}}", count) }

// shifted is x as seen from a point off the middle of the cube.
func shifted(x []float64) []float64 {
	z := slices.Clone(x)
	for i := range z {
		z[i] -= 3 * math.Sin(float64(2*i+1))
	}
	return z
}

// askew is shifted, and then turned in the plane of each pair of axes.
func askew(x []float64) []float64 {
	z := shifted(x)
	for i := range z {
		for j := range i {
			sin, cos := math.Sincos(float64(3*i + 7*j*j))
			z[i], z[j] = cos*z[i]-sin*z[j], sin*z[i]+cos*z[j]
		}
	}
	return z
}

// sumOf adds up a term for each number, which also gets its place among them, from 0 to 1.
func sumOf(z []float64, term func(z, place float64) float64) (sum float64) {
	for i := range z {
		sum += term(z[i], float64(i)/float64(max(1, len(z)-1)))
	}
	return sum
}

func square(x float64) float64 { return x * x }

func only(cost func(x []float64) float64) func([]float64) []float64 {
	return func(x []float64) []float64 { return []float64{cost(x)} }
}

func sphere(x []float64) float64 { return floats.Dot(shifted(x), shifted(x)) }

func ellipsoid(condition float64) func(x []float64) float64 {
	return func(x []float64) float64 {
		return sumOf(askew(x), func(z, place float64) float64 { return math.Pow(condition, place) * z * z })
	}
}

func valley(x []float64) (sum float64) {
	z := shifted(x)
	for i := range len(z) - 1 {
		sum += 100*square(z[i+1]-z[i]*z[i]-2*z[i]) + z[i]*z[i]
	}
	return sum
}

func lopsided(x []float64) float64 {
	return sumOf(askew(x), func(z, place float64) float64 { return (8 + 24*place) * (math.Expm1(z/3) - z/3) })
}

func ripples(x []float64) float64 {
	return sumOf(askew(x), func(z, _ float64) float64 { return z*z + 10 - 10*math.Cos(2*math.Pi*z) })
}

func funnel(x []float64) float64 {
	n := float64(len(x))
	waves := sumOf(shifted(x), func(z, _ float64) float64 { return math.Cos(12 * math.Pi * z) })
	return 20 + math.E - 20*math.Exp(-1.2*math.Sqrt(sphere(x)/n)) - math.Exp(waves/n)
}

// wells has four, of which the deepest is the narrowest.
func wells(x []float64) float64 {
	least := 1 - math.Exp(-sphere(x)/10)
	for k := 1.0; k <= 3; k++ {
		apart := sumOf(x, func(x, place float64) float64 { return square(x + 3*math.Cos(2*k+5*k*place)) })
		least = min(least, 1-(1-k/10)*math.Exp(-apart/20))
	}
	return least
}

// vertex has its best point where two curved limits meet, with a third limit that is idle.
func vertex(x []float64) []float64 {
	z := askew(x)
	rest := floats.Dot(z[2:], z[2:])
	return []float64{math.Exp(-z[0]/2) - 1 - z[1] + rest/4, math.Expm1(z[0] + z[1]*z[1]/8), 1e4 * (z[1] + z[0]*z[0]/4 + rest/10), z[2] - 6}
}

// mixed has a text choice, each of whose levels has its own best point.
func mixed(x []float64) float64 {
	kind := int(x[0])
	rate := math.Log10(x[2]) + []float64{3, 1, 2, 4, 2.5}[kind] + math.Log(x[1]/9)/2
	loss := rate*rate/3 + square(math.Log(x[1]/9))/4 + square(x[3]-0.35) + square(math.Log2(x[4]/64))/50
	floor := []float64{0.05, 0.1, 0, 0.03, 0.2}[kind]
	return floor + (1-floor)*(1-math.Exp(-loss))
}

// tradeOff has the front 1 - √x, where all but the first variable are at the bottom of a bowl.
func tradeOff(x []float64) []float64 {
	first, g := x[0]/10+0.5, 1+sphere(x[1:])/10
	return []float64{first, g * (1 - math.Sqrt(first/g))}
}

// failing fails beyond a plane that passes through the best point.
func failing(x []float64) float64 {
	z := askew(x)
	if z[0] > 0 {
		return math.NaN()
	}
	return floats.Dot(z, z) - 2*z[0]
}

func shares(x []float64) float64 {
	return sumOf(x, func(x, place float64) float64 { return square(x-max(0, place-0.25)/1.5) + max(0, 0.1-place)*x })
}

// simulators has one or more of each kind. The least cost of each is 0.
var simulators = []simulator{
	{name: "line", variables: cube(1), budget: 30, call: only(func(x []float64) float64 { return ripples(x)/10 + sphere(x) })},
	{name: "ellipsoid4", variables: cube(4), budget: 50, call: only(ellipsoid(1e6))},
	{name: "ellipsoid10", variables: cube(10), budget: 200, call: only(ellipsoid(1e6))},
	{name: "ellipsoid30", variables: cube(30), budget: 200, call: only(ellipsoid(100))},
	{name: "valley2", variables: cube(2), budget: 80, call: only(valley)},
	{name: "valley6", variables: cube(6), budget: 250, call: only(valley)},
	{name: "lopsided8", variables: cube(8), budget: 100, call: only(lopsided)},
	{name: "ripples4", variables: cube(4), budget: 200, call: only(ripples)},
	{name: "funnel8", variables: cube(8), budget: 200, call: only(funnel)},
	{name: "wells4", variables: cube(4), budget: 200, call: only(wells)},
	{name: "ridge5", variables: cube(5), budget: 150, call: only(func(x []float64) float64 {
		z := askew(x)
		return z[0]*z[0] + 100*floats.Norm(z[1:], 2)
	})},
	{name: "steps5", variables: cube(5), budget: 150, call: only(func(x []float64) float64 {
		return sumOf(askew(x), func(z, place float64) float64 { return (1 + 9*place) * square(math.Round(z)) })
	})},
	{name: "decades4", variables: cube(4), budget: 80, call: only(func(x []float64) float64 { return math.Expm1(ellipsoid(10)(x) / 5) })},
	{name: "vertex5", variables: cube(5), budget: 80, call: vertex},
	{name: "equality3", variables: cube(3), budget: 80, call: func(x []float64) []float64 {
		z := askew(x)
		miss := z[0] + math.Sin(z[1])*z[1]/4
		return []float64{floats.Dot(z, z) + z[0] + 1e-4, miss - 1e-4, -miss - 1e-4}
	}},
	{name: "spring", variables: "{wire: [0.5, 6], coil: [8, 60], turns: [3, 30]}", budget: 80, call: func(x []float64) []float64 {
		travel, stress := 8*200*(x[1]*square(x[1]))*x[2]/(79000*math.Pow(x[0], 4)), 8*200*x[1]/(math.Pi*(x[0]*square(x[0])))
		return []float64{x[0]*x[0]*x[1]*x[2]/1000 - 94.8/(9*math.Pi*math.Pi), stress/600 - 1, travel - 30 - 1e-6, 30 - travel - 1e-6}
	}},
	{name: "failing4", variables: cube(4), budget: 120, call: only(failing)},
	{name: "penalty4", variables: cube(4), budget: 80, call: only(func(x []float64) float64 {
		if sphere(x) > 30 {
			return 1e30
		}
		return lopsided(x)
	})},
	{name: "shares5", variables: "{x: {min: 0, max: 1, count: 5}}\nsubject_to: [sum(x) == 1]", budget: 40, call: only(shares)},
	{name: "mixed5", budget: 120, call: only(mixed), variables: `{kind: {choices: [a, b, c, d, e]}, depth: {type: integer, min: 1, max: 20},
  rate: {min: 1e-6, max: 1, scale: log}, drop: {min: 0, max: 0.9, step: 0.05}, batch: {choices: [16, 32, 64, 128, 256]}, fixed: [2, 2]}`},
	{name: "integers8", variables: "{x: {type: integer, min: -20, max: 20, count: 8}}", budget: 120, call: only(func(x []float64) (sum float64) {
		for i := range x {
			sum += math.Pow(math.Abs(floats.Sum(x[:i+1])-float64(3*i)), 1.5)
		}
		return sum
	})},
	{name: "noisy5", variables: cube(5), budget: 220, call: only(lopsided), noise: 1},
	{name: "noisyvalley2", variables: cube(2), budget: 150, call: only(valley), noise: 1},
	{name: "noisywells3", variables: cube(3), budget: 150, call: only(wells), noise: 0.05},
	{name: "noisyvertex3", variables: cube(3), budget: 100, call: vertex, noise: 0.3},
	{name: "front5", variables: cube(5), budget: 100, call: tradeOff, objectives: 2},
	{name: "noisyfront3", variables: cube(3), budget: 150, call: tradeOff, objectives: 2, noise: 0.03},
}
