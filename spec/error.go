package spec

import (
	"fmt"
	"strings"
)

// Error is a fault in what a user gave: a run file, an override or a data file.
type Error struct {
	File         string // empty if the run was not read from a file
	Line, Column int    // from 1; 0 where unknown
	Message      string
	text         string // of the line
}

// Error gives the place and the cause, and points at the place in its line.
func (e *Error) Error() string {
	where := e.File
	for _, n := range []int{e.Line, e.Column} {
		if n > 0 {
			where += fmt.Sprintf(":%d", n)
		}
	}
	if where == "" {
		return e.Message
	}
	const margin = 70
	line, at := []rune(strings.ReplaceAll(e.text, "\t", " ")), e.Column-1
	if at < 0 || at > len(line) || len(line) == 0 {
		return where + ": " + e.Message
	}
	from := max(0, at-margin)
	return fmt.Sprintf("%s: %s\n  %s\n  %*s", where, e.Message, string(line[from:min(len(line), at+margin)]), at-from+1, "^")
}

// ErrorIn returns an error at a line and a column, each from 1, of a file's text.
func ErrorIn(file, text string, line, column int, message string) *Error {
	return position{&source{file, strings.Split(text, "\n")}, line, column}.errorf("%s", message)
}

// source is a text that was parsed: the run file, or one override.
type source struct {
	name  string
	lines []string
}

// position is a place in a source. Lines and columns count from 1, in characters.
type position struct {
	source       *source
	line, column int
}

func (p position) errorf(format string, args ...any) *Error {
	e := &Error{File: p.source.name, Message: fmt.Sprintf(format, args...)}
	if p.line >= 1 && p.line <= len(p.source.lines) {
		e.Line, e.Column, e.text = p.line, p.column, p.source.lines[p.line-1]
	}
	return e
}
