package front

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// margin is how far the reference lies beyond the nadir, as a part of each objective's range.
	margin = 0.1
	// leastTrade is the least that a point must gain for what it loses, to count towards the nadir. A gain of widestHair always counts.
	leastTrade, widestHair = 1e-3, 0.03
	// leastRange is the smallest scale of an objective, in multiples of its resolution.
	leastRange = 1e3
	// farthest keeps the room of a point far beyond the reference finite.
	farthest = 1e100
)

// frame measures costs in parts of the front's extent, so that no objective's size, sign or offset matters.
// It works with half of each cost, whose differences cannot overflow.
type frame struct{ reference, scale []float64 }

// room is how far each cost is below the reference: from margin at the nadir to 1 + margin at the ideal.
// The hypervolume of some points is that of the boxes from 0 to their rooms.
func (f frame) room(costs []float64) []float64 {
	room := make([]float64, len(costs))
	for k, cost := range costs {
		room[k] = min(max((f.reference[k]-cost/2)/f.scale[k], -farthest), farthest)
	}
	return room
}

func (f frame) equal(g frame) bool {
	return slices.Equal(f.reference, g.reference) && slices.Equal(f.scale, g.scale)
}

// rounded is a frame near f that stays the same while the front moves by a little.
func (f frame) rounded() (r frame) {
	for k, scale := range f.scale {
		scale = math.Exp2(math.Round(8*math.Log2(scale)) / 8)
		step := scale / 32
		r.scale, r.reference = append(r.scale, scale), append(r.reference, math.Round(f.reference[k]/step)*step)
	}
	return r
}

// extent is how far some undominated points reach.
type extent struct {
	ideal      []float64 // the least of each cost
	worst      []point   // for each objective, the point that has the nadir
	resolution []float64 // differences in each cost that mean nothing
}

func (e extent) frame() (f frame) {
	for k, ideal := range e.ideal {
		scale := e.halfRange(k, e.worst[k].Costs[k])
		f.scale, f.reference = append(f.scale, scale), append(f.reference, min(ideal/2+(1+margin)*scale, math.MaxFloat64))
	}
	return f
}

// halfRange is half the way from the ideal to a cost, but never so little that rounding would fill it.
func (e extent) halfRange(k int, cost float64) float64 {
	return min(max(cost/2-e.ideal[k]/2, leastRange*e.resolution[k], 1e-300), math.MaxFloat64/2)
}

// extentOf measures some undominated points. A search leaves points that are far out in one objective, and that
// nothing dominates only because they are a hair better in another (Ikeda et al., 2001). Such outliers would stretch
// the frame until the front was a speck in it, so up to a tenth of the points do not count for each objective's nadir.
func (f *Front) extentOf(points []point) extent {
	m := len(f.Objectives)
	e := extent{ideal: make([]float64, m), worst: make([]point, m), resolution: f.resolutionAt(points)}
	suspects := make([][]point, m) // the worst first; the last is beyond suspicion
	for k := range m {
		order := upTo(len(points))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(points[b].Costs[k], points[a].Costs[k]) })
		for _, i := range order[:len(points)/10+1] {
			suspects[k] = append(suspects[k], points[i])
		}
		e.ideal[k], e.worst[k] = points[order[len(order)-1]].Costs[k], suspects[k][0]
	}
	// At first the outliers of one objective make every difference in it look like a hair. The second time they are gone.
	for range 2 {
		scale := e.frame().scale
		for k, worst := range suspects {
			unit := e.halfRange(k, worst[len(worst)-1].Costs[k])
			for len(worst) > 1 && isOutlier(worst[0], k, unit, scale, points) {
				worst = worst[1:]
			}
			e.worst[k] = worst[0]
		}
	}
	return e
}

// isOutlier reports whether some other point is much better in the kth objective, and hardly worse in the rest.
func isOutlier(p point, k int, unit float64, scale []float64, points []point) bool {
	return slices.ContainsFunc(points, func(other point) bool {
		hair := min(leastTrade*(p.Costs[k]/2-other.Costs[k]/2)/unit, widestHair)
		if hair <= 0 {
			return false
		}
		for j, cost := range other.Costs {
			if cost/2-p.Costs[j]/2 > hair*scale[j] {
				return false
			}
		}
		return true
	})
}

// resolutionAt is how much each cost changes when a point of the front moves by as little as a search can tell.
// An objective that varies by no more is constant there. It takes the least of several changes, as one may cross a jump.
// A large change that hardly grows with the move is that of a cusp, such as x^0.02 has at 0, and does not count.
func (f *Front) resolutionAt(points []point) []float64 {
	resolution := slices.Repeat([]float64{math.Inf(1)}, len(f.Objectives))
	for _, p := range []point{points[len(points)/3], points[2*len(points)/3]} {
		for _, side := range []float64{-1, 1} {
			further := f.nudged(p, 16*side)
			for k, cost := range f.nudged(p, side) {
				change := math.Abs(cost - p.Costs[k])
				isCusp := math.Abs(further[k]-p.Costs[k]) < 2*change && change > 1e-6*math.Abs(p.Costs[k])
				if !core.IsFinite(change) || isCusp {
					change = 0
				}
				resolution[k] = min(resolution[k], max(change, (1e-15+f.Accuracy())*math.Abs(p.Costs[k])))
			}
		}
	}
	return resolution
}

// nudged returns the costs of a point whose continuous genes have moved by so many of the least steps that a search can tell.
func (f *Front) nudged(p point, steps float64) []float64 {
	if f.Outputs != nil { // Only a call could tell.
		return p.Costs
	}
	genes := slices.Clone(p.Genes)
	for _, j := range f.continuous {
		genes[j] += steps * (1e-7*math.Abs(genes[j]) + 1e-12*(f.Bounds.Upper[j]-f.Bounds.Lower[j]))
	}
	f.Bounds.Clamp(genes)
	return f.Score(genes).Costs
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
