package table

import (
	"encoding/csv"
	"slices"
	"strings"
)

const (
	maxPreamble    = 1000    // lines above the header
	maxTopBytes    = 2 << 20 // the search for the header ends past these
	maxHeaderLines = 20      // a quoted name may have line breaks
)

// findHeader returns the line with the most merit under any separator; among
// equals, that of the earlier separator.
func findHeader(lines, wanted []string) (best candidate, separator rune) {
	for _, s := range "\t;,| " {
		candidates := make([]candidate, len(lines))
		for i := range lines {
			candidates[i] = lineCandidate(lines, i, s, wanted)
		}
		if c := likeliest(candidates, s != ' '); slices.Compare(c.merit, best.merit) > 0 {
			best, separator = c, s
		}
	}
	return best, separator
}

// likeliest prefers, in this order: more wanted names; numbers below it, before
// any line with as many names; no comment sign; when no name is found and cells
// are not mere words, more of them; an earlier line. It has no names if all are empty.
func likeliest(candidates []candidate, byWidth bool) (best candidate) {
	for i, c := range candidates {
		c.merit = []int{c.found, one(c.heads(candidates[i+1:])), one(!c.commented), one(c.found == 0 && byWidth) * len(c.names)}
		if len(c.names) > 0 && slices.Compare(c.merit, best.merit) > 0 {
			best = c
		}
	}
	return best
}

// candidate is a line, read as if it were the header.
type candidate struct {
	names              []string
	width              int // with any empty cells at its end
	line               int // on which it ends
	found              int
	commented, numeric bool
	merit              []int
}

func lineCandidate(lines []string, at int, separator rune, wanted []string) candidate {
	text, last, commented := lines[at], at+1, strings.HasPrefix(lines[at], "#")
	for end := at + 2; end <= min(len(lines), at+maxHeaderLines) && !commented && strings.Count(text, `"`)%2 == 1; end++ {
		joined := strings.Join(lines[at:end], "\n")
		if _, err := lineReader(joined, separator).Read(); err == nil {
			text, last = joined, end
		}
	}
	row := split(text, separator)
	if commented && (len(row) == 0 || !slices.Contains(wanted, row[0])) {
		row = split(strings.TrimLeft(text, "# "), separator) // NumPy writes its header so.
	}
	return newCandidate(row, last, commented, wanted)
}

func newCandidate(row []string, line int, commented bool, wanted []string) candidate {
	c := candidate{names: trim(row), width: len(row), line: line, commented: commented}
	c.numeric = !c.commented && slices.ContainsFunc(c.names, isNumber)
	cells := map[string]bool{}
	for _, cell := range c.names {
		cells[loosely(cell)] = true
	}
	for _, name := range wanted {
		c.found += one(cells[loosely(name)])
	}
	return c
}

func (c candidate) heads(below []candidate) bool {
	next := slices.IndexFunc(below, func(b candidate) bool {
		return b.numeric || len(b.names) > 0 && b.found >= c.found && (c.commented || !b.commented)
	})
	return next >= 0 && below[next].numeric && (c.found > 0 || !c.numeric)
}

func split(line string, separator rune) []string {
	r := lineReader(line, separator)
	r.LazyQuotes = true
	row, _ := r.Read() // A line that cannot be read is no header.
	return row
}

func lineReader(line string, separator rune) *csv.Reader {
	if separator == ' ' {
		line = strings.ReplaceAll(line, "\t", " ")
	}
	return newReader(strings.NewReader(line), separator)
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
