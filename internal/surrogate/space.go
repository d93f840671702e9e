package surrogate

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/trials"
)

// labelDistance is how far apart two labels are, where a whole range is 1.
const labelDistance = 0.4

// space turns values into the points that models work on, and back. A point has a coordinate from 0 to 1 for each
// ordered variable. Labels follow, which are only ever equal or not: the level of each text choice, and a hash of
// each permutation. Fixed variables are left out.
type space struct {
	*problem.Problem
	genes   []int // of the ordered coordinates, and then of the text choices
	ordered int
	reals   int // how many of the ordered coordinates are continuous
}

func newSpace(p *problem.Problem) *space {
	s := &space{Problem: p, reals: len(p.Continuous())}
	var choices []int
	for j, c := range p.Codings {
		switch {
		case !c.Continuous() && c.Levels < 2 || c.IsItem:
		case c.Unordered:
			choices = append(choices, j)
		default:
			s.genes = append(s.genes, j)
		}
	}
	s.ordered, s.genes = len(s.genes), append(s.genes, choices...)
	return s
}

// labels is the number of labels in a point.
func (s *space) labels() int { return len(s.genes) - s.ordered + len(s.Bounds.Permutations) }

func (s *space) coding(i int) *problem.Coding { return &s.Codings[s.genes[i]] }

func (s *space) point(values []float64) []float64 {
	point := make([]float64, 0, s.ordered+s.labels())
	for i, j := range s.genes {
		point = append(point, s.coordinate(i, values[j]))
	}
	for _, p := range s.Bounds.Permutations {
		point = append(point, labelOf(p.Of(values)))
	}
	return point
}

// labelOf is a hash of a permutation, short enough for a float64 to hold.
func labelOf(items []float64) float64 {
	hash := fnv.New64a()
	hash.Write([]byte(trials.Key(items)))
	return float64(hash.Sum64() >> 11)
}

func (s *space) coordinate(i int, value float64) float64 {
	gene, _ := s.coding(i).Encode(value) // Every trial's values are allowed.
	if i >= s.ordered {
		return math.Floor(gene)
	}
	lower, upper := s.Bounds.Lower[s.genes[i]], s.Bounds.Upper[s.genes[i]]
	return min(max((gene/2-lower/2)/(upper/2-lower/2), 0), 1)
}

func (s *space) value(i int, coordinate float64) float64 {
	if i >= s.ordered {
		return s.coding(i).Level(coordinate)
	}
	lower, upper := s.Bounds.Lower[s.genes[i]], s.Bounds.Upper[s.genes[i]]
	return s.coding(i).Decode(min(max(lower*(1-coordinate)+upper*coordinate, lower), upper))
}

// values returns the allowed values nearest to a point. Its permutations and fixed variables are those of base.
func (s *space) values(point, base []float64) []float64 {
	values := slices.Clone(base)
	for i, j := range s.genes {
		values[j] = s.value(i, point[i])
	}
	return values
}

// round moves the discrete coordinates of a point to their nearest levels.
func (s *space) round(point []float64) {
	for i := range s.ordered {
		if s.coding(i).Levels > 0 {
			point[i] = s.coordinate(i, s.value(i, point[i]))
		}
	}
}

// stride is how far an ordered coordinate must move from x to reach the level on either side. It is 0 for a real.
func (s *space) stride(i int, x float64) float64 {
	c := s.coding(i)
	switch {
	case c.Levels == 0:
		return 0
	case c.Log:
		return math.Log1p(c.Stride/c.Divisor/s.value(i, x)) / (s.Bounds.Upper[s.genes[i]] - s.Bounds.Lower[s.genes[i]])
	default:
		return 1 / c.Levels
	}
}

// distance is the square of the plain distance between two points.
func (s *space) distance(a, b []float64) (sum float64) {
	for i, x := range a[:s.ordered] {
		sum += (x - b[i]) * (x - b[i])
	}
	return sum + s.labelsApart(a, b)
}

// labelsApart is the labels' part of distance.
func (s *space) labelsApart(a, b []float64) (sum float64) {
	for i := s.ordered; i < len(a); i++ {
		if a[i] != b[i] {
			sum += labelDistance * labelDistance
		}
	}
	return sum
}

func (s *space) randomValues(random *rand.Rand) []float64 { return s.Decode(s.Bounds.Random(random)) }

// vary changes a few variables at random, an ordered one by about a radius or by one level.
func (s *space) vary(values []float64, radius float64, random *rand.Rand) []float64 {
	values = slices.Clone(values)
	for parts := s.ordered + s.labels(); parts > 0; {
		switch i := random.IntN(parts); {
		case i >= len(s.genes):
			reorder(s.Bounds.Permutations[i-len(s.genes)].Of(values), random)
		case i >= s.ordered:
			values[s.genes[i]] = s.value(i, float64(random.IntN(int(s.coding(i).Levels))))
		default:
			x, step := s.coordinate(i, values[s.genes[i]]), radius*random.NormFloat64()
			values[s.genes[i]] = s.value(i, x+math.Copysign(max(math.Abs(step), s.stride(i, x)), step))
		}
		if random.IntN(2) == 0 {
			break
		}
	}
	return values
}

// reorder swaps two items, reverses the run between them, or moves one to the other's place.
func reorder(items []float64, random *rand.Rand) {
	a, b := random.IntN(len(items)), random.IntN(len(items))
	run := items[min(a, b) : max(a, b)+1]
	last := len(run) - 1
	switch move := random.IntN(3); {
	case move == 0:
		run[0], run[last] = run[last], run[0]
	case move == 1:
		slices.Reverse(run)
	case a < b:
		copy(run, append(slices.Clone(run[1:]), run[0]))
	default:
		copy(run, append([]float64{run[last]}, run[:last]...))
	}
}

// nth returns the values of a point of a discrete space, by the digits of its number.
func (s *space) nth(n uint64) []float64 {
	digit := func(base int) int {
		d := n % uint64(base)
		n /= uint64(base)
		return int(d)
	}
	values := s.Decode(s.Bounds.Lower)
	for i, j := range s.genes {
		values[j] = s.coding(i).Level(float64(digit(int(s.coding(i).Levels))))
	}
	for _, p := range s.Bounds.Permutations {
		var items []float64
		for item := range p.Count {
			items = slices.Insert(items, digit(item+1), float64(item))
		}
		copy(p.Of(values), items)
	}
	return values
}
