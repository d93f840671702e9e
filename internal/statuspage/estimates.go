package statuspage

import (
	"fmt"
	"math"
	"sort"
	"strings"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// liveElements is the most numbers in a table of a view that is sent every second. The last view has them all.
	liveElements = 2000
	// longestTabulated is the longest plain array whose elements get a row each. A longer one is a list in one row.
	longestTabulated = 12
)

// estimate is a row of a table of values, rounded as the terminal rounds it.
type estimate struct {
	Name     string  `json:"name"`
	Text     string  `json:"text"`
	List     string  `json:"list,omitempty"` // "array" or "ordering", if the text is all of its numbers
	Error    string  `json:"error,omitempty"`
	Interval string  `json:"interval,omitempty"`
	Bounds   *bounds `json:"bounds,omitempty"`

	value, element int // its place among the values; value is -1 in a row that counts those left out
	variable       spec.Variable
}

type bounds struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	Log bool    `json:"log,omitempty"`
}

// estimator makes the rows of some values, with their declarations, standard errors and intervals. Any of those may be nil.
type estimator struct {
	variables []spec.Variable
	errors    spec.Values
	intervals spec.Intervals
}

// rows has up to so many of the values' numbers, and says where it leaves some out.
func (e estimator) rows(values spec.Values, most int) (rows []estimate) {
	variables, errors, intervals := map[string]spec.Variable{}, map[string][]float64{}, map[string]spec.Interval{}
	for _, v := range e.variables {
		variables[v.Name] = v
	}
	for _, v := range e.errors {
		errors[v.Name] = v.Numbers
	}
	for _, i := range e.intervals {
		intervals[i.Name] = i
	}
	share := fairShare(values, most)
	for k, v := range values[:min(len(values), most)] {
		variable, isDeclared := variables[v.Name]
		row := estimate{Name: v.Name, value: k, variable: variable}
		if isDeclared && !v.IsText() && !variable.IsPermutation() {
			row.Bounds = &bounds{variable.Min, variable.Max, variable.Scale == "log"}
		}
		if variable.IsPermutation() {
			row.List = "ordering"
		} else if len(v.Numbers) > longestTabulated && !v.IsPerLabel() && !v.IsText() && errors[v.Name] == nil {
			row.List = "array"
		}
		if row.List != "" {
			row.Text = row.textIn(values, share)
			rows = append(rows, row)
			continue
		}
		for i, x := range v.Numbers[:min(len(v.Numbers), share)] {
			row, standardError := row, math.NaN()
			if i < len(errors[v.Name]) && !math.IsNaN(errors[v.Name][i]) {
				standardError = errors[v.Name][i]
				row.Error = digits.Error(standardError)
			}
			row.Name, row.Text, row.element = v.ElementName(i), elementText(v, i, standardError, variable), i
			if interval, found := intervals[row.Name]; found {
				row.Interval = digits.Interval(interval, x, standardError)
			}
			rows = append(rows, row)
		}
		if len(v.Numbers) > share {
			rows = append(rows, estimate{Name: v.Name, Text: andMore(len(v.Numbers) - share), value: -1})
		}
	}
	if len(values) > most {
		rows = append(rows, estimate{Text: andMore(len(values) - most), value: -1})
	}
	return rows
}

// fairShare is the most numbers of any one value that keep all within a total. So a long array never crowds out what follows it.
func fairShare(values spec.Values, total int) int {
	longest := 0
	for _, v := range values {
		longest = max(longest, len(v.Numbers))
	}
	return max(1, sort.Search(longest, func(share int) bool {
		count := 0
		for _, v := range values {
			count += min(len(v.Numbers), share+1)
		}
		return count > total
	}))
}

// textIn is the row's text at some point, with up to so many numbers of any one value.
func (e estimate) textIn(point spec.Values, share int) string {
	switch {
	case e.value < 0:
		return e.Text
	case e.element >= share:
		return "…"
	}
	v := point[e.value]
	if e.List == "" {
		return elementText(v, e.element, math.NaN(), e.variable)
	}
	texts := make([]string, min(len(v.Numbers), share))
	for i := range texts {
		texts[i] = elementText(v, i, math.NaN(), e.variable)
	}
	if len(v.Numbers) > share {
		texts = append(texts, andMore(len(v.Numbers)-share))
	}
	return strings.Join(texts, ", ")
}

func elementText(v spec.Value, i int, standardError float64, variable spec.Variable) string {
	switch {
	case v.IsText():
		return v.Text(i)
	case math.IsNaN(v.Numbers[i]):
		return "not finite"
	}
	return digits.Value(v.Numbers[i], standardError, variable)
}

func andMore(count int) string { return fmt.Sprintf("… and %d more", count) }

// objectiveText is the objective, with its standard error if it is noisy. It is empty if no point has been finite.
func objectiveText(r *spec.Result) string {
	switch {
	case math.IsNaN(r.Objective):
		return ""
	case r.Estimate != nil && r.Estimate.StandardError != nil:
		return digits.WithError(r.Objective, *r.Estimate.StandardError, spec.Variable{})
	}
	return digits.Objective(r.Objective)
}

// addEstimates gives the view its tables of the answer.
func (v *view) addEstimates(variables []spec.Variable) {
	r, most := &v.Result, liveElements
	if v.Last {
		most = math.MaxInt
	}
	ofVariables := estimator{variables: variables}
	if r.Fit != nil {
		ofVariables.errors, ofVariables.intervals = r.Fit.StandardErrors, r.Fit.Intervals
	}
	v.Objective, v.Variables, v.Outputs = objectiveText(r), ofVariables.rows(r.Variables, most), estimator{}.rows(r.Outputs, most)
	if r.Report != nil {
		v.Report = estimator{errors: r.Report.StandardErrors}.rows(r.Report.Values, most)
	}
}
