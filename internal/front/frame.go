package front

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// margin is how far the reference lies beyond the nadir, as a part of each objective's range.
	margin = 0.1
	// leastTrade is the least that a point must gain for what it loses, to count towards the nadir.
	leastTrade = 1e-3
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
// nothing dominates only because they are a hair better in another. Those would stretch the frame until the front
// was a speck in it, so the nadir is that of the points that are undominated with bounded trade-offs (Ikeda et al., 2001).
func (f *Front) extentOf(points []point) extent {
	n, m := len(points), len(f.Objectives)
	e := extent{ideal: make([]float64, m), worst: make([]point, m), resolution: f.resolutionAt(points)}
	worstFirst, traded := make([][]int, m), make([]float64, n*m)
	for k := range m {
		order := upTo(n)
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(points[b].Costs[k], points[a].Costs[k]) })
		worstFirst[k], e.ideal[k] = order, points[order[n-1]].Costs[k]
		// The unit leaves out the worst tenth, which may be such points.
		unit := max(e.halfRange(k, points[order[n/10]].Costs[k]), e.halfRange(k, points[order[0]].Costs[k])/100)
		for i, p := range points {
			traded[i*m+k] = (p.Costs[k]/2 - e.ideal[k]/2) / unit
		}
	}
	rows := slices.Collect(slices.Chunk(traded, m))
	for _, row := range rows {
		floats.AddConst(leastTrade*floats.Sum(row), row)
	}
	counts := func(i int) bool {
		return !slices.ContainsFunc(rows, func(other []float64) bool { return noWorse(other, rows[i]) && !slices.Equal(other, rows[i]) })
	}
	for k, order := range worstFirst {
		e.worst[k] = points[order[slices.IndexFunc(order, counts)]]
	}
	return e
}

// resolutionAt is how much each cost changes when a point of the front moves by as little as a search can tell.
// An objective that varies by no more is constant there. It takes the least of several changes, as one may cross a jump.
func (f *Front) resolutionAt(points []point) []float64 {
	resolution := slices.Repeat([]float64{math.Inf(1)}, len(f.Objectives))
	for _, p := range []point{points[len(points)/3], points[2*len(points)/3]} {
		for _, side := range []float64{-1, 1} {
			genes := slices.Clone(p.Genes)
			for _, j := range f.continuous {
				genes[j] += side * (1e-7*math.Abs(genes[j]) + 1e-12*(f.Bounds.Upper[j]-f.Bounds.Lower[j]))
			}
			f.Bounds.Clamp(genes)
			for k, cost := range f.Score(genes).Costs {
				change := math.Abs(cost - p.Costs[k])
				if !core.IsFinite(change) {
					change = 0
				}
				resolution[k] = min(resolution[k], max(change, (1e-15+f.Accuracy())*math.Abs(p.Costs[k])))
			}
		}
	}
	return resolution
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
