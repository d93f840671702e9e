package formula

// names is a chain of bindings, innermost first.
type names struct {
	name  string
	value value
	outer *names
}

func (n *names) with(name string, v value) *names { return &names{name, v, n} }

func (n *names) find(name string) (value, bool) {
	for ; n != nil; n = n.outer {
		if n.name == name {
			return n.value, true
		}
	}
	return nil, false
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
