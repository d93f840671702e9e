package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// ditto stands for a quotation mark that is alone in its cell and quotes nothing.
const ditto = "\u3003"

// splitter parts the text of one row into trimmed cells.
type splitter struct {
	separator rune
	mark      string // the separator as text
	text      strings.Reader
	buffer    *bufio.Reader
	csv       *csv.Reader
	cells     []string
}

func newSplitter(separator rune) *splitter {
	s := &splitter{separator: separator, mark: string(separator)}
	s.buffer = bufio.NewReader(&s.text)
	s.csv = csv.NewReader(s.buffer)
	s.csv.Comma, s.csv.FieldsPerRecord, s.csv.TrimLeadingSpace, s.csv.ReuseRecord = separator, -1, separator != '\t', true
	return s
}

// strictly returns cells that the next call overwrites.
func (s *splitter) strictly(text string) ([]string, error) {
	if s.separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	if s.separator != ',' {
		text = strings.TrimRight(text, ",") // A spreadsheet that took the file for one of commas has padded its lines.
	}
	if !strings.Contains(text, `"`) {
		return s.unquoted(text), nil
	}
	s.text.Reset(text)
	s.buffer.Reset(&s.text)
	cells, err := s.csv.Read()
	if err != nil {
		return nil, errors.Unwrap(err) // The library counts lines from the start of this text.
	}
	filled := trim(cells) // That also strips each of cells.
	if s.separator == ' ' {
		return filled, nil
	}
	return cells, nil
}

// unquoted parts a text with no quotes, several times faster than the library.
func (s *splitter) unquoted(text string) []string {
	s.cells = s.cells[:0]
	for more := true; more; {
		var cell string
		cell, text, more = strings.Cut(text, s.mark)
		cell = strings.TrimSpace(cell)
		if cell != "" || s.separator != ' ' {
			s.cells = append(s.cells, cell)
		}
	}
	return s.cells
}

// leniently takes a misplaced quotation mark for part of its cell.
func (s *splitter) leniently(text string) []string {
	s.csv.LazyQuotes = true
	cells, _ := s.strictly(text) // Nothing else can be wrong.
	s.csv.LazyQuotes = false
	return slices.Clone(cells)
}

// withDittos returns the cells of a line, and whether any is a lone quotation mark.
func (s *splitter) withDittos(line string) (cells []string, found bool) {
	parts := strings.Split(line, s.mark)
	for i, part := range parts {
		if strings.TrimSpace(part) == `"` {
			parts[i], found = ditto, true
		}
	}
	return s.leniently(strings.Join(parts, s.mark)), found
}

// A line such as "#N/A,3", "#12,3" or "####,3" is data, not a comment.
var comment = regexp.MustCompile(`^(?:#|#+ .*)$`)

var numberedLabel = regexp.MustCompile(`^# \d+$`)

// records reads the rows of a text file. A quoted cell may run over several
// lines, but of those only the last may look like a row by itself.
type records struct {
	*text
	*splitter
	used    []int
	scanner *bufio.Scanner
	ahead   []string // lines that are read but not yet taken
	line    int      // the last that was taken
}

// peek returns a line that is not yet taken; 0 is the next.
func (r *records) peek(i int) (line string, ok bool) {
	if i == len(r.ahead) {
		if !r.scanner.Scan() {
			return "", false
		}
		r.ahead = append(r.ahead, r.scanner.Text())
	}
	return r.ahead[i], true
}

func (r *records) take() (line string, ok bool) {
	r.line++
	if len(r.ahead) > 0 {
		line, r.ahead = r.ahead[0], r.ahead[1:]
		return line, true
	}
	ok = r.scanner.Scan()
	return r.scanner.Text(), ok
}

// read returns the row that starts with the line last taken.
func (r *records) read(line string) (row, error) {
	if strings.HasPrefix(line, "#") && comment.MatchString(line) {
		cells := r.leniently(line)
		if r.numbered && numberedLabel.MatchString(cells[0]) && !slices.Contains(r.used, 0) && r.isRow(cells) {
			return r.rowOf(r.line, cells), nil
		}
		return row{line: r.line, cells: r.leniently(strings.TrimLeft(line, "# ")), commented: true}, nil
	}
	cells, err := r.strictly(line)
	if err == nil && (r.fits(cells, r.used) || !strings.Contains(line, `"`)) {
		return r.rowOf(r.line, cells), nil
	}
	return r.readStrayQuotes(line, err)
}

