package table

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

type cell struct {
	text         string
	line, column int
}

// numberReader reads cells in the notation that goes with the file's separator,
// until one such as 1.5 or 1,5 settles which the file has.
type numberReader struct {
	table    *Table
	notation int
	settled  bool
	witness  *cell    // the cell that settled it
	doubtful [2]*cell // by notation, the first cell such as 1.234 that has its mark and suits both
	grouped  bool     // a cell such as 1.234,5 has shown that points part thousands
	misread  bool     // a doubtful cell was read in the notation that lost
}

func newNumberReader(t *Table, decimal string) *numberReader {
	if decimal == "" {
		return &numberReader{table: t, notation: one(t.Separator == ';')}
	}
	return &numberReader{table: t, notation: one(decimal == ","), settled: true, grouped: decimal == ","}
}

func (r *numberReader) read(c cell) (float64, error) {
	n := &notations[r.notation]
	x := n.parse(c.text)
	if math.IsNaN(x) || strings.Contains(c.text, n.group) {
		return r.weigh(c)
	}
	if r.settled || !strings.Contains(c.text, n.mark) || r.doubtful[r.notation] != nil && n.couldBeThousands(c.text) {
		return x, nil // It tells nothing new.
	}
	return r.weigh(c)
}

// weigh reads a cell in both notations, and notes what it tells of the file's.
func (r *numberReader) weigh(c cell) (float64, error) {
	values := [2]float64{notations[point].parse(c.text), notations[comma].parse(c.text)}
	suits, suitsOther := !math.IsNaN(values[r.notation]), !math.IsNaN(values[1-r.notation])
	switch {
	case !suits && (r.settled || !suitsOther):
		return 0, r.refuse(c)
	case suits && suitsOther:
		if i := one(strings.Contains(c.text, ",")); r.doubtful[i] == nil {
			r.doubtful[i] = new(c)
		}
	case !r.settled:
		r.settled, r.witness = true, new(c)
		if !suits {
			r.notation, r.misread = 1-r.notation, r.doubtful != [2]*cell{}
		}
	}
	r.grouped = r.grouped || math.IsNaN(values[point]) && strings.Contains(c.text, ".")
	return values[r.notation], nil
}

var dateOrTime = regexp.MustCompile(`^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\d+:\d\d)\b`)

func (r *numberReader) refuse(c cell) error {
	switch {
	case isNumber(c.text) && r.witness != nil:
		return r.errorAt(c, "has another decimal mark than %q on line %d", r.witness.text, r.witness.line)
	case isNumber(c.text):
		return r.errorAt(c, "does not have the decimal mark that data.decimal names")
	case dateOrTime.MatchString(c.text):
		return r.errorAt(c, "is a date or a time, not a number; use a column of plain numbers, such as the days or seconds since the start")
	default:
		return r.errorAt(c, "is not a number; if it marks a missing value, list it under data.missing")
	}
}

// doubt refuses a file whose notation is still open. Where only cells such as
// 1,234 bear on it, it follows the separator's custom if they do too. One slip of
// a comma must not multiply 1.250 by a thousand, so that takes a cell such as
// 1.234,5 as well; in a workbook, whose own numbers have points, nothing does.
func (r *numberReader) doubt() error {
	c, fix := r.doubtful[1-r.notation], `set data.decimal to "." or ","`
	if r.notation == comma && r.table.Sheet != "" {
		fix = "store the column as numbers, not as text"
	} else if r.settled && (r.notation == point || r.grouped) {
		return nil
	}
	if c == nil {
		return nil
	}
	return r.errorAt(*c, "is %v with a decimal point and %v with a decimal comma; %s", notations[point].parse(c.text), notations[comma].parse(c.text), fix)
}

func (r *numberReader) errorAt(c cell, format string, args ...any) error {
	place := fmt.Sprint("column ", c.column+1)
	if r.table.Sheet != "" {
		letters, _ := excelize.ColumnNumberToName(c.column + 1) // The column is one of a sheet.
		place = fmt.Sprintf("sheet %q, row %d, column %s", r.table.Sheet, c.line, letters)
	}
	return errorAt(c.line, "%s (%q): %.40q %s", place, r.table.Header[c.column], c.text, fmt.Sprintf(format, args...))
}
