package table

import (
	"slices"
	"strings"
)

const (
	maxPreamble    = 1000    // lines above the header
	maxTopBytes    = 2 << 20 // the search for the header ends past these
	maxHeaderLines = 20      // a quoted name may have line breaks
)

const separators = "\t;,| "

// wantedNames are those by which a header is known.
type wantedNames struct {
	exact map[string]bool
	loose map[string]int // how many have each loose spelling
}

func want(names []string) wantedNames {
	w := wantedNames{map[string]bool{}, map[string]int{}}
	for _, name := range names {
		w.exact[name] = true
		w.loose[loosely(name)]++
	}
	return w
}

// findHeader returns the line with the most merit under any separator; among
// equals, that of the earlier separator. It also returns all lines as that parts them.
func findHeader(lines []string, wanted wantedNames, format Format) (best candidate, all []candidate, separator rune) {
	for _, s := range separators {
		candidates, splitter := make([]candidate, len(lines)), newSplitter(s)
		for i := range lines {
			candidates[i] = lineCandidate(lines, i, splitter, wanted)
		}
		if c := likeliest(mayHoldHeader(candidates, format), s == ' '); slices.Compare(c.merit, best.merit) > 0 {
			best, all, separator = c, candidates, s
		}
	}
	return best, all, separator
}

// likeliest picks the header, which has no names if all lines are empty. Words is
// true if spaces part the cells, so that prose looks like a header. It prefers, in this order:
//   - more of the wanted names;
//   - a row of numbers below it, before any other line with as many names;
//   - among words, as many cells as that row has, and best if the row is mostly numbers;
//   - no comment sign;
//   - more cells, if they are not words and no name is found;
//   - an earlier line.
func likeliest(candidates []candidate, words bool) (best candidate) {
	for i, c := range candidates {
		first, heads := c.firstRow(candidates[i+1:])
		if heads && len(c.names) == first.width+1 && strings.HasSuffix(c.names[0], ":") {
			c.names, c.width = c.names[1:], c.width-1 // as in NIST's "Data: y x"
		}
		matches := 2
		if words {
			matches = one(len(c.names) == first.width) * (1 + one(2*row{cells: first.names}.values() > first.width))
		}
		c.merit = []int{c.found, one(heads), matches, one(!c.commented), one(c.found == 0 && !words) * len(c.names)}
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
	found              int // of the wanted names
	commented, numeric bool
	merit              []int
}

func lineCandidate(lines []string, at int, s *splitter, wanted wantedNames) candidate {
	text, last, commented := lines[at], at+1, strings.HasPrefix(lines[at], "#")
	for end := at + 2; end <= min(len(lines), at+maxHeaderLines) && !commented && strings.Count(text, `"`)%2 == 1; end++ {
		joined := strings.Join(lines[at:end], "\n")
		if _, err := s.strictly(joined); err == nil {
			text, last = joined, end
		}
	}
	row := s.leniently(text)
	if commented && (len(row) == 0 || !wanted.exact[row[0]]) {
		row = s.leniently(strings.TrimLeft(text, "# ")) // NumPy writes its header so.
	}
	return newCandidate(row, last, commented, wanted)
}

func newCandidate(row []string, line int, commented bool, wanted wantedNames) candidate {
	c := candidate{names: trim(row), width: len(row), line: line, commented: commented}
	c.numeric = !c.commented && slices.ContainsFunc(c.names, isValue)
	cells := map[string]bool{}
	for _, cell := range c.names {
		if len(wanted.loose) > 0 {
			cells[loosely(cell)] = true
		}
	}
	for cell := range cells {
		c.found += wanted.loose[cell]
	}
	return c
}

// firstRow returns the next line with numbers, and whether c could be its header.
func (c candidate) firstRow(below []candidate) (first candidate, heads bool) {
	next := slices.IndexFunc(below, func(b candidate) bool {
		return b.numeric || len(b.names) > 0 && b.found >= c.found && (c.commented || !b.commented)
	})
	if next < 0 {
		return candidate{}, false
	}
	return below[next], below[next].numeric && (c.found > 0 || !c.numeric)
}

// one is 1 for true and 0 for false.
func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
