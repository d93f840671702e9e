package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text is a file of separated values. It is never held whole: one pass counts
// its lines, so that the next can read the numbers into their final place.
type text struct {
	shape
	file     *io.SectionReader
	encoding encoding.Encoding
	lines    int
}

func openText(file *io.SectionReader, wanted wantedNames, format Format) (t *Table, err error) {
	x := &text{file: file}
	if x.encoding, err = htmlindex.Get(cmp.Or(format.Encoding, "utf-8")); err != nil {
		return nil, errorAt(0, "%s.encoding: %q is no encoding, as windows-1252, shift_jis and utf-16le are", format.Key, format.Encoding)
	}
	top, err := x.survey(format)
	if err != nil {
		return nil, err
	}
	var header candidate
	var lines []candidate
	var separator rune
	if format.NoHeader {
		lines, separator = findSeparator(top, format.Decimal)
		header = numberedHeader(commonest(lines))
	} else {
		header, lines, separator = findHeader(top, wanted, format)
	}
	if len(header.names) == 0 {
		return nil, errorAt(0, "the file is empty, or holds no table")
	}
	layout := Layout{HeaderLine: header.line, Separator: separator}
	x.shape = newShape(layout, header, lines[header.line:])
	t = newTable(layout, header, lines, x)
	t.undecoded = format.Encoding == "" && slices.ContainsFunc(top, isUndecoded)
	return t, nil
}

func isUndecoded(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }

// survey counts the lines, and returns those among which the header may be.
func (x *text) survey(format Format) (top []string, err error) {
	lines, size := x.scan(), 0
	for ; lines.Scan(); x.lines++ {
		switch {
		case bytes.IndexByte(lines.Bytes(), 0) >= 0:
			return nil, errorAt(x.lines+1, "not a text file, as it has a NUL; save it as CSV in UTF-8 or as .xlsx without a password%s", format.advise(", or set "+format.Key+".encoding", ""))
		case x.lines == maxLines:
			return nil, errorAt(0, "the file is over the limit of %s lines", humanize.Comma(maxLines))
		case x.lines <= maxPreamble && size <= maxTopBytes:
			top, size = append(top, lines.Text()), size+len(lines.Bytes())
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, errorAt(x.lines+1, "the line is over the limit of %d MiB", maxLineBytes>>20)
	} else if err != nil {
		return nil, errorAt(0, "%v", err)
	}
	return top, nil
}

func (x *text) scan() *bufio.Scanner {
	lines := bufio.NewScanner(transform.NewReader(io.NewSectionReader(x.file, 0, x.file.Size()), unicode.BOMOverride(x.encoding.NewDecoder())))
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

func (x *text) eachRow(t *Table, used []int, visit func(row) error) error {
	rows := &records{text: x, splitter: newSplitter(t.Separator), used: used, scanner: x.scan()}
	for line, ok := rows.take(); ok; line, ok = rows.take() {
		if rows.line <= t.HeaderLine || line == "" {
			continue
		}
		r, err := rows.read(line)
		if err == nil && !r.isEmpty() {
			err = visit(r)
		}
		if err != nil {
			return err
		}
	}
	if err := rows.scanner.Err(); err != nil {
		return errorAt(rows.line, "%v", err)
	}
	return nil
}
