package table

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
)

// Matrix is a file that holds nothing but rows of numbers.
type Matrix struct {
	Numbers []float64 // row after row
	Columns int
	Notes   []string // on the lines that were left out
}

// ReadMatrix reads up to limit numbers. Unlike a table, a matrix may lack no cell and no row, since
// each is known by its position. Header is whether the first row names the columns, or nil if the user has not said.
func ReadMatrix(file *io.SectionReader, format Format, header *bool, limit int) (Matrix, error) {
	format.NoHeader = true
	t, err := Open(file, nil, format)
	if err != nil {
		return Matrix{}, err
	}
	defer t.Close()
	t.Header = append(t.Header, "") // A sheet then shows a cell that is one too many.
	numbers := newNumberReader(t)
	read := func() (*matrixPass, error) {
		p := &matrixPass{table: t, numbers: numbers, limit: limit, headerToSkip: header != nil && *header}
		return p, t.eachRow(t, nil, p.visit)
	}
	p, err := read()
	if err == nil {
		err = numbers.doubt()
	}
	if err == nil && numbers.misread {
		p, err = read()
	}
	switch {
	case err != nil:
		return Matrix{}, err
	case len(p.Numbers) == 0:
		return Matrix{}, errorAt(0, "the file holds no row of numbers")
	case header == nil && p.countsColumns():
		return Matrix{}, errorAt(p.firstLine, "this row counts the columns, so it may be a header; set %s.header to true to leave it out, or to false to keep it", t.format.Key)
	case p.Columns > 1 && p.wordsAbove == p.Columns-1 && p.countsRows():
		return Matrix{}, errorAt(p.firstLine, "the first column counts the rows, and the line above names only the others, so it may hold labels; delete that column, or that line")
	case p.Columns == 1 && 0 < p.gaps && p.gaps < len(p.Numbers)-1:
		return Matrix{}, errorAt(p.firstGap, "this line is empty, which in a single column may be a missing number; fill it in or delete it")
	}
	if p.gaps > 0 {
		p.Notes = []string{fmt.Sprintf("empty lines between the rows in the file of %s were passed over, the first at line %d", t.format.Key, p.firstGap)}
	}
	if p.text.lines.Len() > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("%d line(s) of text in the file of %s were left out: %s, starting %.40q", p.text.lines.Len(), t.format.Key, t.Name(p.text.lines), p.text.example))
	}
	return p.Matrix, nil
}

// matrixPass is one reading of a matrix's rows.
type matrixPass struct {
	Matrix
	table          *Table
	numbers        *numberReader
	limit          int
	headerToSkip   bool
	belowText      bool
	firstLine      int    // with numbers
	margin         int    // the empty columns on the left
	named          [2]int // the columns from and up to which a header that was skipped has names
	wordsAbove     int    // the cells of the last line of text above the numbers
	lastLine       int    // that was not empty
	gaps, firstGap int    // the runs of empty lines between rows, and the line of the first
	text           omission
	interruption   error // of text below numbers; it is an error if more follow, and else a footer
}

func (p *matrixPass) visit(r row) error {
	if p.firstLine > 0 && p.interruption == nil && r.line > p.lastLine+1 && r.values() > 0 {
		p.gaps, p.firstGap = p.gaps+1, cmp.Or(p.firstGap, p.lastLine+1)
	}
	p.lastLine = r.line
	if r.commented {
		p.belowText = true
		if r.values() > 0 {
			p.text.add(r)
		}
		return nil
	}
	r.cells = trim(r.cells)
	switch {
	case p.isText(r):
		p.belowText = true
		p.text.add(r)
		if p.firstLine == 0 {
			p.wordsAbove = len(r.cells)
		}
		if p.firstLine > 0 && p.interruption == nil {
			p.interruption = errorAt(r.line, `%.40q stands between rows of numbers; if they belong together, delete this line or start it with "# "`, r.text())
		}
		return nil
	case p.headerToSkip && p.belowText && r.values() == len(r.cells):
		return errorAt(r.line, "the header could be this row of numbers or the text above it; delete that text, or remove %s.header", p.table.format.Key)
	case p.headerToSkip:
		p.headerToSkip, p.named = false, [2]int{r.first(), len(r.cells)}
		return nil
	case p.interruption != nil:
		return p.interruption
	case p.firstLine == 0:
		p.firstLine, p.margin, p.Columns = r.line, r.first(), len(r.cells)-r.first()
	}
	if err := p.checkShape(r); err != nil {
		return err
	}
	for column := p.margin; column < len(r.cells); column++ {
		x, err := p.read(cell{r.cells[column], r.line, column})
		if err != nil {
			return err
		}
		p.Numbers = append(p.Numbers, x)
	}
	return nil
}

