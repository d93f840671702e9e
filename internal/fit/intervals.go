package fit

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// The profiles of a fit may take profileWork, in additions, or the work of profileEvaluations if that is more.
	profileWork        = 6e9
	profileEvaluations = 1000
	// mostAtOnce is the most profiles that are followed side by side.
	mostAtOnce = 256
)

// intervals finds where each real value's profile has risen by its variance times the square of a
// quantile. noise is the error of the objective. If a profile finds a better point, it returns that instead.
func (f *Fit) intervals(s *minimum.Solution, u uncertainty, variances []float64, quantile, noise float64) (intervals spec.Intervals, better *local.Point) {
	sides := map[int][2]*profile{}
	var pending []*profile
	order, unaffordable := f.profileOrder(u)
	for _, j := range order {
		rise := variances[j] * quantile * quantile
		low, high := f.newProfile(s, u, j, -1, rise), f.newProfile(s, u, j, 1, rise)
		switch {
		case slices.Contains(u.confounded, j) || slices.Contains(u.noEffect, j):
			low.state, high.state = open, open
		case rise > 1e3*noise && f.hasManyRows() && u.unitErrors[j] > 0:
			if !endIfLinear(low, high) {
				pending = append(pending, low, high)
			}
		case rise > 1e3*noise:
			pending = append(pending, low, high)
		case u.unitErrors[j] > 0: // The fit is all but exact, so the model is linear across its interval.
			low.endAt(low.next)
			high.endAt(high.next)
		default:
			continue
		}
		sides[j] = [2]*profile{low, high}
	}
	better = f.follow(pending)
	if better != nil {
		return nil, better
	}

	leftOut := unaffordable
	var limited, limiting []int
	for _, j := range f.Continuous() {
		pair, found := sides[j]
		switch {
		case !found:
		case slices.Contains(u.pinned, j) && pair[0].inside.distance+pair[1].inside.distance == 0 && pair[0].end == nil && pair[1].end == nil:
			// The constraints fix it.
		case pair[0].state < open || pair[1].state < open:
			leftOut = append(leftOut, j)
		default:
			intervals = append(intervals, spec.Interval{Name: f.NameOf(j), Low: pair[0].end, High: pair[1].end})
			if others := slices.Concat(pair[0].stoppedOnBounds, pair[1].stoppedOnBounds); len(others) > 0 {
				limited, limiting = append(limited, j), append(limiting, others...)
			}
		}
	}
	f.noteIntervals(s, intervals, leftOut, limited, slices.Compact(slices.Sorted(slices.Values(limiting))))
	return intervals, nil
}

// hasManyRows reports whether a fit is slow to evaluate, and has so many rows for each value that its intervals are likely to be short.
func (f *Fit) hasManyRows() bool {
	return f.Work() > 1e7 && f.Data.Rows() > 1000*len(f.Codings) && !f.IsConstrained()
}

// endIfLinear ends both sides of a profile with one evaluation each, if the objective is
// as a linear model's would be. A valley that curves would raise it on both sides.
func endIfLinear(low, high *profile) (ended bool) {
	if low.first >= low.bound || high.first >= high.bound || len(low.answer.OnBounds) > 0 {
		return false
	}
	rootAt := func(p *profile) float64 { return rootOf(p.fit.Fitness(p.guess()).Cost-p.answer.Cost, p.rise) }
	below, above := rootAt(low), rootAt(high)
	if !(math.Abs(below+above-2) < 0.005 && math.Abs(below-above) < 0.04) {
		return false
	}
	low.endAt(low.next / below)
	high.endAt(high.next / above)
	return true
}

// profileOrder lists the real values, those of the shortest variables first: if
// the work runs out, it is the elements of long arrays that go without.
// The values of a fit's groups are set apart from the start, unless the work may do for all of them.
func (f *Fit) profileOrder(u uncertainty) (order, unaffordable []int) {
	var lengths []int
	for _, v := range f.Variables {
		lengths = append(lengths, slices.Repeat([]int{v.Genes()}, v.Genes())...)
	}
	const stepsForEachValue = 10
	affordsAll := u.groups == nil || stepsForEachValue*float64(len(f.Codings))*f.StepWork() <= profileWork
	for _, j := range f.Continuous() {
		if affordsAll || u.groups.Of[j] == local.NoGroup {
			order = append(order, j)
		} else {
			unaffordable = append(unaffordable, j)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lengths[a], lengths[b]) })
	return order, unaffordable
}

// follow advances profiles on all cores until they have ended, or the work is spent, or one has
// found a better point. It goes in rounds, so what it finds does not depend on the number of cores.
func (f *Fit) follow(pending []*profile) (better *local.Point) {
	left := max(profileWork, profileEvaluations*f.Work())
	for {
		pending = slices.DeleteFunc(pending, func(p *profile) bool { return p.state != following })
		if len(pending) == 0 || left < pending[0].usualWork() {
			return nil
		}
		round := pending[:int(min(float64(len(pending)), mostAtOnce, max(2, left/(8*pending[0].usualWork()))))]
		// A few steps need far more than their share, so each may take several.
		allowance, spent := left*min(0.5, 8/float64(len(round))), make([]float64, len(round))
		local.InParallel(len(round), func(i int) { spent[i] = round[i].advance(allowance) })
		for i, p := range round {
			left -= spent[i]
			if p.better != nil && (better == nil || p.better.Better(better.Fitness)) {
				better = p.better
			}
		}
		if better != nil {
			return better
		}
	}
}

func (f *Fit) noteIntervals(s *minimum.Solution, intervals spec.Intervals, leftOut, limited, limiting []int) {
	if len(leftOut) > 0 {
		s.Notes.Add("there is no interval for %s: following the profile would take more than the limit on work", f.NamesOf(leftOut))
	}
	if len(limited) > 0 {
		s.Notes.Add("at an end of the interval of %s, %s is on a bound; with wider bounds, the interval would be wider too", f.NamesOf(limited), f.NamesOf(limiting))
	}
	var discrete []int
	for j, c := range f.Codings {
		if c.Levels > 1 || c.IsItem {
			discrete = append(discrete, j)
		}
	}
	if len(discrete) > 0 && len(intervals) > 0 {
		s.Notes.Add("the errors and intervals take %s as known, since a discrete variable has no slope", f.NamesOf(discrete))
	}
}

// rootOf is the square root of a rise in the objective, as a part of the one at which an interval ends.
// For a linear model, it is in proportion to the distance from the answer.
func rootOf(rise, atEnd float64) float64 { return math.Sqrt(max(0, rise) / atEnd) }
