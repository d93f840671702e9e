// Package table reads columns of numbers from text files and workbooks as
// people save them. What it cannot read beyond doubt, it refuses, naming the line.
package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	maxBytes         = 4 << 30
	maxLines         = 50_000_000
	maxLineBytes     = 1 << 20
	maxColumns       = 16_384
	maxNumbers       = 250_000_000 // rows times the columns that are read
	maxWorkbookBytes = 128 << 20
	maxUnzippedBytes = 1 << 30
)

// Error is a fault in a file, at a line or a sheet's row if that is not 0.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errorAt(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Layout is how a file was understood.
type Layout struct {
	HeaderLine int
	Separator  rune   // of a text file
	Sheet      string // of a workbook
}

// Place says where the header is.
func (l Layout) Place() string {
	if l.Sheet != "" {
		return fmt.Sprintf("row %d of sheet %q", l.HeaderLine, l.Sheet)
	}
	return fmt.Sprint("line ", l.HeaderLine)
}

// Table is a file whose header has been found.
type Table struct {
	Layout
	Header []string
	body
}

// body is what lies below a header.
type body interface {
	// mostRows is a bound on the number of rows.
	mostRows(columns int) int
	// eachRow visits the rows that are not empty. Their cells are trimmed, and
	// there is one for each name of the header.
	eachRow(t *Table, used []int, visit func(line int, row []string) error) error
	io.Closer
}

// Open finds the header of a file: the line that has most of the wanted names.
// Titles and comments above it are passed over. In a workbook it looks at the
// given sheet, or else at all. The table must be closed.
func Open(file *io.SectionReader, wanted []string, sheet string) (t *Table, err error) {
	if file.Size() > maxBytes {
		return nil, errorAt(0, "the file is over the limit of %d GiB", maxBytes>>30)
	}
	if isZip(file) {
		t, err = openWorkbook(file, wanted, sheet)
	} else {
		t, err = openText(file, wanted)
	}
	if err == nil && len(t.Header) > maxColumns {
		t.Close()
		return nil, errorAt(t.HeaderLine, "the header is over the limit of %d columns", maxColumns)
	}
	return t, err
}

// Find returns the column called name, or else the only one that differs from
// it in case or spaces alone, or else -1.
func (t *Table) Find(name string) (int, error) {
	for _, spelling := range []func(string) string{strings.TrimSpace, loosely} {
		same := func(header string) bool { return spelling(header) == spelling(name) }
		if i := slices.IndexFunc(t.Header, same); i >= 0 {
			if j := slices.IndexFunc(t.Header[i+1:], same); j >= 0 {
				return -1, errorAt(t.HeaderLine, "%q could be column %d (%q) or column %d (%q); rename one",
					name, i+1, t.Header[i], i+j+2, t.Header[i+j+1])
			}
			return i, nil
		}
	}
	return -1, nil
}

func loosely(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(name, "_", " ")), ""))
}

// trim strips the space round each cell, and returns the row without the
// empty cells at its end.
func trim(row []string) []string {
	filled := 0
	for i := range row {
		if row[i] = strings.TrimSpace(row[i]); row[i] != "" {
			filled = i + 1
		}
	}
	return row[:filled]
}
