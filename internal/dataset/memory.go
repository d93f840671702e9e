package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// inMemory is a Go caller's table, whose shape spec has checked. It is only read.
type inMemory []spec.Column

// header returns a table with no rows, in which to look names up.
func (m inMemory) header() *table.Table {
	t := new(table.Table)
	for _, c := range m {
		t.Header = append(t.Header, c.Name)
	}
	return t
}

// Contents says whether each column has numbers or text.
func (m inMemory) Contents(table.Options) (contents []table.Content, _ error) {
	for _, c := range m {
		content := table.Numeric
		if len(c.Text) > 0 {
			content = table.Textual
		}
		contents = append(contents, content)
	}
	return contents, nil
}

// Numbers copies the given columns. Of the options, only Gaps and Labels apply.
func (m inMemory) Numbers(places []int, options table.Options) (numbers table.Numbers, err error) {
	if len(places) == 0 {
		return table.Numbers{}, nil
	}
	keep := make([]bool, m[0].Len())
	for row := range keep {
		keep[row] = true
		for i, at := range places {
			keep[row] = keep[row] && (options.Gaps || !isMissing(m[at], row, options.Labels[i]))
		}
		if keep[row] {
			numbers.Lines.Add(row + 1)
		} else {
			numbers.Dropped.Add(row + 1)
		}
	}
	columns := make([]Column, len(places))
	for i, at := range places {
		if labels := options.Labels[i]; labels != nil {
			columns[i].Numbers, err = labelCodes(m[at], keep, labels)
		} else {
			columns[i].Numbers, err = m[at].Numbers, checkNumbers(m[at])
		}
		if err != nil {
			return table.Numbers{}, err
		}
	}
	if numbers.Lines.Len() == 0 {
		return table.Numbers{}, memoryError("each of the %d rows of the data has a missing value", len(keep))
	}
	for _, c := range keepRows(columns, keep, numbers.Lines.Len()) {
		numbers.Columns = append(numbers.Columns, c.Numbers)
	}
	return numbers, nil
}

func isMissing(c spec.Column, row int, labels *table.Labels) bool {
	if len(c.Text) > 0 {
		return c.Text[row] == "" && (labels == nil || !slices.Contains(labels.Meant, ""))
	}
	return math.IsNaN(c.Numbers[row])
}

func checkNumbers(c spec.Column) error {
	if len(c.Text) > 0 {
		return memoryError("the column %q has Text where a number is needed; give it Numbers", c.Name)
	}
	if row := slices.IndexFunc(c.Numbers, func(x float64) bool { return math.IsInf(x, 0) }); row >= 0 {
		return memoryError("the column %q is infinite in row %d of the data; a missing value is NaN", c.Name, row+1)
	}
	return nil
}

// labelCodes numbers the labels of the rows to keep from 0: those that are known, and then the others in the order of their first rows.
func labelCodes(c spec.Column, keep []bool, labels *table.Labels) ([]float64, error) {
	codes, known := make([]float64, len(keep)), map[string]int{}
	labels.Texts = slices.Clone(labels.Known)
	for code, text := range labels.Known {
		known[text] = code
	}
	for row := range codes {
		if !keep[row] || isMissing(c, row, labels) {
			codes[row] = math.NaN()
			continue
		}
		text := labelOf(c, row)
		code, isKnown := known[text]
		if !isKnown {
			code, labels.Texts = len(labels.Texts), append(labels.Texts, text)
			known[text] = code
		}
		switch {
		case labels.Classes && code == table.MaxClasses:
			return nil, memoryError("the column %q has more than %d different labels, which is too many classes", c.Name, table.MaxClasses)
		case code == table.MaxLabels:
			return nil, memoryError("the column %q has more than %d different labels", c.Name, table.MaxLabels)
		}
		codes[row] = float64(code)
	}
	return codes, nil
}

func labelOf(c spec.Column, row int) string {
	switch {
	case len(c.Text) > 0:
		return c.Text[row]
	case c.Numbers[row] == 0: // Of either sign.
		return "0"
	}
	return strconv.FormatFloat(c.Numbers[row], 'f', -1, 64)
}

func memoryError(format string, args ...any) error {
	return &spec.Error{Message: fmt.Sprintf(format, args...)}
}
