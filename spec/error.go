package spec

import (
	"fmt"
	"strings"
	"unicode"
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

// origin remembers where each key of a run was written.
type origin struct {
	file   *source
	values map[string]*node
}

// ErrorAt returns an error that points at the value of a dotted key such as
// "let.area", offset bytes into its text, or as near to it as is known.
func (r *Run) ErrorAt(key string, offset int, message string) *Error {
	if r.origin == nil {
		return &Error{Message: message}
	}
	for ; key != ""; key, offset = key[:max(0, strings.LastIndex(key, "."))], 0 {
		if n, ok := r.origin.values[key]; ok {
			return n.locate(offset).errorf("%s", message)
		}
	}
	return position{source: r.origin.file}.errorf("%s", message)
}

// gives reports whether the run's file has a key, even with the value 0.
func (r *Run) gives(key string) bool {
	return r.origin != nil && r.origin.gives(key)
}

func (o *origin) gives(key string) bool {
	return o.values[key] != nil && o.values[key].kind != nullNode
}

// locate finds a byte of the node's formula in its source. Quotes, folding and
// the dashes of a list make the two differ, so it matches their characters in
// order, and passes over what only one of them has.
func (n *node) locate(offset int) position {
	text := n.formula()
	if n.kind == mappingNode || offset == 0 || offset > len(text) {
		return n.position
	}
	layout := func(r rune) bool { return unicode.IsSpace(r) || n.kind == listNode && strings.ContainsRune("[],", r) }
	before := []rune(strings.Join(strings.FieldsFunc(text[:offset], layout), ""))
	at, column := n.position, n.column
	for ; at.line >= 1 && at.line <= len(at.source.lines); at.line, column = at.line+1, 1 {
		line := []rune(at.source.lines[at.line-1])
		for at.column = column; at.column <= len(line); at.column++ {
			if r := line[at.column-1]; len(before) > 0 && r == before[0] {
				before = before[1:]
			} else if len(before) == 0 && !layout(r) {
				return at
			}
		}
		if len(before) == 0 && strings.TrimSpace(text[offset:]) == "" {
			return at
		}
	}
	return n.position
}
