package table

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"golang.org/x/text/width"
)

// numberReader reads cells in the notation that goes with the file's separator,
// until one such as 1.5 or 1,5 settles which the file has.
type numberReader struct {
	table    *Table
	notation int
	settled  bool
	witness  *cell    // the cell that settled the notation
	doubtful [2]*cell // by notation, the first cell such as 1.234 that has its mark and suits both
	grouped  bool     // a cell such as 1.234,5 has shown that points part thousands
	misread  bool     // a doubtful cell was read in the notation that lost
	scales   []scale  // of each column
}

// scale is the last line with a percentage, and with a plain number above 1.
type scale struct{ percent, plain int }

func newNumberReader(t *Table) *numberReader {
	r := &numberReader{table: t, notation: one(t.Separator == ';'), scales: make([]scale, len(t.Header))}
	if t.format.Decimal != "" {
		r.notation, r.settled, r.grouped = one(t.format.Decimal == ","), true, t.format.Decimal == ","
	}
	return r
}

// read returns a cell's number. It refuses a column such as 12%, 13, in which a percent sign may have been forgotten.
func (r *numberReader) read(c cell) (float64, error) {
	x, err := r.parse(c)
	if err != nil {
		return 0, err
	}
	seen := &r.scales[c.column]
	if strings.HasSuffix(c.text, "%") {
		seen.percent = c.line
	} else if math.Abs(x) > 1 {
		seen.plain = c.line
	}
	if seen.percent > 0 && seen.plain > 0 {
		return 0, r.table.errorIn(c, "is in a column with a percent sign on line %d and none on line %d; write all its numbers alike", seen.percent, seen.plain)
	}
	return x, nil
}

func (r *numberReader) parse(c cell) (float64, error) {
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

var accountsNegative = regexp.MustCompile(`^(?:\(\d[\d.,]*\)|\d[\d.,]*-)$`)

func (r *numberReader) refuse(c cell) error {
	switch {
	case isNumber(c.text) && r.witness != nil:
		return r.table.errorIn(c, "has another decimal mark than %q on line %d", r.witness.text, r.witness.line)
	case isNumber(c.text):
		return r.table.errorIn(c, "does not have the decimal mark that %s.decimal names", r.table.format.Key)
	case isMoment(c.text) || dateOrTime.MatchString(c.text):
		elapsed := fmt.Sprintf("to count the days, hours, minutes or seconds since the earliest, write data.elapsed: {%s: days}", r.table.Header[c.column])
		return r.table.errorIn(c, "is a date or a time, not a number; %s", r.table.format.advise(elapsed, "a spreadsheet may have converted it"))
	case accountsNegative.MatchString(c.text):
		return r.table.errorIn(c, "may be a negative number; write it with a minus sign in front")
	case isNumber(width.Narrow.String(c.text)):
		return r.table.errorIn(c, "has full-width characters; write it as %s", width.Narrow.String(c.text))
	default:
		return r.table.refuse(c, "is not a number")
	}
}

// doubt refuses a file whose decimal mark is still unknown. A cell such as 1,234
// that uses the separator's usual mark is read with it. Points are taken to part
// thousands only if a cell such as 1.234,5 shows it, so that one mistyped comma
// cannot turn 1.250 into 1250; and never in a workbook, whose own numbers have points.
func (r *numberReader) doubt() error {
	format := r.table.format
	c, fix := r.doubtful[1-r.notation], format.advise("set "+format.Key+`.decimal to "." or ","`, "write it with a fourth decimal, or with no mark between thousands")
	if r.notation == comma && r.table.Sheet != "" {
		fix = "store the column as numbers, not as text"
	} else if r.settled && (r.notation == point || r.grouped) {
		return nil
	}
	if c == nil {
		return nil
	}
	return r.table.errorIn(*c, "is %v with a decimal point and %v with a decimal comma; %s", notations[point].parse(c.text), notations[comma].parse(c.text), fix)
}
