package front

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// unitFrame has its reference at 1.1, for costs from 0 to 1.
func unitFrame(objectives int) frame {
	return frame{slices.Repeat([]float64{0.55}, objectives), slices.Repeat([]float64{0.5}, objectives)}
}

func onSphere(random *rand.Rand, objectives, count int) (points []point) {
	for range count {
		costs := make([]float64, objectives)
		for k := range costs {
			costs[k] = math.Abs(random.NormFloat64())
		}
		floats.Scale(1/floats.Norm(costs, 2), costs)
		points = append(points, point{Costs: costs})
	}
	return points
}

// shareByInclusion is what the first room alone covers, by inclusion and exclusion.
func shareByInclusion(room []float64, others [][]float64) float64 {
	if len(others) == 0 {
		return floats.Prod(room)
	}
	both := slices.Clone(room)
	for k := range both {
		both[k] = min(both[k], others[0][k])
	}
	return shareByInclusion(room, others[1:]) - shareByInclusion(both, others[1:])
}

func TestSharesAndTheirSlopesAreRight(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, m := range []int{2, 3, 5, 8} {
		f, points := unitFrame(m), onSphere(random, m, 10)
		var rooms [][]float64
		for _, p := range points {
			rooms = append(rooms, f.room(p.Costs))
		}
		room, top := rooms[0], slices.Repeat([]float64{1.1}, m)
		want, wantSlopes := shareByInclusion(room, rooms[1:]), make([]float64, m)
		for k := range room {
			moved := slices.Clone(room)
			moved[k] += 1e-7
			wantSlopes[k] = (shareByInclusion(moved, rooms[1:]) - want) / 1e-7
		}
		c := newCover(newRays(m, 1<<15), f, points)
		first := c.slots[slices.IndexFunc(c.slots, func(other *member) bool { return byCosts(other.point, points[0]) == 0 })]
		for within, g := range map[float64]gap{1e-5: uncoveredBoxes(c.slots, first, top), 0.25: c.uncoveredRays(top, first)} {
			slopes := make([]float64, m)
			got := g.share(room, slopes)
			if math.Abs(got-want) > within*want || floats.Distance(slopes, wantSlopes, 2) > within*floats.Norm(wantSlopes, 2) {
				t.Errorf("%d objectives, %T: the share is %v with slopes %v, want %v with %v", m, g, got, slopes, want, wantSlopes)
			}
		}
	}
}

func TestACoverIsTheSameHoweverItCameByItsPoints(t *testing.T) {
	for _, m := range []int{2, 4} {
		r, f := newRays(m, 512), unitFrame(m)
		grown := newCover(r, f, nil)
		for _, p := range onSphere(rand.New(rand.NewPCG(2, 2)), m, 300) {
			grown.offer(p, 20)
		}
		made := newCover(r, f, grown.points())
		if grown.size != 20 || grown.total != made.total || !slices.Equal(slices.Sorted(slices.Values(grown.own)), slices.Sorted(slices.Values(made.own))) {
			t.Errorf("%d objectives: %d points cover %d with shares %v, but made anew, %d with %v", m, grown.size, grown.total, grown.own, made.total, made.own)
		}
	}
}
