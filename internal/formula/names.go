package formula

import "sort"

// names is a chain of bindings, innermost first. The few that belong to loops and
// calls are searched one by one. Those of the scope, which may be many, have an index.
type names struct {
	name  string
	value value
	outer *names

	index  map[string][]*names // of all the scope's bindings, in order; nil in a loop's or a call's
	serial int                 // the place among the scope's bindings
}

// with binds a name for a loop or a call.
func (n *names) with(name string, v value) *names { return &names{name: name, value: v, outer: n} }

// define binds a name for the rest of the scope.
func (s *Scope) define(name string, v value) {
	n := s.names.with(name, v)
	if n.outer == nil {
		n.index = map[string][]*names{}
	} else {
		n.index, n.serial = n.outer.index, n.outer.serial+1
	}
	n.index[name] = append(n.index[name], n)
	s.names = n
}

func (n *names) find(name string) (value, bool) {
	for ; n != nil && n.index == nil; n = n.outer {
		if n.name == name {
			return n.value, true
		}
	}
	if n == nil {
		return nil, false
	}
	// A function sees only what was defined before it.
	all := n.index[name]
	visible := sort.Search(len(all), func(i int) bool { return all[i].serial > n.serial })
	if visible == 0 {
		return nil, false
	}
	return all[visible-1].value, true
}

func (n *names) all() (all []string) {
	for ; n != nil; n = n.outer {
		all = append(all, n.name)
	}
	return all
}

func (n *names) functions() (all []string) {
	for ; n != nil; n = n.outer {
		if _, ok := n.value.(*function); ok {
			all = append(all, n.name)
		}
	}
	return all
}
