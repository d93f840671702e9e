package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// ReadNewRows reads the run's matrices, and every row of a table that has the needed
// columns. A missing value is NaN. It also returns those optional ones that the table lacks.
func ReadNewRows(run *spec.Run, needed, optional []formula.Use) (data Data, absent []formula.Use, err error) {
	if _, err := readMatrices(run); err != nil {
		return Data{}, nil, err
	}
	err = withTable(run, namesOf(slices.Concat(needed, optional)), func(t *table.Table, cells cells) (err error) {
		uses := slices.Clone(needed)
		for _, use := range optional {
			header := run.Data.Columns[use.Name]
			at, err := t.Find(cmp.Or(header, use.Name))
			switch {
			case err != nil:
				return err
			case at >= 0:
				uses = append(uses, use)
			case header != "" || !formula.IsConstant(use.Name):
				absent = append(absent, use)
			}
		}
		data, err = parseData(run, t, cells, uses, predicting)
		return err
	})
	return data, absent, err
}

// mostRepeatedRows bounds the rows that ForEachLabel makes.
const mostRepeatedRows = 10_000_000

// ForEachLabel repeats the rows for each of some labels, which it puts in a new first column.
func (d Data) ForEachLabel(name string, labels []string) (Data, error) {
	if d.Rows()*len(labels) > mostRepeatedRows {
		return Data{}, &spec.Error{File: d.file, Message: fmt.Sprintf(
			"%d rows for each of %d labels are more than %d; give the table a column %q", d.Rows(), len(labels), mostRepeatedRows, name)}
	}
	repeated := d
	var codes []float64
	for code := range labels {
		codes = append(codes, slices.Repeat([]float64{float64(code)}, d.Rows())...)
	}
	repeated.Columns = []Column{{name, codes, labels}}
	for _, c := range d.Columns {
		repeated.Columns = append(repeated.Columns, Column{c.Name, slices.Repeat(c.Numbers, len(labels)), c.Labels})
	}
	return repeated, nil
}

// WithFirstRows adds some columns of other data, in which each row has the value of its trajectory's first row there.
// The two count their labels alike.
func (d Data) WithFirstRows(other Data, uses []formula.Use, o *symbols.ODE) Data {
	firstRows := map[float64]int{}
	groupOf := func(groups Column, row int) float64 {
		if groups.Labels == nil {
			return 0
		}
		return groups.Numbers[row]
	}
	groups, _ := d.LabelsOf(o.By)
	otherGroups, _ := other.LabelsOf(o.By)
	for _, rows := range other.trajectories(o) {
		firstRows[groupOf(otherGroups, rows[0])] = rows[0]
	}
	d.Columns = slices.Clone(d.Columns)
	for _, c := range other.Only(uses) {
		numbers := slices.Repeat([]float64{math.NaN()}, d.Rows())
		for row := range numbers {
			if first, found := firstRows[groupOf(groups, row)]; found {
				numbers[row] = c.Numbers[first]
			}
		}
		d.Columns = append(d.Columns, Column{c.Name, numbers, c.Labels})
	}
	return d
}
