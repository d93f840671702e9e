package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// The weak Wolfe conditions: the least part of the promised gain, and the most of the slope that may remain.
	leastGain, mostSlope = 1e-4, 0.9
	// firstMove is the part of the box that a step tries when no curvature is known.
	firstMove = 0.01
	// mostTrials bounds a line search.
	mostTrials = 30
)

// lbfgs minimises a formula within its bounds, by limited-memory BFGS (Nocedal, 1980)
// along paths that are projected into the box. Its line search asks only for the weak
// Wolfe conditions, with which it also gets far along a crease (Lewis and Overton, 2013).
//
// It moves genes, so that a logarithmic scale is one. Moves and slopes are in parts of each gene's range.
type lbfgs struct {
	*Search
	budget              *Budget
	free                []int
	lower, upper, width []float64 // of each free gene
	pairs               Memory
}

// sloped is a point with its free genes, and the cost's slopes by those.
type sloped struct {
	Point
	genes, slopes []float64
}

func (s *Search) minimizeInBox(from Point, free []int, budget *Budget) Point {
	l := &lbfgs{Search: s, budget: budget, free: free}
	var genes []float64
	for _, j := range free {
		lower, upper := s.Codings[j].Box()
		gene, _ := s.Codings[j].Encode(from.Values[j]) // It is within its bounds.
		genes, l.lower, l.upper, l.width = append(genes, gene), append(l.lower, lower), append(l.upper, upper), append(l.width, upper-lower)
	}
	here := l.at(from.Values, genes)
	best := from
	for step, idle := 0, 0; step < 200+30*len(free) && idle < 3 && here.Finite() && budget.affordsAStep() && !budget.endsAt(here.Point); step++ {
		there, moved := l.searchLine(here, l.direction(here))
		switch {
		case moved:
			l.remember(here, there)
		case len(l.pairs) == 0:
			return best
		default:
			l.pairs, there = nil, here
		}
		idle++
		if there.GainsBy(max(1e-14, s.Accuracy()/100)*math.Abs(here.Cost), here.Fitness) {
			idle = 0
		}
		here = there
		if !best.Better(here.Fitness) {
			best = here.Point
		}
	}
	return best
}

// at scores genes. The values that are not free come from others.
func (l *lbfgs) at(others, genes []float64) sloped {
	values := slices.Clone(others)
	for k, j := range l.free {
		values[j] = l.Codings[j].Decode(genes[k])
	}
	cost, slopes := l.CostAndSlopes(values)
	l.budget.spend(l.SlopesWork() + 100 + float64(len(l.free)*(5+len(l.pairs)/2)))
	p := sloped{Point{values, core.Fitness{Cost: cost}}, genes, finiteSlopes(slopes, l.free)}
	for k, j := range l.free {
		p.slopes[k] *= l.Codings[j].Reach(values[j])
	}
	return p
}

// pressed reports whether the kth free gene is on a bound, and the cost falls beyond it.
func (l *lbfgs) pressed(p sloped, k int) bool {
	return p.genes[k] == l.lower[k] && p.slopes[k] >= 0 || p.genes[k] == l.upper[k] && p.slopes[k] <= 0
}

// direction is the step to the minimum that the remembered curvature predicts.
func (l *lbfgs) direction(here sloped) []float64 {
	d := floats.ScaleTo(make([]float64, len(l.free)), -1, here.slopes)
	holdPressed := func() {
		for k := range d {
			if l.pressed(here, k) {
				d[k] = 0
			}
		}
	}
	holdPressed()
	if len(l.pairs) == 0 {
		longest := floats.Norm(d, math.Inf(1))
		for k := range d {
			d[k] = firstMove * (d[k] / longest)
		}
		return d
	}
	newest := l.pairs[len(l.pairs)-1]
	length := floats.Norm(newest.change, 2)
	l.pairs.Solve(d, func(x []float64) { floats.Scale(newest.curvature/length/length, x) })
	holdPressed()
	return d
}

// searchLine goes along a direction until the cost has fallen and the slope has eased.
// Near a minimum the cost changes by less than rounding while its slopes are
// still accurate, so there a smaller slope is enough.
func (l *lbfgs) searchLine(here sloped, d []float64) (best sloped, moved bool) {
	slope := floats.Dot(here.slopes, d)
	short, long, length := 0.0, math.Inf(1), 1.0
	for trial := 0; trial < mostTrials && slope < 0; trial++ {
		genes, promised := l.along(here, d, length)
		if slices.Equal(genes, here.genes) || moved && slices.Equal(genes, best.genes) {
			break
		}
		if trial > 0 && math.Abs(promised) < l.Accuracy()/100*math.Abs(here.Cost) {
			break // An integration errs by more.
		}
		there := l.at(here.Values, genes)
		remaining := l.slopeAlong(there, d)
		gained := there.Cost < here.Cost && there.Cost <= here.Cost+leastGain*promised
		level := math.Abs(there.Cost-here.Cost) <= 1e-15*math.Abs(here.Cost) && math.Abs(remaining) <= -mostSlope*slope
		switch {
		case !there.Finite() || !gained && !level || moved && best.Better(there.Fitness):
			long = length
		case remaining >= mostSlope*slope:
			return there, true
		default:
			best, moved, short = there, true, length
		}
		switch {
		case math.IsInf(long, 1):
			length *= 4
		case moved:
			length = (short + long) / 2
		default:
			length *= shrinkage(there.Cost-here.Cost, slope*length)
		}
	}
	return best, moved
}

// shrinkage is the part of a failed step at which a parabola has its minimum, kept within safe limits.
func shrinkage(rise, promised float64) float64 {
	part := promised / (promised - rise) / 2
	if !(part > 0.01) {
		return 0.1
	}
	return min(part, 0.5)
}

// along returns the genes after so many times a step, within the box, and the change of the cost that the slopes promise.
func (l *lbfgs) along(here sloped, d []float64, times float64) (genes []float64, promised float64) {
	genes = make([]float64, len(d))
	for k, gene := range here.genes {
		genes[k] = min(max(gene+times*d[k]*l.width[k], l.lower[k]), l.upper[k])
		promised += here.slopes[k] * (genes[k] - gene) / l.width[k]
	}
	return genes, promised
}

// slopeAlong leaves out the genes that a bound has stopped.
func (l *lbfgs) slopeAlong(p sloped, d []float64) (slope float64) {
	for k, gene := range p.genes {
		if d[k] < 0 && gene > l.lower[k] || d[k] > 0 && gene < l.upper[k] {
			slope += p.slopes[k] * d[k]
		}
	}
	return slope
}

func (l *lbfgs) remember(from, to sloped) {
	move, change := floats.SubTo(make([]float64, len(l.free)), to.genes, from.genes), make([]float64, len(l.free))
	floats.Div(move, l.width)
	for k := range change {
		if move[k] != 0 || !l.pressed(to, k) {
			change[k] = to.slopes[k] - from.slopes[k]
		}
	}
	if floats.Dot(move, change) > 1e-12*floats.Norm(move, 2)*floats.Norm(change, 2) {
		l.pairs.Add(move, change, 2+2*len(l.free))
	}
}
