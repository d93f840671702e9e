// Package table reads columns of numbers from text files and workbooks as
// people save them. What it cannot read beyond doubt, it refuses, naming the line.
package table

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/unicode/norm"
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
	HeaderLine int    // or 0 if there is none
	Separator  rune   // of a text file
	Sheet      string // of a workbook
}

// Place says where the header is.
func (l Layout) Place() string {
	var header Lines
	header.Add(l.HeaderLine)
	return l.Name(header)
}

// Name lists the first few of some lines, as in "lines 4-7, 12".
func (l Layout) Name(lines Lines) string {
	list := strings.Repeat("s", one(lines.Len() > 1)) + " " + lines.String()
	if l.Sheet != "" {
		return fmt.Sprintf("row%s of sheet %q", list, l.Sheet)
	}
	return "line" + list
}

// Table is a file whose header has been found.
type Table struct {
	Layout
	Header       []string
	exact, loose map[string][]int // the columns of each name, once Find has needed them
	format       Format
	above        []row         // lines above the header that look like rows
	undecoded    bool          // some of the first lines are not in the encoding
	staleZeros   map[int]Lines // by column, formulas saved as 0 that may never have been calculated
	body
}

func newTable(layout Layout, header candidate, top []candidate, b body) *Table {
	t := &Table{Layout: layout, Header: header.names, body: b}
	for _, c := range top {
		if c.line < header.line && c.numeric && len(c.names) <= len(header.names) && 2*len(c.names) > len(header.names) {
			t.above = append(t.above, row{line: c.line, cells: c.names})
		}
	}
	return t
}

// body is the rows below the header, in a text file or a sheet.
type body interface {
	// mostRows is a bound on the number of rows.
	mostRows(columns int) int
	// eachRow visits the rows that are not empty.
	eachRow(t *Table, used []int, visit func(row) error) error
	io.Closer
}

// Format is what the user says of a file, where it cannot be told from the contents.
type Format struct {
	Key      string // under which the user says it, for messages; by default "data"
	Sheet    string // of a workbook; by default the one with most of the wanted names
	Encoding string // of text, as the web names it; by default UTF-8
	Decimal  string // "." or ","; empty to tell from the numbers
	NoHeader bool   // the columns are c1, c2 and so on
	Plain    bool   // there are no titles, units or footers; remarks and Options.Totals count as in any file

	// NoKeys says that the user can say nothing of this file, so messages advise how to change it.
	NoKeys bool
}

// mayHoldHeader returns those of a file's first lines among which to look for the header.
func mayHoldHeader[Line any](top []Line, f Format) []Line {
	if f.Plain {
		return top[:min(1, len(top))]
	}
	return top
}

// advise chooses between two ways out of a fault.
func (f Format) advise(withKeys, withoutKeys string) string {
	if f.NoKeys {
		return withoutKeys
	}
	return withKeys
}

// Open finds the header of a file: the line that has most of the wanted names.
// Titles and comments above it are passed over. The table must be closed.
func Open(file *io.SectionReader, wanted []string, format Format) (t *Table, err error) {
	format.Key = cmp.Or(format.Key, "data")
	if file.Size() > maxBytes {
		return nil, errorAt(0, "the file is over the limit of %d GiB", maxBytes>>30)
	}
	if isZip(file) {
		t, err = openWorkbook(file, want(wanted), format)
	} else {
		t, err = openText(file, want(wanted), format)
	}
	if err != nil {
		return nil, err
	}
	if len(t.Header) > maxColumns {
		t.Close()
		return nil, errorAt(t.HeaderLine, "the header is over the limit of %d columns", maxColumns)
	}
	t.format = format
	return t, nil
}

func (f Format) encodingAdvice() string {
	return f.advise("name the file's encoding, as in data.encoding: windows-1252", "save it as CSV in UTF-8, or as .xlsx")
}

// Advice is a likely reason why a name is not in the header, to end a message with.
func (t *Table) Advice() string {
	switch {
	case t.undecoded:
		return "; the file is not in UTF-8, so " + t.format.encodingAdvice()
	case 2*(row{cells: t.Header}).values() >= len(t.Header):
		return "; if the file has no header, " + t.format.advise("set data.header to false, and call its columns c1, c2 and so on", "give it one")
	}
	return ""
}

// Find returns the column called name, or else the only one that differs from
// it in case, spaces or the form of a letter (µ and μ) alone, or else -1.
func (t *Table) Find(name string) (int, error) {
	if t.exact == nil {
		t.exact, t.loose = columnsBy(strings.TrimSpace, t.Header), columnsBy(loosely, t.Header)
	}
	found := t.exact[strings.TrimSpace(name)]
	if found == nil {
		found = t.loose[loosely(name)]
	}
	switch len(found) {
	case 0:
		return -1, nil
	case 1:
		return found[0], nil
	}
	i, j := found[0], found[1]
	return -1, errorAt(t.HeaderLine, "%q could be column %d (%q) or column %d (%q); rename one", name, i+1, t.Header[i], j+1, t.Header[j])
}

func columnsBy(spelling func(string) string, header []string) map[string][]int {
	columns := map[string][]int{}
	for i, name := range header {
		columns[spelling(name)] = append(columns[spelling(name)], i)
	}
	return columns
}

func loosely(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(norm.NFKC.String(name), "_", " ")), ""))
}

// trim strips the space round each cell in place, and returns the row without the
// empty cells at its end.
func trim(row []string) []string {
	filled := 0
	for i := range row {
		row[i] = strings.TrimSpace(row[i])
		if row[i] != "" {
			filled = i + 1
		}
	}
	return row[:filled]
}
