package front

import (
	"cmp"
	"math"
	"slices"
)

// bundleSize is the number of neighbouring rays that one test can rule out.
const bundleSize = 16

// rays go from the reference towards the front, evenly spread. The hypervolume is in proportion to the mean
// of their lengths, each to the power of the number of objectives (Deng and Zhang, 2019). That estimate is
// nearly exact for two objectives, and its work grows only linearly with more. Rays do not change.
type rays struct {
	objectives, count int
	stretches         []float64 // for each ray, the length that a unit of room allows in each objective
	greatest          []float64 // the same for each bundle: the most of its rays
}

// newRays makes at least so many.
func newRays(objectives, least int) *rays {
	r := &rays{objectives: objectives, count: bundleSize}
	for r.count < least {
		r.count *= 2
	}
	directions := simplexPoints(objectives, r.count)
	groupNeighbours(directions)
	for bundle := range slices.Chunk(directions, bundleSize) {
		greatest := make([]float64, objectives)
		for _, direction := range bundle {
			for k, part := range direction {
				stretch := 1 / (float64(objectives) * max(part, 1e-12))
				r.stretches, greatest[k] = append(r.stretches, stretch), max(greatest[k], stretch)
			}
		}
		r.greatest = append(r.greatest, greatest...)
	}
	return r
}

// simplexPoints spreads points evenly over the simplex, by breaking a stick at the
// points of a lattice whose steps are the powers of a generalised golden ratio.
func simplexPoints(objectives, count int) [][]float64 {
	ratio := 2.0
	for range 50 {
		ratio = math.Pow(1+ratio, 1/float64(max(2, objectives-1)))
	}
	steps := []float64{1 / float64(count)}
	for k := 1; k < objectives-1; k++ {
		steps = append(steps, math.Pow(ratio, -float64(k)))
	}
	points := slices.Collect(slices.Chunk(make([]float64, count*objectives), objectives))
	for i, p := range points {
		left := 1.0
		for k, step := range steps {
			_, u := math.Modf((float64(i) + 0.5) * step)
			p[k] = left * (1 - math.Pow(u, 1/float64(objectives-1-k)))
			left -= p[k]
		}
		p[objectives-1] = left
	}
	return points
}

// groupNeighbours orders directions as the leaves of a k-d tree.
func groupNeighbours(directions [][]float64) {
	if len(directions) <= bundleSize {
		return
	}
	along := func(k int) func(a, b []float64) int {
		return func(a, b []float64) int { return cmp.Compare(a[k], b[k]) }
	}
	axis, widest := 0, 0.0
	for k := range directions[0] {
		if width := slices.MaxFunc(directions, along(k))[k] - slices.MinFunc(directions, along(k))[k]; width > widest {
			axis, widest = k, width
		}
	}
	slices.SortFunc(directions, along(axis))
	groupNeighbours(directions[:len(directions)/2])
	groupNeighbours(directions[len(directions)/2:])
}

func (r *rays) stretch(ray int) []float64 { return r.stretches[ray*r.objectives:][:r.objectives] }

// lengthOver is how far a ray runs within the box of some room, if that is more than a least length. Otherwise it is 0.
func lengthOver(least float64, room, stretch []float64) float64 {
	length := math.MaxFloat64
	for k, s := range stretch[:len(room)] {
		reach := room[k] * s
		if reach <= least {
			return 0
		}
		length = min(length, reach)
	}
	return length
}

// power is a ray's part of the hypervolume, in a unit that depends on the number of rays.
func (r *rays) power(length float64) float64 {
	power := length
	for range r.objectives - 1 {
		power *= length
	}
	return power
}

// volume is power as a whole number, so that sums do not depend on their order. In a frame no ray is much longer than 1.
func (r *rays) volume(length float64) int64 { return int64(r.power(min(length, 1.4)) * (1 << 40)) }
