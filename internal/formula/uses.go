package formula

import "slices"

// Use is a name at a place in a formula.
type Use struct {
	Name   string
	Called bool
	As     Role

	Text       string // that it is compared with, if IsCompared
	IsCompared bool
	IndexOf    string // the name that this one is the index of, if any
	ByText     bool   // text in quotes indexes it

	place
}

// Role is what a name, or an element of it, must be where it is used.
type Role int

// The roles.
const (
	AsNumber Role = iota
	AsEither      // as in an index, or an argument of the user's function
	AsText        // as when it is compared with text in quotes
)

// UseAt is a name that is used at the start of key's value.
func UseAt(key, name string) Use { return Use{Name: name, place: place{key: key}} }

// Naming is the use of another name at the same place.
func (u Use) Naming(name string, as Role) Use { return Use{Name: name, As: as, place: u.place} }

// Uses lists the names that f takes from outside itself, once for each use.
func (f *Formula) Uses() []Use {
	var uses []Use
	var walk func(e *expr, local []string, use Use)
	walk = func(e *expr, local []string, use Use) {
		if (e.form == nameForm || e.form == callForm) && !slices.Contains(local, e.text) {
			use.Name, use.Called, use.place = e.text, e.form == callForm, e.place
			uses = append(uses, use)
		}
		for _, c := range e.clauses {
			walk(c.over, local, Use{As: AsEither})
			local = append(slices.Clip(local), c.name)
			if c.filter != nil {
				walk(c.filter, local, Use{})
			}
		}
		for i, arg := range e.args {
			walk(arg, local, e.useOf(i, use))
		}
	}
	walk(f.root, f.parameters, Use{As: f.role})
	return uses
}

// useOf says how e uses its ith operand, given how e itself is used.
func (e *expr) useOf(i int, own Use) Use {
	switch {
	case e.form == indexForm && i == 0:
		own.ByText = e.args[1].form == textForm
		return own
	case e.form == indexForm && e.args[0].form == nameForm:
		return Use{As: AsEither, IndexOf: e.args[0].text}
	case e.isEquality() && e.args[1-i].form == textForm:
		return Use{As: AsText, Text: e.args[1-i].text, IsCompared: true}
	case e.isEquality(), e.form == callForm && (e.text == "len" || !IsBuiltin(e.text)):
		return Use{As: AsEither}
	default:
		return Use{As: AsNumber}
	}
}

// MayUseText reports whether f has text in quotes anywhere, or tests two elements for equality, as in "kind[i] != kind[j]".
func (f *Formula) MayUseText() bool { return f.root.mayUseText() }

func (e *expr) mayUseText() bool {
	inClause := func(c clause) bool { return c.over.mayUseText() || c.filter != nil && c.filter.mayUseText() }
	equatesElements := e.isEquality() && e.args[0].form == indexForm && e.args[1].form == indexForm
	return e.form == textForm || equatesElements || slices.ContainsFunc(e.args, (*expr).mayUseText) || slices.ContainsFunc(e.clauses, inClause)
}
