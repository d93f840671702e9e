package statuspage

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// mostEstimates is the most rows in a table of values.
const mostEstimates = 300

// estimates are the first numbers of some values, one for each row of a table.
type estimates struct {
	Rows []estimate `json:"rows"`
	Cut  bool       `json:"cut,omitempty"` // there are more
}

type estimate struct {
	Name     string     `json:"name"`
	Value    any        `json:"value"` // as elementOf gives it
	Error    *float64   `json:"error"`
	Interval []*float64 `json:"interval,omitempty"`

	// Of a variable.
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	Log bool    `json:"log,omitempty"`
}

// elementOf is one element of a value: a text, a finite number, or null.
func elementOf(v spec.Value, i int) any {
	if v.IsText() {
		return v.Text(i)
	}
	return core.IfFinite(v.Numbers[i])
}

func estimatesOf(values, errors spec.Values, intervals spec.Intervals, variables []spec.Variable) estimates {
	all, declared := estimates{Rows: []estimate{}}, map[string]spec.Variable{}
	for _, v := range variables {
		declared[v.Name] = v
	}
	for _, v := range values {
		variable, errors := declared[v.Name], errors.Array(v.Name)
		for i := range v.Numbers {
			if len(all.Rows) == mostEstimates {
				all.Cut = true
				return all
			}
			e := estimate{Name: v.ElementName(i), Value: elementOf(v, i), Min: variable.Min, Max: variable.Max, Log: variable.Scale == "log"}
			if i < len(errors) {
				e.Error = core.IfFinite(errors[i])
			}
			if interval, found := intervals.Of(e.Name); found {
				e.Interval = []*float64{interval.Low, interval.High}
			}
			all.Rows = append(all.Rows, e)
		}
	}
	return all
}

// addEstimates gives the view its tables of the answer, in place of the result's parts that may be large.
func (v *view) addEstimates(variables []spec.Variable) {
	const mostPairs, leastCorrelation = 20, 0.1
	var fit spec.FitStatistics
	if v.Result.Fit != nil {
		fit = *v.Result.Fit
		v.Result.Fit = &fit
	}
	v.Variables = estimatesOf(v.Result.Variables, fit.StandardErrors, fit.Intervals, variables)
	if v.Result.Outputs != nil {
		v.Outputs = new(estimatesOf(v.Result.Outputs, nil, nil, nil))
	}
	if report := v.Result.Report; report != nil {
		v.Report = new(estimatesOf(report.Values, report.StandardErrors, nil, nil))
	}
	v.Correlations = fit.Correlations.Strongest(mostPairs, leastCorrelation)
	fit.Correlations, fit.Covariance = nil, nil
}
