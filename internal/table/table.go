// Package table reads columns of numbers from text files as people save them.
// What it cannot read beyond doubt, it refuses, naming the line.
package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file.
const MaxBytes = 256 << 20

// Error is a fault in a file, at a line if that is not 0.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

func errorAt(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// Table is a file whose header has been found.
type Table struct {
	Header     []string
	HeaderLine int
	width      int // of the header, with any empty cells at its end
	separator  rune
	body       string // the lines below the header
}

// Open finds the header of a file: the line that has most of the wanted names.
// Titles and comments above it are passed over.
func Open(file []byte, wanted []string) (*Table, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), file)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return nil, errorAt(0, "not a text file; save it as CSV in UTF-8")
	}
	t := findHeader(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)), wanted)
	if t == nil {
		return nil, errorAt(0, "the file is empty")
	}
	return t, nil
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

// Options settle what a file leaves open.
type Options struct {
	Missing []string // markers of a missing value, beside "", NA, N/A and NaN
	Decimal string   // "." or ","; empty to tell from the numbers
	Gaps    bool     // keep a row with a missing value, which reads as NaN
}

// Numbers reads the given columns. It drops, and counts, the rows in which one
// of them is missing.
func (t *Table) Numbers(columns []int, options Options) (numbers [][]float64, dropped int, err error) {
	markers := append([]string{"", "NA", "N/A", "NaN"}, options.Missing...)
	var codes []float64 // such as -999, which a file may write as -999.00
	for _, marker := range options.Missing {
		if isNumber(marker) {
			codes = append(codes, notations[0].parse(marker), notations[1].parse(marker))
		}
	}
	missing := func(cell string) bool {
		return slices.ContainsFunc(markers, func(marker string) bool { return strings.EqualFold(cell, marker) }) ||
			len(codes) > 0 && (slices.Contains(codes, notations[0].parse(cell)) || slices.Contains(codes, notations[1].parse(cell)))
	}
	reader := newNumberReader(len(columns), options.Decimal, t.separator)
	// A separator at the end of a row is harmless, unless it could be the blank
	// last cell of a row that a stray comma has made too long.
	widest := t.width + one(slices.Contains(columns, len(t.Header)-1))
	err = t.eachRow(widest, func(line int, row []string) error {
		complete := options.Gaps || !slices.ContainsFunc(columns, func(c int) bool { return missing(row[c]) })
		for i, c := range columns {
			if missing(row[c]) {
				if complete {
					reader.gap(i)
				}
				continue
			}
			if err := reader.read(cell{row[c], line, t.Header[c]}, i, complete); err != nil {
				return err
			}
		}
		if !complete {
			dropped++
		}
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	if numbers, err = reader.columns(); err == nil && len(numbers) > 0 && len(numbers[0]) == 0 {
		err = errorAt(t.HeaderLine, "no complete row follows the header (%d have a missing value)", dropped)
	}
	return numbers, dropped, err
}

// A line such as "#N/A,3", "#12,3" or "####,3" is data, not a comment.
var comment = regexp.MustCompile(`^(?:#|#+ .*)\n?$`)

// withoutComments empties the comment lines, but not lines inside a quoted cell.
func withoutComments(body string) string {
	var text strings.Builder
	quoted := false
	for line := range strings.Lines(body) {
		if !quoted && line[0] == '#' && comment.MatchString(line) {
			line = "\n"
		}
		quoted = quoted != (strings.Count(line, `"`)%2 == 1)
		text.WriteString(line)
	}
	return text.String()
}

func (t *Table) eachRow(widest int, visit func(line int, row []string) error) error {
	rows := newReader(withoutComments(t.body), t.separator)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if bad := (*csv.ParseError)(nil); errors.As(err, &bad) {
			return errorAt(t.HeaderLine+bad.StartLine, "%v", bad.Err)
		}
		line, _ := rows.FieldPos(0)
		line += t.HeaderLine
		filled := len(trim(row))
		if t.separator == ' ' {
			row = row[:filled]
		}
		switch {
		case filled == 0:
			continue
		case filled > len(t.Header) || len(row) < len(t.Header) || len(row) > widest:
			return errorAt(line, "this row has %d value(s), but the header on line %d names %d column(s)",
				len(row), t.HeaderLine, len(t.Header))
		}
		if err := visit(line, row); err != nil {
			return err
		}
	}
}

func newReader(text string, separator rune) *csv.Reader {
	if separator == ' ' {
		text = strings.ReplaceAll(text, "\t", " ")
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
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
