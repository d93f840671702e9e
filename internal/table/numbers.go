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
	doubtful  [2]*cell       // by notation, the first cell such as 1.234 that has its mark
	customary int            // the notation that goes with the file's separator
}

func newNumberReader(columns int, decimal string, separator rune) *numberReader {
	r := &numberReader{customary: one(separator == ';')}
	for i, n := range notations {
		if decimal == "" || decimal == n.mark {
			r.readings[i] = make([][]float64, columns)
		}
	}
	return r
}

func (r *numberReader) read(c cell, column int, keep bool) error {
	values := [2]float64{math.NaN(), math.NaN()}
	for i, n := range notations {
		if r.readings[i] != nil {
			values[i] = n.parse(c.text)
		}
	}
	if math.IsNaN(values[0]) && math.IsNaN(values[1]) {
		return r.refuse(c)
	}
	for i, x := range values {
		switch {
		case r.readings[i] == nil:
			continue
		case math.IsNaN(x):
			r.readings[i], r.witness = nil, &c
			continue
		case r.doubtful[i] == nil && strings.Contains(c.text, notations[i].mark):
			r.doubtful[i] = &c
		}
		if keep {
			r.readings[i][column] = append(r.readings[i][column], x)
		}
	}
	return nil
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
// follows the separator's custom if they do too, and otherwise refuses.
func (r *numberReader) columns() ([][]float64, error) {
	for i, reading := range r.readings {
		if reading == nil {
			return r.readings[1-i], nil
		}
	}
	if c := r.doubtful[1-r.customary]; c != nil {
		return nil, errorAt(c.line, `column %q: %q is %v with a decimal point and %v with a decimal comma; set data.decimal to "." or ","`,
			c.column, c.text, notations[0].parse(c.text), notations[1].parse(c.text))
	}
	return r.readings[r.customary], nil
}