// notAWord matches what stands where a number should: one with a fault, or a mark that there is none.
var notAWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[^\pL]*$|[-+−<>]?[.,]?\d|[-+−]?(?:n/?a|nan|null|none|inf|infinity)$|#\S+$|=)`)
})

// isText reports whether a line is a title or a footer: it starts with a word, and does not fill the columns.
// Over a single column, a name is as good as a title.
func (p *matrixPass) isText(r row) bool {
	first, columns := r.cells[r.first()], len(p.table.Header)-1
	switch isRule := len(r.cells) == 1 && len(first) > 2 && strings.Trim(first, "-=_*`~") == ""; {
	case isRule && columns > 1:
		return true
	case isNumber(first) || notAWord().MatchString(first):
		return false
	case columns == 1:
		return !p.headerToSkip || len(r.cells) > 1
	}
	return len(r.cells) != columns && 2*r.values() <= len(r.cells)-r.first() || r.values() == 0 && r.first() == len(r.cells)-1
}

func (p *matrixPass) checkShape(r row) error {
	key, width := p.table.format.Key, len(r.cells)-p.margin
	switch first := r.cells[r.first()]; {
	case r.values() == 0 && r.line == p.firstLine && width > 1:
		return errorAt(r.line, "%.40q looks like a header, and a matrix has only numbers; delete the line, or set %s.header to true", r.text(), key)
	case !isNumber(first) && !notAWord().MatchString(first) && r.values() > 0:
		return errorAt(r.line, "%.40q looks like the label of a row, and a matrix has only numbers; delete the column of labels", first)
	case p.named[1] > 0 && width > 1 && (r.first() < p.named[0] || len(r.cells) > p.named[1]):
		return errorAt(r.line, "this row has more values than the header has names, so %.40q may be its label, and a matrix has only numbers; delete the column of labels, or name it", first)
	case r.first() < p.margin:
		return errorAt(p.firstLine, "this row starts with an empty cell, as a header over labelled rows does; a matrix has a number in every cell, and no header or labels")
	case width != p.Columns:
		advice := "a matrix has a number in every cell"
		if p.table.Separator == ',' && max(width, p.Columns) == 2 {
			advice = fmt.Sprintf(`if the comma is a decimal mark, set %s.decimal to ","`, key)
		}
		return errorAt(r.line, "this row has %d value(s), but that on line %d has %d; %s", width, p.firstLine, p.Columns, advice)
	case len(r.cells) >= len(p.table.Header):
		return errorAt(r.line, "this row has %d value(s), but most have %d", width, len(p.table.Header)-1-p.margin)
	case len(p.Numbers)+width > p.limit:
		return errorAt(r.line, "the file has more than %s numbers, which is all that the limit on a run's matrices leaves", humanize.Comma(int64(p.limit)))
	}
	return nil
}

func (p *matrixPass) read(c cell) (float64, error) {
	x, err := p.numbers.read(c)
	switch {
	case err == nil, isNumber(c.text), c.text == uncalculated:
		return x, err
	case c.text == "":
		return 0, p.table.errorIn(c, "is empty, and a matrix has a number in every cell")
	}
	return 0, p.table.errorIn(c, "is not a finite number")
}

// countsColumns reports whether the first row is 0, 1, 2… or 1, 2, 3…, as pandas and people head
// columns, and is unlike the rest: those make a square, or are not all whole numbers.
func (m Matrix) countsColumns() bool {
	first, rest := m.Numbers[:m.Columns], m.Numbers[m.Columns:]
	for i, x := range first {
		if x != first[0]+float64(i) {
			return false
		}
	}
	hasFractions := slices.ContainsFunc(rest, func(x float64) bool { return x != math.Trunc(x) })
	switch first[0] {
	case 0:
		return m.Columns > 1 && hasFractions && len(rest) > m.Columns || m.Columns > 2 && len(rest) == m.Columns*m.Columns
	case 1:
		return m.Columns > 3 && len(rest) == m.Columns*m.Columns
	}
	return false
}

// countsRows reports whether the first column is 1, 2, 3…, as R labels rows.
func (m Matrix) countsRows() bool {
	for row := range len(m.Numbers) / m.Columns {
		if m.Numbers[row*m.Columns] != float64(row+1) {
			return false
		}
	}
	return len(m.Numbers) > m.Columns
}
