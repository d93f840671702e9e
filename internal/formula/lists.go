package formula

// Interleave returns a value that has, for each row, the number of each of the
// given values in turn. One pass over its series computes what they share only once.
func (s *Scope) Interleave(values ...Value) Value {
	if len(values) == 1 {
		return values[0].ForEachRow()
	}
	return s.List(values...).ForEachRow()
}

// List returns a value whose series has each of the given values in turn. They are one number each.
func (s *Scope) List(values ...Value) Value {
	at, items := values[0].place, make([]*node, len(values))
	for i, v := range values {
		items[i] = v.node
	}
	turn := s.counter(at, s.number(0), s.number(float64(len(items))), 1)
	item := s.element(s.list(items, site{place: at}), []*node{turn})
	return Value{item, false, []level{{turn, s.number(1)}}, at}
}

// BindEach is Bind for a formula that may also be an array of numbers. The series of the value then lists them.
func (s *Scope) BindEach(f *Formula) (v Value, isArray bool, err error) {
	defer catch(&err)
	at, bound := f.root.place, s.bind(f.root, s.names)
	a, isArray := bound.(array)
	if !isArray {
		return s.value(at, asScalar(f.root, bound), nil), false, nil
	}
	length := a.length(&s.graph)
	if _, known := length.constant(); !known {
		at.fail("the length of this array must be a constant")
	}
	index := s.counter(at, s.number(0), length, 1)
	item := s.index(a, index, site{place: at})
	refuseText(f.root, item)
	element, isNumber := item.(*node)
	if !isNumber {
		at.fail("this is an array of arrays, where one number or a plain array is needed")
	}
	return s.value(at, element, []level{{index, s.number(1)}}), true, nil
}
