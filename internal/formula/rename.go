package formula

import "cmp"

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
