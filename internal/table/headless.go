package table

import (
	"fmt"
	"slices"
	"strings"
)

// findSeparator returns the lines of a file with no header under the first
// separator that parts most of those with a digit.
func findSeparator(lines []string, decimal string) (rows []candidate, separator rune) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return comment.MatchString(line) || !strings.ContainsAny(line, "0123456789")
	})
	for _, separator = range separators {
		s, parted := newSplitter(separator), 0
		rows = nil
		for _, line := range lines {
			cells := s.leniently(line)
			if separator == ' ' {
				cells = joinMoments(cells)
			}
			c := newCandidate(cells, 0, false, wantedNames{})
			rows = append(rows, c)
			parted += one(c.width > 1 && (separator != ',' || !hasDecimalCommas(line, decimal)))
		}
		if 2*parted > len(lines) {
			break
		}
	}
	return rows, separator
}

// hasDecimalCommas reports whether a line is like "1,5 2,5", or is "1,5" and
// the comma is known to be the decimal mark.
func hasDecimalCommas(line, decimal string) bool {
	words := strings.Fields(line)
	return (len(words) > 1 || decimal == ",") &&
		!slices.ContainsFunc(words, func(word string) bool { return !isNumber(word) || strings.HasSuffix(word, ",") })
}

// commonest returns the rows with numbers that have the commonest width.
func commonest(rows []candidate) []candidate {
	counts, width := map[int]int{}, 0
	for _, c := range rows {
		counts[c.width] += one(c.numeric)
		if counts[c.width] > counts[width] {
			width = c.width
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(c candidate) bool { return c.width != width })
}

// numberedHeader calls the columns of rows with numbers c1, c2 and so on.
func numberedHeader(rows []candidate) (header candidate) {
	for _, c := range rows {
		for c.numeric && len(header.names) < len(c.names) {
			header.names = append(header.names, fmt.Sprint("c", len(header.names)+1))
			header.found, header.width = 1, c.width
		}
	}
	return header
}
