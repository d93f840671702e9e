package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text is a file of separated values. It is never held whole: one pass counts
// its lines, so that the next can read the numbers into their final place.
type text struct {
	file  *io.SectionReader
	lines int
	width int // of the header, with any empty cells at its end
}

func openText(file *io.SectionReader, wanted []string) (*Table, error) {
	var top []string
	lines, count, size := linesOf(file), 0, 0
	for ; lines.Scan(); count++ {
		switch {
		case bytes.IndexByte(lines.Bytes(), 0) >= 0:
			return nil, errorAt(0, "not a text file; save it as CSV in UTF-8, or as .xlsx without a password")
		case count == maxLines:
			return nil, errorAt(0, "the file is over the limit of %s lines", humanize.Comma(maxLines))
		case count <= maxPreamble && size <= maxTopBytes:
			top, size = append(top, lines.Text()), size+len(lines.Bytes())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, errorAt(count+1, "the line is over the limit of %d MiB", maxLineBytes>>20)
	} else if err != nil {
		return nil, errorAt(0, "%v", err)
	}
	header, separator := findHeader(top, wanted)
	if len(header.names) == 0 {
		return nil, errorAt(0, "the file is empty")
	}
	return &Table{Layout{HeaderLine: header.line, Separator: separator}, header.names, &text{file, count - header.line, header.width}}, nil
}

func linesOf(file *io.SectionReader) *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(io.NewSectionReader(file, 0, file.Size()), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	lines.Buffer(nil, maxLineBytes)
	lines.Split(scanLine)
	return lines
}

// scanLine is bufio.ScanLines, but a lone "\r" ends a line too.
func scanLine(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := slices.IndexFunc(data, func(c byte) bool { return c == '\n' || c == '\r' })
	if end >= 0 && end+1 < len(data) && (data[end] == '\n' || data[end+1] != '\n') {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

func (x *text) mostRows(int) int { return x.lines }

func (x *text) Close() error { return nil }

func (x *text) eachRow(t *Table, used []int, visit func(line int, row []string) error) error {
	// A separator at the end of a row is harmless, unless it could be the blank
	// last cell of a row that a stray comma has made too long.
	widest := x.width + one(slices.Contains(used, len(t.Header)-1))
	rows := newReader(&rowsOnly{Layout: t.Layout, lines: linesOf(x.file)}, t.Separator)
	rows.ReuseRecord = true
	for {
		row, err := rows.Read()
		if err != nil {
			return endOfRows(err)
		}
		line, _ := rows.FieldPos(0)
		filled := len(trim(row))
		if t.Separator == ' ' {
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

func endOfRows(err error) error {
	if bad := (*csv.ParseError)(nil); errors.As(err, &bad) {
		return errorAt(bad.StartLine, "%v", bad.Err)
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func newReader(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// A line such as "#N/A,3", "#12,3" or "####,3" is data, not a comment.
var comment = regexp.MustCompile(`^(?:#|#+ .*)$`)

// rowsOnly reads a file with its header, all above that and its comments
// emptied, so that the rows keep their line numbers.
type rowsOnly struct {
	Layout
	lines  *bufio.Scanner
	line   int
	ready  bytes.Buffer
	opened int // the line on which a quote is still open, or 0
	quoted int // bytes since then
}

func (r *rowsOnly) Read(to []byte) (int, error) {
	if r.quoted > maxLineBytes {
		return 0, errorAt(r.opened, "a quote opens here and is not closed within %d MiB", maxLineBytes>>20)
	}
	for r.ready.Len() < len(to) && r.lines.Scan() {
		r.line++
		line := r.lines.Bytes()
		if isComment := r.opened == 0 && bytes.HasPrefix(line, []byte("#")) && comment.Match(line); r.line > r.HeaderLine && !isComment {
			r.pass(line)
		}
		r.ready.WriteByte('\n')
	}
	if err := r.lines.Err(); err != nil {
		return 0, errorAt(r.line, "%v", err)
	}
	return r.ready.Read(to)
}

func (r *rowsOnly) pass(line []byte) {
	if bytes.Count(line, []byte(`"`))%2 == 1 {
		r.opened, r.quoted = r.line*one(r.opened == 0), 0
	} else if r.opened > 0 {
		r.quoted += len(line) + 1
	}
	if r.Separator == ' ' && bytes.IndexByte(line, '\t') >= 0 {
		line = bytes.ReplaceAll(line, []byte("\t"), []byte(" "))
	}
	r.ready.Write(line)
}
