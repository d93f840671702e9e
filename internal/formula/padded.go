package formula

import "slices"

// Padded returns a value that has equally many numbers at every point. Where an "if" of its
// comparison's "for" depends on the genes and is false, it has a 0 in place of no number.
func (s *Scope) Padded(v Value) Value {
	v.levels = slices.Clone(v.levels)
	for i, l := range v.levels {
		if l.filter.varying {
			v.node, v.levels[i].filter = s.choose(l.filter, v.node, s.number(0)), s.number(1)
		}
	}
	return v
}
