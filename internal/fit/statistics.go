package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

// mostCorrelated is the most values for which a result has correlations and a covariance, whose sizes grow with the square.
const mostCorrelated = 500

// statistics describes a solution, and adds to its notes. The covariance is nil if there are no
// errors. If the search for intervals comes upon a better point, it returns that in their place.
func (f *Fit) statistics(s *minimum.Solution) (stats *spec.FitStatistics, c *spec.Covariance, better *local.Point) {
	each, rows := f.scatterAt(s.Values)
	all, u := pool(each, f.allResponses()), f.uncertaintyAt(s)
	known := pool(each, f.responsesThat((*response).hasKnownVariance))
	estimated := pool(each, f.responsesThat((*response).hasEstimatedVariance))
	freedom := max(0, all.count-u.fitted)
	stats = &spec.FitStatistics{
		Rows: rows, Observations: all.count, DegreesOfFreedom: freedom, RSquared: all.rSquared(), ResidualDeviation: all.deviation(float64(freedom)),
	}
	f.describeResponses(each, stats)
	if estimated.count == 0 {
		stats.ChiSquare = core.IfFinite(all.pearson)
	} else if freedom == 0 {
		s.Notes.Add("there are no more rows than variables, so the data cannot test the fit, and it has no standard errors")
		return stats, nil, nil
	}
	f.noteUndetermined(s, u)
	if robust := f.responsesThat((*response).isRobust); robust != nil {
		s.Notes.Add("there are no standard errors under the %s loss: their formula holds only for least squares, and outliers would inflate it", f.responses[robust[0]].Loss.Name)
		return stats, nil, nil
	}
	stats.AIC, stats.BIC = criteria(known, estimated, u.fitted)
	f.noteScatter(s, each, stats)

	c = f.covarianceAt(s.Values, u, estimated, freedom)
	if c == nil {
		s.Notes.Add("there are no standard errors, since too few rows show how much the responses that have no sigma scatter")
		return stats, nil, nil
	}
	errors := slices.Repeat([]float64{math.NaN()}, len(s.Values))
	for j, unitError := range u.unitErrors {
		if unitError > 0 && len(c.Factor[j]) > 0 {
			errors[j] = floats.Norm(c.Factor[j], 2)
		}
	}
	variances := variancesOf(c, u, errors)
	if u.failure == "" {
		stats.Intervals, better = f.intervals(s, u, variances, quantileOf(c), f.costNoise(all))
	}
	if known.count > 0 || !all.isExact() {
		f.withdrawFalseErrors(s, u, c, errors, variances, stats.Intervals)
		f.noteBarelyDetermined(s, u, errors)
	}
	stats.StandardErrors = f.Values(errors)
	switch count := len(f.Continuous()); {
	case count <= mostCorrelated:
		stats.Correlations, stats.Covariance = f.correlations(c, errors), c
	case c.Groups != nil && count*c.Groups.Shared <= mostCorrelated*mostCorrelated:
		stats.Covariance = c
		s.Notes.Add("with more than %d variables, the result has no correlations", mostCorrelated)
	default:
		s.Notes.Add("with more than %d variables, the result has no correlations, and predictions have no bands", mostCorrelated)
	}
	return stats, c, better
}

// criteria are Akaike's and Schwarz's, without the terms that no model of the same data can change.
func criteria(known, estimated scatter, fitted int) (aic, bic *float64) {
	misfit, k := known.loss, float64(fitted)
	if n := float64(estimated.count); n > 0 {
		misfit += n * math.Log(estimated.loss/n)
	}
	return core.IfFinite(misfit + 2*k), core.IfFinite(misfit + k*math.Log(float64(known.count+estimated.count)))
}

// variancesOf gives, for each value, the rise in the objective at one standard error from it. That is s², or 1 where
// variances are known. Where only some are, it lies between, by how much the value relies on each kind.
func variancesOf(c *spec.Covariance, u uncertainty, errors []float64) []float64 {
	variances := make([]float64, len(errors))
	for j, e := range errors {
		switch {
		case e > 0:
			ratio := e / u.unitErrors[j]
			variances[j] = ratio * ratio
		case c.DegreesOfFreedom > 0:
			variances[j] = c.Deviation * c.Deviation
		default:
			variances[j] = 1
		}
	}
	return variances
}

// costNoise is about how far the errors in computing the models may put the objective off.
func (f *Fit) costNoise(all scatter) float64 {
	return 2 * max(1e-16, f.Residuals.Accuracy) * math.Sqrt(all.pearson/float64(all.count)) * math.Sqrt(all.size)
}

// noteUndetermined names the values that the data says nothing of, or that have no error for another reason.
func (f *Fit) noteUndetermined(s *minimum.Solution, u uncertainty) {
	if u.failure != "" {
		s.Notes.Add("%s", u.failure)
	}
	if len(u.jumps) > 0 {
		s.Notes.Add("there is no standard error for %s, where the model has no slope, as at the position of a jump; the fit is the same for %s",
			f.NamesOf(u.jumps), f.describePlateaus(s, u.jumps, func(int) float64 { return sameCost * s.Cost }))
	}
	if len(u.noEffect) > 0 {
		s.Notes.Add("the data does not determine %s: other values fit as well, so there is no standard error", f.NamesOf(u.noEffect))
	}
	if len(u.confounded) > 0 {
		s.Notes.Add("%s cannot be told apart: other combinations fit as well, so they have no standard errors; fix one, or simplify the model", f.NamesOf(u.confounded))
	}
	if len(u.steep) > 0 {
		s.Notes.Add("there is no standard error for %s, where the model's slope is not finite", f.NamesOf(u.steep))
	}
	if len(u.pinned) > 0 {
		s.Notes.Add("there is no standard error for %s, which the constraints hold in place", f.NamesOf(u.pinned))
	}
}

// noteBarelyDetermined names the values whose errors are too large for them to be of use. An error
// larger than its value is not enough, as an offset may be well known to be near
// zero: the bounds must rule out the other sign, or other values be to blame.
func (f *Fit) noteBarelyDetermined(s *minimum.Solution, u uncertainty, errors []float64) {
	var vague []int
	for j, c := range f.Codings {
		oneSign := c.Min >= 0 || c.Max <= 0
		if errors[j] > (c.Max-c.Min)/4 || errors[j] > math.Abs(s.Values[j]) && (oneSign || u.inflations[j] > 10) {
			vague = append(vague, j)
		}
	}
	if len(vague) > 0 {
		s.Notes.Add("the data barely determines %s: the standard error is larger than the value, or than a quarter of its range; fix a variable, simplify the model, or measure over a wider range",
			f.NamesOf(vague))
	}
}
