package fit

import (
	"math"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/spec"
)

// statistics describes a solution, and adds to its notes.
func (f *Fit) statistics(s *minimum.Solution) *spec.FitStatistics {
	response, residual := f.momentsOf(f.response, s.Values), f.momentsOf(f.Residuals.Residual, s.Values)
	u := f.uncertaintyAt(s)
	stats := &spec.FitStatistics{
		Rows: residual.rows, DegreesOfFreedom: max(0, residual.rows-u.fitted),
		RSquared: core.IfFinite(1 - residual.square/response.about),
	}
	if stats.DegreesOfFreedom == 0 {
		s.Notes.Add("there are no more rows than variables, so the data cannot test the fit, and it has no standard errors")
		return stats
	}
	stats.ResidualDeviation = core.IfFinite(math.Sqrt(residual.square / float64(stats.DegreesOfFreedom)))
	f.noteUndetermined(s, u)
	if f.definition.Formulas.Responses[0].Loss.Name != "squared" {
		s.Notes.Add("there are no standard errors under the %s loss: their formula holds only for least squares, and outliers would inflate it", f.definition.Formulas.Responses[0].Loss.Name)
		return stats
	}
	if stats.ResidualDeviation == nil {
		return stats
	}
	errors := make([]float64, len(s.Values))
	for j, unitError := range u.unitErrors {
		errors[j] = *stats.ResidualDeviation * unitError
	}
	if exact := residual.square <= 1e-20*response.square; !exact {
		f.withdrawFalseErrors(s, u, errors, residual.square/float64(stats.DegreesOfFreedom))
		f.noteBarelyDetermined(s, u, errors)
	}
	stats.StandardErrors = f.Values(errors)
	return stats
}

// noteUndetermined names the values that the data says nothing of, or that have no error for another reason.
func (f *Fit) noteUndetermined(s *minimum.Solution, u uncertainty) {
	if u.failure != "" {
		s.Notes.Add("%s", u.failure)
	}
	if len(u.jumps) > 0 {
		s.Notes.Add("there is no standard error for %s, where the model has no slope, as at the position of a jump; the fit is the same for %s",
			f.NamesOf(u.jumps), f.describePlateaus(s, u.jumps, sameCost*s.Cost))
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

// moments are weighted sums over the rows that have a weight.
type moments struct {
	rows          int
	weight, mean  float64
	about, square float64 // sums of squares: about the mean, and about zero
}

// momentsOf follows West (1979), whose sums do not cancel.
func (f *Fit) momentsOf(series formula.Series, values []float64) (m moments) {
	for from, to := range f.Data.Blocks {
		weights := f.Residuals.Weight.Rows(nil, from, to)
		for i, x := range series.Rows(values, from, to) {
			if w, gap := weights[i], x-m.mean; w > 0 {
				m.rows, m.weight, m.square = m.rows+1, m.weight+w, m.square+w*x*x
				m.mean += gap * (w / m.weight)
				m.about += w * gap * (x - m.mean)
			}
		}
	}
	return m
}
