package table

import (
	"slices"
	"strings"
)

// maxPreamble is how many lines may stand above the header.
const maxPreamble = 1000

// findHeader tries each line near the top with each separator. It prefers, in
// this order: more wanted names; numbers on the next line; no comment sign;
// when no name is found, more columns; an earlier separator; an earlier line.
func findHeader(text string, wanted []string) *Table {
	lines := strings.SplitN(text, "\n", maxPreamble+2)
	lines = lines[:min(len(lines), maxPreamble+1)]
	var best *Table
	var bestMerit []int
	for _, separator := range "\t;,| " {
		rows := make([][]string, len(lines))
		for i, line := range lines {
			rows[i] = split(line, separator)
		}
		offset := 0
		for i, row := range rows {
			offset = min(len(text), offset+len(lines[i])+1)
			if len(row) == 0 {
				continue
			}
			commented := strings.HasPrefix(lines[i], "#")
			if commented && !slices.Contains(wanted, row[0]) {
				row = split(strings.TrimLeft(lines[i], "# "), separator) // NumPy writes its header so.
			}
			found := matches(row, wanted)
			merit := []int{found, one(!slices.ContainsFunc(row, isNumber) && numbersFollow(rows[i+1:])), one(!commented),
				one(found == 0 && separator != ' ') * len(row)}
			if best == nil || slices.Compare(merit, bestMerit) > 0 {
				best, bestMerit = &Table{Header: row, HeaderLine: i + 1, separator: separator, body: text[offset:]}, merit
			}
		}
	}
	return best
}

func split(line string, separator rune) []string {
	r := newReader(line, separator)
	r.LazyQuotes = true
	row, _ := r.Read() // A line that cannot be read is no header.
	return trim(row)
}

func matches(row, wanted []string) (found int) {
	cells := map[string]bool{}
	for _, cell := range row {
		cells[loosely(cell)] = true
	}
	for _, name := range wanted {
		found += one(cells[loosely(name)])
	}
	return found
}

func numbersFollow(rows [][]string) bool {
	next := slices.IndexFunc(rows, func(row []string) bool { return len(row) > 0 })
	return next >= 0 && slices.ContainsFunc(rows[next], isNumber)
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
