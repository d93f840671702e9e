package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// notation is a way to write numbers: 1,234.5 or 1.234,5.
type notation struct {
	mark    string
	pattern *regexp.Regexp
	plain   *strings.Replacer
}

func newNotation(mark, group string) notation {
	const gaps = " '\u2019\u00a0\u202f"
	whole := `(?:\d+|[1-9]\d{0,2}(?:[` + group + gaps + `]\d{3})+)`
	pairs := []string{mark, ".", group, "", "\u2212", "-"}
	for _, gap := range gaps {
		pairs = append(pairs, string(gap), "")
	}
	return notation{
		mark:    mark,
		pattern: regexp.MustCompile(`^[-+\x{2212}]?(?:` + whole + `(?:[` + mark + `]\d*)?|[` + mark + `]\d+)(?:[eE][-+\x{2212}]?\d+)?$`),
		plain:   strings.NewReplacer(pairs...),
	}
}

var notations = [2]notation{newNotation(".", ","), newNotation(",", ".")}

// parse returns NaN for what is no finite number in this notation.
func (n notation) parse(text string) float64 {
	if !n.pattern.MatchString(text) {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(n.plain.Replace(text), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func isNumber(text string) bool {
	return !math.IsNaN(notations[0].parse(text)) || !math.IsNaN(notations[1].parse(text))
}

type cell struct {
	text   string
	line   int
	column string
}

// numberReader reads every cell in both notations, until a cell such as 1.5 or
// 1,5 rules one of them out.
type numberReader struct {
	readings  [2][][]float64 // by notation; nil once ruled out
	witness   *cell          // the cell that ruled one out
	doubtful  [2]*cell       // by notation, the first cell such as 1.234 that has its mark and suits both
	grouped   bool           // a cell such as 1.234,5 has shown that points part thousands
	customary int            // the notation that goes with the file's separator
}

func newNumberReader(columns int, decimal string, separator rune) *numberReader {
	r := &numberReader{customary: one(separator == ';'), grouped: decimal == ","}
	for i, n := range notations {
		if decimal == "" || decimal == n.mark {
			r.readings[i] = make([][]float64, columns)
		}
	}
	return r
}

func (r *numberReader) read(c cell, column int, keep bool) error {
	values := [2]float64{notations[0].parse(c.text), notations[1].parse(c.text)}
	suits := func(i int) bool { return r.readings[i] != nil && !math.IsNaN(values[i]) }
	if !suits(0) && !suits(1) {
		return r.refuse(c)
	}
	r.grouped = r.grouped || math.IsNaN(values[0]) && strings.Contains(c.text, ".")
	for i, x := range values {
		if r.doubtful[i] == nil && !math.IsNaN(values[0]+values[1]) && strings.Contains(c.text, notations[i].mark) {
			r.doubtful[i] = new(c)
		}
		if suits(i) && keep {
			r.readings[i][column] = append(r.readings[i][column], x)
		} else if !suits(i) && r.readings[i] != nil {
			r.readings[i], r.witness = nil, new(c)
		}
	}
	return nil
}

func (r *numberReader) gap(column int) {
	for _, reading := range r.readings {
		if reading != nil {
			reading[column] = append(reading[column], math.NaN())
		}
	}
}

func (r *numberReader) refuse(c cell) error {
	switch {
	case !isNumber(c.text):
		return errorAt(c.line, "column %q: %.40q is not a number; if it marks a missing value, list it under data.missing", c.column, c.text)
	case r.witness != nil:
		return errorAt(c.line, "column %q: %q has another decimal mark than %q on line %d", c.column, c.text, r.witness.text, r.witness.line)
	default:
		return errorAt(c.line, "column %q: %q does not have the decimal mark that data.decimal names", c.column, c.text)
	}
}

// columns settles the notation. Where only cells such as 1,234 bear on it, it
// follows the separator's custom if they do too. One slip of a comma must not
// multiply 1.250 by a thousand, so that takes a cell such as 1.234,5 as well.
func (r *numberReader) columns() ([][]float64, error) {
	var doubt *cell
	chosen := r.customary
	switch {
	case r.readings[1] == nil:
		chosen = 0
	case r.readings[0] == nil && r.grouped:
		chosen = 1
	case r.readings[0] == nil:
		chosen, doubt = 1, r.doubtful[0]
	default:
		doubt = r.doubtful[1-chosen]
	}
	if doubt != nil {
		return nil, errorAt(doubt.line, `column %q: %q is %v with a decimal point and %v with a decimal comma; set data.decimal to "." or ","`,
			doubt.column, doubt.text, notations[0].parse(doubt.text), notations[1].parse(doubt.text))
	}
	return r.readings[chosen], nil
}