// readStrayQuotes reads a line whose quotation marks may be dittos or inches,
// or may open a cell of several lines. The fault is that of the line alone.
func (r *records) readStrayQuotes(line string, fault error) (row, error) {
	first := r.line
	cells, hasDittos := r.withDittos(line)
	hasDittos = hasDittos && r.isRow(cells)
	if !hasDittos {
		cells = r.leniently(line)
	}
	if !errors.Is(fault, csv.ErrQuote) {
		return r.rowOf(first, cells), nil
	}
	more, err := r.quotedLines(line, hasDittos)
	if err != nil {
		return row{}, err
	}
	whole, err := r.strictly(strings.Join(append([]string{line}, r.ahead[:more]...), "\n"))
	switch {
	case err == nil:
		joined := r.rowOf(first, slices.Clone(whole))
		if more > 0 && r.isWholeRow(cells) {
			if last := r.leniently(r.ahead[more-1]); r.isWholeRow(last) {
				joined.quotedRow = &row{line: first + more, cells: last}
			}
		}
		r.ahead, r.line = r.ahead[more:], r.line+more
		return joined, nil
	case hasDittos:
		return r.rowOf(first, cells), nil
	}
	return row{line: first, cells: cells, fault: errorAt(first, "a quote opens here and does not close at the end of a cell, before the next row")}, nil
}

// quotedLines counts the further lines that it takes to close the quote which
// a line opens. It is 0 if a row or the end of the file comes first.
func (r *records) quotedLines(line string, hasDittos bool) (int, error) {
	if strings.Count(line, `"`)%2 == 0 {
		return 0, nil
	}
	endsRow := r.isRow(r.leniently(line)) // If not, the closing line has the row's numbers.
	for i, size := 0, 0; size <= maxLineBytes; i++ {
		next, ok := r.peek(i)
		closes := strings.Count(next, `"`)%2 == 1
		cells, nextHasDittos := r.withDittos(next)
		if !ok || r.isRow(cells) && (hasDittos || !closes || endsRow && nextHasDittos && r.isWholeRow(cells)) {
			return 0, nil
		}
		if closes {
			return i + 1, nil
		}
		size += len(next) + 1
	}
	return 0, errorAt(r.line, "a quote opens here and is not closed within %d MiB", maxLineBytes>>20)
}

// isRow reports whether cells have the shape of a row, and a value in a used column.
func (r *records) isRow(cells []string) bool {
	if len(r.used) == 0 {
		return r.fits(cells, nil) && slices.ContainsFunc(cells, isValue)
	}
	return r.fits(cells, r.used) && slices.ContainsFunc(r.used, func(c int) bool { return isValue(cells[c]) })
}

// isWholeRow reports whether cells are a row with a value in every used column.
func (r *records) isWholeRow(cells []string) bool {
	return r.isRow(cells) && !slices.ContainsFunc(r.used, func(c int) bool { return !isValue(cells[c]) })
}

func (r *records) rowOf(line int, cells []string) row {
	if r.separator == ' ' && len(cells) > r.columns {
		cells = joinMoments(cells)
	}
	if !r.fits(cells, r.used) {
		return row{line: line, cells: cells, fault: r.misfit(line, len(cells))}
	}
	for len(cells) < r.columns {
		cells = append(cells, "")
	}
	return row{line: line, cells: cells[:r.columns]}
}

// joinMoments makes one cell of a date and the time after it, which a space has parted.
func joinMoments(cells []string) []string {
	for i := 1; i < len(cells); i++ {
		if strings.Contains(cells[i], ":") && isMoment(cells[i-1]+" "+cells[i]) {
			cells = slices.Replace(cells, i-1, i+1, cells[i-1]+" "+cells[i])
		}
	}
	return cells
}
