package formula

import "slices"

// value is what a piece of syntax stands for: a *node, an array or a *function.
type value any

// array is a series of numbers, or of further arrays.
type array interface {
	length(g *graph) *node
	// element is only right where the index is inside; index adds the guard.
	element(g *graph, c check) value
}

// index returns an element of a, or NaN if the index is outside it.
func (g *graph) index(a array, index *node, at site) value {
	c := check{index, a.length(g), at}
	return g.guarded(c, a.element(g, c))
}

func (g *graph) guarded(c check, v value) value {
	if n, ok := v.(*node); ok {
		return g.guard(c, n)
	}
	if surelyInside(c.index, c.length) {
		return v
	}
	return checked{v.(array), c}
}

// checked is a row of a nested array. Its elements carry the row's guard.
type checked struct {
	array
	row check
}

func (a checked) element(g *graph, c check) value { return g.guarded(a.row, a.array.element(g, c)) }

// block is a rectangular array that lies in the genes or the data.
type block struct {
	from   kind
	offset *node
	shape  *shape
}

type shape struct {
	length int
	inner  *shape // nil for numbers
}

func (s *shape) size() int {
	if s == nil {
		return 1
	}
	return s.length * s.inner.size()
}

func (s *shape) equals(t *shape) bool {
	return s == t || s != nil && t != nil && s.length == t.length && s.inner.equals(t.inner)
}

func (b block) length(g *graph) *node { return g.number(float64(b.shape.length)) }

func (b block) element(g *graph, c check) value {
	offset := g.clamp(c.index, b.shape.length)
	if stride := b.shape.inner.size(); stride != 1 {
		offset = g.apply(operators["*"], offset, g.number(float64(stride)))
	}
	if b.offset != g.number(0) {
		offset = g.apply(operators["+"], b.offset, offset)
	}
	if b.shape.inner != nil {
		return block{b.from, offset, b.shape.inner}
	}
	return g.load(b.from, offset)
}

// store adds numbers to the data.
func (g *graph) store(numbers []float64, s *shape) block {
	b := block{dataNode, g.number(float64(len(g.data))), s}
	g.data = append(g.data, numbers...)
	return b
}

// list is an array of anything: formulas, or rows of unlike lengths.
type list struct {
	items  []value
	stored *block // the same items in the data, once an index has needed that
}

func (l *list) length(g *graph) *node { return g.number(float64(len(l.items))) }

func (l *list) element(g *graph, c check) value {
	if len(l.items) == 0 {
		return g.number(0)
	}
	if i, known := c.index.constant(); known {
		return l.items[int(pick(inside(i, float64(len(l.items))), i, 0))]
	}
	if l.stored == nil {
		numbers, s, ok := flatten(l)
		if !ok {
			return g.among(c.index, l.items)
		}
		l.stored = new(g.store(numbers, s))
	}
	return l.stored.element(g, c)
}

// flatten returns the numbers of v if it is a rectangular array of constants.
func flatten(v value) (numbers []float64, s *shape, ok bool) {
	switch v := v.(type) {
	case *node:
		x, known := v.constant()
		return []float64{x}, nil, known
	case *list:
		s = &shape{length: len(v.items)}
		for i, item := range v.items {
			more, inner, ok := flatten(item)
			if !ok || i > 0 && !inner.equals(s.inner) || len(numbers) > maxExpansions {
				return nil, nil, false
			}
			numbers, s.inner = append(numbers, more...), inner
		}
		return numbers, s, len(numbers) > 0
	}
	return nil, nil, false
}

// among returns items[index] by comparing the index with each position.
func (g *graph) among(index *node, items []value) value {
	if slices.ContainsFunc(items, isArray) {
		return &oneOf{index, items}
	}
	chosen := items[0].(*node)
	for i, item := range items[1:] {
		chosen = g.choose(g.apply(operators["=="], index, g.number(float64(i+1))), item.(*node), chosen)
	}
	return chosen
}

func isArray(v value) bool {
	_, ok := v.(array)
	return ok
}

// oneOf is the row of a list that an index selects.
type oneOf struct {
	index *node
	rows  []value
}

func (o *oneOf) each(g *graph, part func(array) value) value {
	parts := make([]value, len(o.rows))
	for i, row := range o.rows {
		a, ok := row.(array)
		if !ok {
			a = &list{} // A number among rows has no elements.
		}
		parts[i] = part(a)
	}
	return g.among(o.index, parts)
}

func (o *oneOf) length(g *graph) *node {
	return o.each(g, func(row array) value { return row.length(g) }).(*node)
}

func (o *oneOf) element(g *graph, c check) value {
	return o.each(g, func(row array) value { return row.element(g, c) })
}
