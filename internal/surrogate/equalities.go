package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
)

// prices are the weights of an exact penalty (Han, 1977), which a search needs since hardly any step along a curved equality
// meets it. A gap that is one side of an equality has the cost of a unit of it, and any other 0. With no equality they are nil.
type prices []float64

// pricesAt finds the equalities among some sites: pairs of gaps whose sum is small and all but constant. The first
// site is the centre. A price is a multiple of the ratio in which the cost and the gap usually differ from those there.
func pricesAt(all []*site, markup float64) (found prices) {
	var sites []*site
	for _, s := range all {
		if s.answers > 0 && len(s.Gaps) == len(all[0].Gaps) {
			sites = append(sites, s)
		}
	}
	costs := outputsOf(sites, func(s *site) float64 { return s.Cost })
	for k := 1; k < len(all[0].Gaps); k++ {
		gaps := outputsOf(sites, func(s *site) float64 { return s.Gaps[k] })
		widths := outputsOf(sites, func(s *site) float64 { return -s.Gaps[k-1] - s.Gaps[k] })
		span := floats.Max(gaps) - floats.Min(gaps)
		if floats.Min(widths) < 0 || floats.Max(widths) >= span/100 {
			continue
		}
		if found == nil {
			found = make(prices, len(all[0].Gaps))
		}
		var ratios []float64
		for i := 1; i < len(sites) && len(ratios) < 15; i++ {
			if ratio := math.Abs((costs[i] - costs[0]) / (gaps[i] - gaps[0])); ratio > 0 && core.IsFinite(ratio) {
				ratios = append(ratios, ratio)
			}
		}
		found[k] = markup
		if ratios != nil {
			found[k] *= slices.Sorted(slices.Values(ratios))[len(ratios)/2]
		}
		found[k-1] = found[k]
		k++
	}
	return found
}

// merit is the fitness of a site, with what it misses the equalities by moved from its violation to its cost.
func (p prices) merit(s *site) core.Fitness {
	if p == nil || len(s.Gaps) != len(p) {
		return s.Fitness
	}
	merit := core.Fitness{Cost: s.Cost}
	for k, price := range p {
		if excess := max(0, s.Gaps[k]); price > 0 {
			merit.Cost += price * excess
		} else {
			merit.Violation += excess
		}
	}
	return merit
}

// restored is a step of Newton's method from the centre to the equalities, which keeps a little inside the other gaps. It takes
// only the slopes from the model, whose values are too rough for a tolerance. It projects on each gap in turn (Kaczmarz, 1937).
func (a *acquisition) restored(p prices) []float64 {
	centre, slopes := a.centre, make([][]float64, len(a.gaps))
	for n, k := range a.gaps {
		slopes[n] = make([]float64, a.ordered)
		a.limits[n].predict(centre.point)
		a.limits[n].addSlopes(slopes[n], math.Exp(-a.limits[n].warp.logSlope(centre.Gaps[k])), 0)
		for i := range slopes[n] {
			if a.coding(i).Levels > 0 {
				slopes[n][i] = 0
			}
		}
	}
	step := make([]float64, a.ordered)
	for range 200 {
		for n, k := range a.gaps {
			length := floats.Norm(slopes[n], 2)
			excess := centre.Gaps[k] + floats.Dot(slopes[n], step)
			switch other := p.otherSide(k); {
			case !(length > 0) || other >= 0 && centre.Gaps[other] > centre.Gaps[k]:
				continue
			case other >= 0:
				excess -= (centre.Gaps[k] + centre.Gaps[other]) / 2
			default:
				excess = max(0, excess+0.02*length*floats.Norm(step, 2))
			}
			floats.AddScaled(step, -excess/length/length, slopes[n])
			for i, x := range centre.point[:a.ordered] {
				step[i] = min(max(step[i], a.lower[i]-x), a.upper[i]-x)
			}
		}
	}
	point := slices.Clone(centre.point)
	if !floats.HasNaN(step) {
		floats.Add(point[:a.ordered], step)
	}
	return point
}

// otherSide is the gap that makes an equality with the kth, or -1.
func (p prices) otherSide(k int) int {
	if p[k] == 0 {
		return -1
	}
	first := k
	for first > 0 && p[first-1] > 0 {
		first--
	}
	return first + ((k - first) ^ 1)
}
