package minimum

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// Report is the formulas whose values at the answer go into the result.
type Report []reported

// reported is an entry of report.
type reported struct {
	shape  spec.Value // with no numbers
	series formula.Series
	rows   []int // the first of each label, if it has a value for each
}

// BindReport binds the entries of report in the scope of the objective.
func BindReport(s *formula.Scope, data dataset.Data, variables []spec.Variable, formulas symbols.Formulas) (report Report, err error) {
	for _, d := range formulas.Report {
		v, isArray, err := s.BindEach(d.Formula)
		if err != nil {
			return nil, err
		}
		if _, err := s.Program(s.Sum(v)); err != nil { // That checks its indices.
			return nil, err
		}
		entry := reported{shape: spec.Value{Name: d.Name, IsArray: isArray}, series: s.Series(v)}
		if v.UsesRows() {
			inputs := data.Only(symbols.ColumnUses(variables, formulas.Let, d.Formula))
			labels, rows := labelsThatDecide(inputs)
			entry.shape, entry.rows = entry.shape.WithLabels(labels), rows
			if entry.rows == nil {
				return nil, symbols.Errorf("report."+d.Name, "%s differs from row to row, and report takes one value, or one for each label; for a value in each row, see coordinator predict", d.Name)
			}
		}
		report = append(report, entry)
	}
	return report, nil
}

// labelsThatDecide finds a column of labels in each of which all the columns are constant. It gives each label's first row.
func labelsThatDecide(columns []dataset.Column) (labels []string, firstRows []int) {
	for _, by := range columns {
		if by.Labels == nil {
			continue
		}
		labels, firstRows = nil, nil
		firstOf, decides := map[float64]int{}, true
		for row, label := range by.Numbers {
			if slices.ContainsFunc(columns, func(c dataset.Column) bool { return math.IsNaN(c.Numbers[row]) }) {
				continue
			}
			first, seen := firstOf[label]
			if !seen {
				first, firstOf[label] = row, row
				labels, firstRows = append(labels, by.Labels[int(label)]), append(firstRows, row)
			}
			decides = decides && !slices.ContainsFunc(columns, func(c dataset.Column) bool { return c.Numbers[row] != c.Numbers[first] })
		}
		if decides {
			return labels, firstRows
		}
	}
	return nil, nil
}

// At is the report at some values, or nil if it has no entries. errorOf may be nil. It
// gives the standard error of a number that has these slopes by the values.
func (r Report) At(values []float64, errorOf func(slopes []float64) float64) *spec.Report {
	if len(r) == 0 {
		return nil
	}
	report := &spec.Report{}
	for _, entry := range r {
		value, standardError := entry.shape, entry.shape
		add := func(x float64, gradient *formula.Gradient) bool {
			e := math.NaN()
			if !core.IsFinite(x) {
				x = math.NaN()
			} else if errorOf != nil {
				e = errorOf(gradient.Slopes)
			}
			value.Numbers, standardError.Numbers = append(value.Numbers, x), append(standardError.Numbers, e)
			return true
		}
		if entry.rows == nil {
			entry.series.Differentiate(values)(add)
		}
		for _, row := range entry.rows {
			entry.series.DifferentiateRows(values, row, row+1)(add)
		}
		report.Values = append(report.Values, value)
		if errorOf != nil {
			report.StandardErrors = append(report.StandardErrors, standardError)
		}
	}
	return report
}
