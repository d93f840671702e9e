package minimum

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
)

const (
	// startsOfEachKind is how many points to descend from each way of guessing gives.
	startsOfEachKind = 16
	// mostInTerm is the most values that are exchanged as one term.
	mostInTerm = 5
)

// bestStarts keeps the best few points.
func bestStarts(points []local.Point) []local.Point {
	slices.SortStableFunc(points, local.ByFitness)
	return slices.Delete(points, min(startsOfEachKind, len(points)), len(points))
}

// change gives the jth value of a point another number.
type change struct {
	j  int
	to float64
}

// symmetricPoints are the best points that the usual symmetries lead to, one or two at a time.
func (e *explorer) symmetricPoints(answer local.Point) (points []local.Point) {
	trials := e.Affords(0.15)
	add := func(changes ...change) {
		values := slices.Clone(answer.Values)
		for _, c := range changes {
			values[c.j] = c.to
		}
		trials--
		if len(e.differing(answer, local.Point{Values: values})) > 0 {
			points = bestStarts(append(points, e.Glance(values)))
		}
	}
	moves := e.symmetries(answer.Values, trials)
	for _, move := range moves {
		add(move...)
	}
	for i, first := range moves {
		for _, second := range moves[:min(i, max(0, trials))] {
			add(slices.Concat(first, second)...)
		}
	}
	return points
}

// symmetries lists at most limit moves within the box: all signs changed, a value
// mirrored or shifted by a period, and values or whole terms exchanged.
func (e *explorer) symmetries(values []float64, limit int) (moves [][]change) {
	forbidden := func(c change) bool {
		_, err := e.Codings[c.j].Encode(c.to)
		return err != nil || c.to == values[c.j]
	}
	attempts := 20 * limit
	add := func(move ...change) {
		attempts--
		if len(move) > 0 && len(moves) < limit && !slices.ContainsFunc(move, forbidden) {
			moves = append(moves, move)
		}
	}
	var negated []change
	for j, x := range values {
		negated = append(negated, change{j, -x})
	}
	add(slices.DeleteFunc(negated, forbidden)...)
	periods := e.whole.periods()
	for j := 0; j < len(values) && attempts > 0; j++ {
		x := values[j]
		add(change{j, -x})
		for _, period := range periods {
			for _, to := range []float64{x - period, x + period, period - x, -period - x} {
				add(change{j, to})
			}
		}
		for k := range j {
			add(exchange(values, k, j, 1, 1)...)
			// Terms are declared one after the other, or else as an array for each of their values.
			if length := j - k; 1 < length && length <= mostInTerm && j+length <= len(values) {
				add(exchange(values, k, j, length, 1)...)
			}
			for count := 3; count <= mostInTerm; count++ {
				for stride := j - k + 1; stride <= mostInTerm && j+(count-1)*stride < len(values); stride++ {
					add(exchange(values, k, j, count, stride)...)
				}
			}
		}
	}
	return moves
}

// exchange swaps count values from the kth on with as many from the jth on, each a stride after the last.
func exchange(values []float64, k, j, count, stride int) (move []change) {
	for i := 0; i < count*stride; i += stride {
		move = append(move, change{k + i, values[j+i]}, change{j + i, values[k+i]})
	}
	return move
}

// periods are those of a phase, and of a frequency whose samples are evenly spaced.
func (m *Minimum) periods() []float64 {
	periods := []float64{math.Pi, 2 * math.Pi}
	for _, c := range m.Data.Columns {
		if x := c.Numbers; len(x) > 2 && math.Abs(x[2]-2*x[1]+x[0]) < 1e-6*math.Abs(x[1]-x[0]) {
			periods = append(periods, 1/math.Abs(x[1]-x[0]), 2*math.Pi/math.Abs(x[1]-x[0]))
		}
	}
	slices.Sort(periods)
	return slices.Compact(periods)
}

// dips are the best local minima on the lines through the answer along each variable.
func (e *explorer) dips(answer local.Point) (dips []local.Point) {
	trials := e.Affords(0.15)
	each := min(max(trials/len(e.Codings), 32), 1000)
	for j, c := range e.Codings {
		count := each
		if !c.Continuous() {
			count = int(min(float64(each), c.Levels))
		}
		trials -= count
		if trials < 0 {
			break
		}
		lower, upper := c.Box()
		line := slices.Collect(e.TryEach(count, func(i int) []float64 {
			return local.With(answer.Values, j, c.Decode(lower+(upper-lower)*(float64(i)+0.5)/float64(count)))
		}))
		for i, here := range line {
			lowest := !line[max(i-1, 0)].Better(here.Fitness) && !line[min(i+1, count-1)].Better(here.Fitness)
			if lowest && here.Values[j] != answer.Values[j] && (i == 0 || !c.Continuous() || here.Better(line[i-1].Fitness)) {
				dips = bestStarts(append(dips, here))
			}
		}
	}
	return dips
}

// randomStarts are the best of some points from all over the box.
func (e *explorer) randomStarts() (starts []local.Point) {
	for k := range min(e.Affords(0.05), 4*startsOfEachKind) {
		starts = bestStarts(append(starts, e.Glance(e.RandomPoint(k))))
	}
	return starts
}
