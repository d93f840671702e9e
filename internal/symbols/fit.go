package symbols

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/spec"
)

// Response is one "observed ~ model" of a fit.
type Response struct {
	Name            string // Observed as it was written
	Observed, Model *formula.Formula
	Sigma, Weight   *formula.Formula // nil if there is none
	Loss            spec.Loss

	ModelKey, SigmaKey, WeightKey string // for Errorf
}

// Roots lists the response's formulas.
func (r Response) Roots() []*formula.Formula {
	return slices.DeleteFunc([]*formula.Formula{r.Observed, r.Model, r.Sigma, r.Weight}, func(f *formula.Formula) bool { return f == nil })
}

// parseResponses reads what a run fits.
func parseResponses(responses []spec.Response) (parsed []Response, err error) {
	for _, written := range responses {
		r := Response{Name: written.Name(), Loss: written.Loss, ModelKey: written.ModelKey, SigmaKey: written.SigmaKey, WeightKey: written.WeightKey}
		r.Observed, r.Model, err = formula.ParseFit(r.ModelKey, written.Model)
		if err == nil && written.Sigma != "" {
			r.Sigma, err = formula.Parse(r.SigmaKey, written.Sigma)
		}
		if err == nil && written.Weight != "" {
			r.Weight, err = formula.Parse(r.WeightKey, written.Weight)
		}
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, r)
	}
	return parsed, nil
}
