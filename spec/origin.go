package spec

import (
	"strings"
	"unicode"
)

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
