package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

// scatter is sums over the observations of some responses. Squares are weighted, and in units of sigma.
type scatter struct {
	count     int
	residuals float64 // the squares of the residuals
	about     float64 // the squares of each response about its own mean
	size      float64 // the squares of the responses, over the variances of counts
	pearson   float64 // the squares of the residuals, over the variances of counts
	loss      float64
	fractions int // the counts with no weight that are not whole
}

// scatterAt gives the scatter of each response, and counts the rows that have any.
func (f *Fit) scatterAt(values []float64) (each []scatter, rows int) {
	each = make([]scatter, len(f.responses))
	weights, means, lastRow := make([]float64, len(each)), make([]float64, len(each)), -1
	for o := range f.observations(values) {
		if o.row != lastRow {
			rows, lastRow = rows+1, o.row
		}
		i, r := o.response, &f.responses[o.response]
		s, weight, precision, residual := &each[i], o.weight/o.sigma/o.sigma, r.precision(o), o.observed-o.model
		s.count++
		s.residuals += weight * residual * residual
		s.size += precision * o.observed * o.observed
		s.pearson += precision * residual * residual
		s.loss += r.lossOf(o)
		if r.isCount() && r.Weight == nil && math.Abs(o.observed-math.Round(o.observed)) > 1e-6*max(1, o.observed) {
			s.fractions++
		}

		// These sums do not cancel (West, 1979).
		gap := o.observed - means[i]
		weights[i] += weight
		means[i] += gap * (weight / weights[i])
		s.about += weight * gap * (o.observed - means[i])
	}
	return each, rows
}

// pool adds up the scatter of some responses.
func pool(each []scatter, responses []int) (sum scatter) {
	for _, i := range responses {
		s := each[i]
		sum = scatter{sum.count + s.count, sum.residuals + s.residuals, sum.about + s.about, sum.size + s.size, sum.pearson + s.pearson, sum.loss + s.loss, sum.fractions + s.fractions}
	}
	return sum
}

func (s scatter) rSquared() *float64 {
	explained := core.RSquared(s.residuals / s.about)
	if math.Abs(explained) < sameCost { // The model is the mean, but for rounding.
		explained = 0
	}
	return core.IfFinite(explained)
}

func (s scatter) deviation(freedom float64) *float64 {
	return core.IfFinite(math.Sqrt(s.pearson / freedom))
}

// freedomIn is its share of a fit's degrees of freedom.
func (s scatter) freedomIn(stats *spec.FitStatistics) float64 {
	return float64(stats.DegreesOfFreedom) * float64(s.count) / float64(stats.Observations)
}

// describeResponses gives each of several responses statistics of its own.
func (f *Fit) describeResponses(each []scatter, stats *spec.FitStatistics) {
	if len(each) == 1 {
		return
	}
	for i, s := range each {
		freedom := s.freedomIn(stats)
		stats.Responses = append(stats.Responses, spec.ResponseStatistics{
			Response: f.responses[i].Name, Rows: s.count, RSquared: s.rSquared(), ResidualDeviation: s.deviation(freedom),
		})
	}
}

// noteScatter says where the residuals contradict what the errors assume of them.
func (f *Fit) noteScatter(s *minimum.Solution, each []scatter, stats *spec.FitStatistics) {
	const chance, leastRatio = 1e-3, 1.5
	var estimated []spec.ResponseStatistics
	for i, r := range f.responses {
		if r.Sigma != nil && r.Weight != nil {
			s.Notes.Add("%s has both a sigma and a weight, so the variance of a row is taken as sigma^2/weight", r.Name)
		}
		if each[i].fractions > 0 {
			s.Notes.Add("%s is not a whole number in %d row(s); errors under loss: poisson hold only for counts as they were measured, so put any scale or background in the model", r.Name, each[i].fractions)
		}
		freedom := each[i].freedomIn(stats)
		if freedom < 1 {
			continue
		}
		squares := min(each[i].pearson, each[i].loss) // Either may be large by chance where counts are small.
		ratio, law := squares/freedom, distuv.ChiSquared{K: freedom}
		switch {
		case !r.hasKnownVariance():
			if stats.Responses != nil && stats.Responses[i].ResidualDeviation != nil && freedom >= 5 {
				estimated = append(estimated, stats.Responses[i])
			}
		case ratio > leastRatio && law.Survival(squares) < chance:
			s.Notes.Add("%s scatters %.3g times as much as %s, and the errors and intervals take no account of that: the model may be wrong, or they are too small",
				r.Name, math.Sqrt(each[i].pearson/freedom), r.expectation())
		case !r.isCount() && ratio < 1/leastRatio && law.CDF(squares) < chance:
			s.Notes.Add("%s scatters only %.3g times as much as sigma says, so the errors and intervals may be too large", r.Name, math.Sqrt(ratio))
		}
	}
	if len(estimated) < 2 {
		return
	}
	slices.SortStableFunc(estimated, func(a, b spec.ResponseStatistics) int { return cmp.Compare(*a.ResidualDeviation, *b.ResidualDeviation) })
	if least, most := estimated[0], estimated[len(estimated)-1]; *most.ResidualDeviation > 4**least.ResidualDeviation && !pool(each, f.allResponses()).isExact() {
		s.Notes.Add("%s scatters by %.3g and %s by %.3g, yet the fit and its errors treat them alike; give each a sigma or a weight",
			most.Response, *most.ResidualDeviation, least.Response, *least.ResidualDeviation)
	}
}

func (r *response) expectation() string {
	if r.isCount() {
		return "Poisson counts do"
	}
	return "sigma says"
}

// isExact reports whether the residuals are no more than rounding.
func (s scatter) isExact() bool { return s.pearson <= 1e-20*s.size }
