package formula

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Spellings holds declared names, so that one is found however its letters are encoded. Keyboards have
// the micro sign where papers have the Greek mu, and likewise for the ohm, the ångström and letters with accents.
type Spellings struct {
	declared    map[string]bool
	byCanonical map[string]string
}

// NewSpellings takes the names in order of precedence.
func NewSpellings(declared []string) Spellings {
	s := Spellings{map[string]bool{}, map[string]string{}}
	for _, name := range slices.Backward(declared) {
		s.declared[name], s.byCanonical[canonical(name)] = true, name
	}
	return s
}

func canonical(name string) string {
	return norm.NFC.String(strings.ReplaceAll(name, "\u00b5", "\u03bc"))
}

// Of returns the declared name that differs from name only in how a letter is encoded, or else name.
func (s Spellings) Of(name string) string {
	if s.declared[name] || len(name) == utf8.RuneCountInString(name) {
		return name
	}
	return cmp.Or(s.byCanonical[canonical(name)], name)
}

// Respell changes each name in the formula to its declared spelling.
func (f *Formula) Respell(known Spellings) {
	var walk func(e *expr)
	walk = func(e *expr) {
		if e == nil || e.form == textForm {
			return
		}
		e.text = known.Of(e.text)
		for i, c := range e.clauses {
			e.clauses[i].name = known.Of(c.name)
			walk(c.over)
			walk(c.filter)
		}
		for _, arg := range e.args {
			walk(arg)
		}
	}
	walk(f.root)
	for i, name := range f.parameters {
		f.parameters[i] = known.Of(name)
	}
}

// Rename gives new names to values in the formula. Functions keep theirs.
func (f *Formula) Rename(newNames map[string]string) { f.root.rename(newNames) }

func (e *expr) rename(newNames map[string]string) {
	if e == nil {
		return
	}
	if e.form == nameForm {
		e.text = cmp.Or(newNames[e.text], e.text)
	}
	for i, c := range e.clauses {
		e.clauses[i].name = cmp.Or(newNames[c.name], c.name)
		c.over.rename(newNames)
		c.filter.rename(newNames)
	}
	for _, arg := range e.args {
		arg.rename(newNames)
	}
}
