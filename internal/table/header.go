package table

import (
	"slices"
	"strings"
)

const (
	maxPreamble    = 1000 // lines above the header
	maxHeaderLines = 20   // a quoted name may have line breaks
)

// findHeader tries each line near the top with each separator. It prefers, in
// this order: more wanted names; numbers below it, before any line with as many
// names; no comment sign; when no name is found, more columns; an earlier
// separator; an earlier line.
func findHeader(text string, wanted []string) (best *Table) {
	lines := strings.SplitN(text, "\n", maxPreamble+2)
	lines = lines[:min(len(lines), maxPreamble+1)]
	var bestMerit []int
	for _, separator := range "\t;,| " {
		candidates := make([]candidate, len(lines))
		for i := range lines {
			candidates[i] = newCandidate(lines[i:], separator, wanted)
		}
		for i, c := range candidates {
			merit := []int{c.found, one(c.heads(candidates[i+1:])), one(!c.commented), one(c.found == 0 && separator != ' ') * len(c.names)}
			if len(c.names) > 0 && (best == nil || slices.Compare(merit, bestMerit) > 0) {
				best, bestMerit = &Table{Header: c.names, HeaderLine: i + c.lines, width: c.width, separator: separator}, merit
			}
		}
	}
	if best != nil {
		best.body = text[min(len(text), len(strings.Join(lines[:best.HeaderLine], "\n"))+1):]
	}
	return best
}

// candidate is a line, read as if it were the header.
type candidate struct {
	names               []string
	width, lines, found int
	commented, numeric  bool
}

func newCandidate(lines []string, separator rune, wanted []string) candidate {
	c := candidate{lines: 1, commented: strings.HasPrefix(lines[0], "#")}
	text := lines[0]
	for n := 2; n <= min(len(lines), maxHeaderLines) && strings.Count(text, `"`)%2 == 1; n++ {
		joined := strings.Join(lines[:n], "\n")
		if _, err := newReader(joined, separator).Read(); err == nil && !c.commented {
			text, c.lines = joined, n
		}
	}
	row := split(text, separator)
	if c.commented && (len(row) == 0 || !slices.Contains(wanted, row[0])) {
		row = split(strings.TrimLeft(text, "# "), separator) // NumPy writes its header so.
	}
	c.names, c.width = trim(row), len(row)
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
	r := newReader(line, separator)
	r.LazyQuotes = true
	row, _ := r.Read() // A line that cannot be read is no header.
	return row
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
