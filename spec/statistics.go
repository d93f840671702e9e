package spec

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
)

// FitStatistics say how good a fit is. docs/fits.md defines each.
type FitStatistics struct {
	Rows              int      `json:"rows"`                   // with a weight above zero
	Observations      int      `json:"observations,omitempty"` // the values of all responses in those rows
	DegreesOfFreedom  int      `json:"degrees_of_freedom"`
	RSquared          *float64 `json:"r_squared"`            // nil if no response varies
	ResidualDeviation *float64 `json:"residual_deviation"`   // nil without degrees of freedom
	ChiSquare         *float64 `json:"chi_square,omitempty"` // if every response has a sigma, or is a count
	AIC               *float64 `json:"aic"`                  // nil for an exact fit, and under a robust loss
	BIC               *float64 `json:"bic"`

	Responses []ResponseStatistics `json:"responses,omitempty"` // if there are several

	// The rest is not given under a robust loss. A standard error is NaN, which JSON
	// shows as null, where the variable has none: the result's notes say why.
	StandardErrors Values       `json:"standard_errors,omitempty"`
	Intervals      Intervals    `json:"intervals,omitempty"`
	Correlations   Correlations `json:"correlations,omitempty"`
	Covariance     *Covariance  `json:"covariance,omitempty"`
}

// ResponseStatistics say how well one of several responses is fitted.
type ResponseStatistics struct {
	Response          string   `json:"response"`
	Rows              int      `json:"rows"`
	RSquared          *float64 `json:"r_squared"`
	ResidualDeviation *float64 `json:"residual_deviation"`
}

// Covariance is that of a fit's values, in the order of Values.Numbers. It is
// kept as a factor, since the matrix itself would lose half of the digits.
type Covariance struct {
	// Factor times its transpose is the matrix. A value that is held has an empty row.
	Factor [][]float64 `json:"factor"`

	// Undetermined has a row for each value too, if some have no standard error. Its
	// columns are the moves of which the matrix says nothing.
	Undetermined [][]float64 `json:"undetermined,omitempty"`

	// Groups is there if the rows of both leave out the zeros that a fit with many labels has.
	Groups *CovarianceGroups `json:"groups,omitempty"`

	// Deviation is that of the responses that have no sigma and are no counts, if there are any.
	// It was estimated from their residuals, with so many degrees of freedom.
	Deviation        float64 `json:"deviation,omitempty"`
	DegreesOfFreedom float64 `json:"degrees_of_freedom,omitempty"`
}

// CovarianceGroups says that only the first Shared columns are common to all rows. Each group has further columns of its own.
type CovarianceGroups struct {
	Shared int   `json:"shared"`
	Of     []int `json:"of"` // for each value
}

// Interval is the 95% confidence interval of a value. An end is nil where a bound comes first.
type Interval struct {
	Name      string // such as rate, x[3] or V[treated]
	Low, High *float64
}

// Intervals are, in JSON, an object of pairs.
type Intervals []Interval

// Of returns the interval of the named value.
func (is Intervals) Of(name string) (interval Interval, found bool) {
	at := slices.IndexFunc(is, func(i Interval) bool { return i.Name == name })
	if at < 0 {
		return Interval{}, false
	}
	return is[at], true
}

// MarshalJSON keeps the order.
func (is Intervals) MarshalJSON() ([]byte, error) {
	return marshalObject(len(is), func(i int) (string, any) { return is[i].Name, []*float64{is[i].Low, is[i].High} })
}

// UnmarshalJSON keeps the order.
func (is *Intervals) UnmarshalJSON(text []byte) error {
	*is = nil
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		var ends [2]*float64
		err := json.Unmarshal(raw, &ends)
		*is = append(*is, Interval{name, ends[0], ends[1]})
		return err
	})
}

// Correlation is one value's correlation with each that has a standard error.
type Correlation struct {
	Name string
	With Values
}

// Correlations are, in JSON, an object of objects.
type Correlations []Correlation

// Of returns the correlations of the named value, as in Of("a").Number("b"), or nil if it has none.
func (cs Correlations) Of(name string) Values {
	at := slices.IndexFunc(cs, func(c Correlation) bool { return c.Name == name })
	if at < 0 {
		return nil
	}
	return cs[at].With
}

// CorrelatedPair is two values and their correlation.
type CorrelatedPair struct {
	First  string  `json:"first"`
	Second string  `json:"second"`
	R      float64 `json:"r"`
}

// Strongest lists at most so many pairs whose correlation, of either sign, is above some size. The strongest is first.
func (cs Correlations) Strongest(most int, least float64) (pairs []CorrelatedPair) {
	for i, c := range cs {
		for _, other := range c.With[min(i+1, len(c.With)):] {
			if len(other.Numbers) == 1 && math.Abs(other.Numbers[0]) > least {
				pairs = append(pairs, CorrelatedPair{c.Name, other.Name, other.Numbers[0]})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b CorrelatedPair) int { return cmp.Compare(math.Abs(b.R), math.Abs(a.R)) })
	return pairs[:min(most, len(pairs))]
}

// MarshalJSON keeps the order.
func (cs Correlations) MarshalJSON() ([]byte, error) {
	return marshalObject(len(cs), func(i int) (string, any) { return cs[i].Name, cs[i].With })
}

// UnmarshalJSON keeps the order.
func (cs *Correlations) UnmarshalJSON(text []byte) error {
	*cs = nil
	return unmarshalObject(text, func(name string, raw json.RawMessage) error {
		*cs = append(*cs, Correlation{Name: name})
		return json.Unmarshal(raw, &(*cs)[len(*cs)-1].With)
	})
}
