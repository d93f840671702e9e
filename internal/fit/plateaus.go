package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// sameCost is the part of a cost by which rounding alone may change it.
const sameCost = 1e-12

// withdrawFalseErrors checks each standard error against the cost itself. An error
// comes from the slopes at the answer, which say nothing of a plateau close by, as
// beside a steep step. Five and ten errors away the cost should have risen by at
// least 25 and 100 variances. If it is still within 4, the error becomes NaN.
func (f *Fit) withdrawFalseErrors(s *minimum.Solution, u uncertainty, covariance *spec.Covariance, errors, variances []float64, intervals spec.Intervals) {
	allowed := func(j int) float64 { return 4 * variances[j] } // two standard deviations
	var withdrawn []int
	work := 0.0
	for j, c := range f.Codings {
		if !(errors[j] > 0) || slices.Contains(u.constrained, j) || work > local.PolishWork {
			continue
		}
		interval, _ := intervals.Of(f.NameOf(j))
		if interval.Low != nil && interval.High != nil && *interval.High-*interval.Low < 4.5*errors[j] {
			continue // The profile bears it out.
		}
		work += 4 * f.Work()
		flatAt := func(multiple float64) bool {
			x := s.Values[j] + multiple*errors[j]
			return c.Min <= x && x <= c.Max && x != s.Values[j] && f.fitsWithin(s, j, x, allowed(j))
		}
		if flatAt(-10) && flatAt(-5) || flatAt(10) && flatAt(5) {
			withdrawn, errors[j] = append(withdrawn, j), math.NaN()
			markUndetermined(covariance, j)
		}
	}
	if len(withdrawn) > 0 {
		s.Notes.Add("there is no standard error for %s, where the model's slope would give one that is far too small; the fit is within two standard deviations for %s",
			f.NamesOf(withdrawn), f.describePlateaus(s, withdrawn, allowed))
	}
}

// describePlateaus gives the range over which each of the first few genes changes the cost by no more than is allowed.
func (f *Fit) describePlateaus(s *minimum.Solution, genes []int, allowed func(j int) float64) string {
	var plateaus []string
	for _, j := range genes[:min(len(genes), problem.MostNames, 1+int(local.PolishWork/(100*f.Work())))] {
		low, high := f.plateauEnd(s, j, f.Codings[j].Min, allowed(j)), f.plateauEnd(s, j, f.Codings[j].Max, allowed(j))
		digits := int(min(17, 3+math.Log10((math.Abs(low)+math.Abs(high)+1e-300)/(high-low))))
		plateaus = append(plateaus, fmt.Sprintf("%s from %.*g to %.*g", f.NameOf(j), digits, low, digits, high))
	}
	return strings.Join(plateaus, ", and for ")
}

// plateauEnd bisects for how far the jth value can go towards a bound.
func (f *Fit) plateauEnd(s *minimum.Solution, j int, bound, allowed float64) float64 {
	inside, outside := s.Values[j], bound
	for range 50 {
		if middle := inside/2 + outside/2; f.fitsWithin(s, j, middle, allowed) {
			inside = middle
		} else {
			outside = middle
		}
	}
	return inside
}

// fitsWithin reports whether the cost changes by no more than is allowed if the jth value is x.
func (f *Fit) fitsWithin(s *minimum.Solution, j int, x, allowed float64) bool {
	return math.Abs(f.Fitness(local.With(s.Values, j, x)).Cost-s.Cost) <= allowed
}
