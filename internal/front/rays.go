package front

import (
	"cmp"
	"math"
	"slices"
)

// bundleSize is the number of neighbouring rays that one test can rule out.
const bundleSize = 16

// rays go from the reference towards the front, evenly spread. The hypervolume is the mean
// of their lengths, each to the power of the number of objectives (Deng and Zhang, 2019). That estimate is
// nearly exact for two objectives, and its work grows only linearly with more. Rays do not change.
type rays struct {
	objectives, count int
	stretches         []float64 // for each ray, the length that a unit of room allows in each objective
	greatest          []float64 // the same for each bundle: the most of its rays
}

// newRays makes at least so many rays, rounded up to a power of two.
func newRays(objectives, least int) *rays {
	r := &rays{objectives: objectives, count: bundleSize}
	for r.count < least {
		r.count *= 2
	}
	directions := facePoints(objectives, r.count)
	groupNeighbours(directions)
	for bundle := range slices.Chunk(directions, bundleSize) {
		greatest := make([]float64, objectives)
		for _, direction := range bundle {
			for k, part := range direction {
				stretch := 1 / max(part, 1e-12)
				r.stretches, greatest[k] = append(r.stretches, stretch), max(greatest[k], stretch)
			}
		}
		r.greatest = append(r.greatest, greatest...)
	}
	return r
}

// latticeSteps are far from any ratio of small whole numbers, and from each other's multiples.
var latticeSteps = [mostObjectives - 2]float64{math.Phi, math.Sqrt2, math.Sqrt(3), math.Sqrt(7), math.Sqrt(11), math.Sqrt(13), math.Sqrt(17), math.Sqrt(19)}

// facePoints spreads points evenly over the faces of the unit cube that are farthest from 0, on Kronecker's lattice.
// The cones that they stand for have equal volumes.
func facePoints(objectives, count int) [][]float64 {
	points := slices.Collect(slices.Chunk(make([]float64, count*objectives), objectives))
	for i, p := range points {
		at := float64(i) + 0.5
		along := at / float64(count) * float64(objectives)
		face := int(along)
		p[face], p[(face+1)%objectives] = 1, along-float64(face)
		for k, step := range latticeSteps[:objectives-2] {
			_, p[(face+2+k)%objectives] = math.Modf(at * step)
		}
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
		length = min(length, room[k]*s)
	}
	if length <= least {
		return 0
	}
	return length
}

// power is a ray's estimate of the hypervolume.
func (r *rays) power(length float64) float64 {
	power := length
	for range r.objectives - 1 {
		power *= length
	}
	return power
}

// volume is power as a whole number, so that sums do not depend on their order. In a frame no ray is much longer than 1.
func (r *rays) volume(length float64) int64 { return int64(r.power(min(length, 1.4)) * (1 << 40)) }
