package formula

import (
	"cmp"
	"fmt"
	"slices"
)

// value is what a piece of syntax stands for: a *node, a label, an array or a *function.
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
	if l, ok := v.(label); ok {
		return label{g.guard(c, l.index), l.among}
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

// block is a rectangular array that lies in the genes, the data or a listNode.
type block struct {
	from   kind
	list   *node
	offset *node
	shape  *shape
}

type shape struct {
	length *node  // a constant
	inner  *shape // nil for numbers
}

func (s *shape) size() float64 {
	if s == nil {
		return 1
	}
	return s.length.span.lo * s.inner.size()
}

func (s *shape) equals(t *shape) bool {
	return s == t || s != nil && t != nil && s.length == t.length && s.inner.equals(t.inner)
}

func (b block) length(*graph) *node { return b.shape.length }

func (b block) element(g *graph, c check) value {
	offset := g.clamp(c.index, b.shape.length)
	if stride := b.shape.inner.size(); stride != 1 {
		offset = g.apply(multiplication, offset, g.number(stride))
	}
	offset = g.shift(offset, b.offset)
	switch {
	case b.shape.inner != nil:
		return block{b.from, b.list, offset, b.shape.inner}
	case b.from == listNode:
		return g.element(b.list, []*node{offset})
	default:
		return g.load(b.from, offset, unbounded())
	}
}

// permutation is a block of genes whose values are indices into itself.
type permutation struct{ block }

func (p permutation) element(g *graph, c check) value {
	item := p.block.element(g, c).(*node)
	item.itemOf = p.shape.length
	return item
}

// ShortArray describes an array that is indexed by a permutation with more items than it has numbers. It is empty if there is none.
func (s *Scope) ShortArray() string {
	c := s.tooShort
	if c == nil {
		return ""
	}
	return fmt.Sprintf("%s has %v entries, but is indexed by a permutation of 0 to %v", cmp.Or(c.array, "an array"), c.length.span.lo, c.index.itemOf.span.hi-1)
}

// list is an array that is written item by item.
type list struct {
	items []value
	site  site
	flat  array // the same items as a block, or as rows, once a computed index has needed that
}

func (l *list) length(g *graph) *node { return g.number(float64(len(l.items))) }

func (l *list) element(g *graph, c check) value {
	if len(l.items) == 0 {
		return g.number(0)
	}
	if i, known := c.index.constant(); known {
		return l.items[int(pick(inside(i, float64(len(l.items))), i, 0))]
	}
	if l.flat == nil {
		l.flat = &rows{list: l}
		if numbers, s, ok := g.flatten(l); ok {
			l.flat = g.rectangle(numbers, s, l.site)
		}
	}
	return l.flat.element(g, c)
}

// mostCopied is the most variables that a list copies. A longer one takes no storage, and is slower to read on a GPU.
const mostCopied = 128

// rectangle makes an array of some shape from its numbers.
func (g *graph) rectangle(numbers []*node, s *shape, at site) array {
	isComputed := func(n *node) bool { return n.kind != geneNode || n.args[0].kind != constantNode }
	if len(numbers) <= mostCopied || slices.ContainsFunc(numbers, isComputed) {
		return block{listNode, g.list(numbers, at), g.number(0), s}
	}
	offsets := make([]*node, len(numbers))
	for i, gene := range numbers {
		offsets[i] = gene.args[0]
	}
	return scattered{g.rectangle(offsets, s, at)}
}

// scattered is an array of variables, given as an array of their genes' offsets.
type scattered struct{ array }

func (a scattered) element(g *graph, c check) value {
	offsets := a.array.element(g, c)
	if offset, ok := offsets.(*node); ok {
		return g.load(geneNode, offset, unbounded())
	}
	return scattered{offsets.(array)}
}

// flatten returns the numbers of v if it is a rectangle of lists.
func (g *graph) flatten(v value) (numbers []*node, s *shape, ok bool) {
	switch v := v.(type) {
	case *node:
		return []*node{v}, nil, true
	case *list:
		s = &shape{length: v.length(g)}
		for i, item := range v.items {
			more, inner, ok := g.flatten(item)
			if !ok || i > 0 && !inner.equals(s.inner) || len(numbers) > maxExpansions {
				return nil, nil, false
			}
			numbers, s.inner = append(numbers, more...), inner
		}
		return numbers, s, len(numbers) > 0
	}
	return nil, nil, false
}

// rows is a list of arrays that is no rectangle of lists.
type rows struct {
	*list
	lengths *list
	isEven  bool // the rows are equally long
}

func (r *rows) element(g *graph, c check) value {
	if r.lengths == nil {
		r.lengths = r.each(func(row array) value { return row.length(g) })
		first := r.lengths.items[0]
		r.isEven = !slices.ContainsFunc(r.lengths.items, func(length value) bool { return length != first })
	}
	return chosenRow{r, c}
}

// each lists one part of each row.
func (r *rows) each(part func(row array) value) *list {
	parts := &list{site: r.site}
	for _, item := range r.items {
		row, ok := item.(array)
		if !ok {
			row = &list{} // A number among rows has no elements.
		}
		parts.items = append(parts.items, part(row))
	}
	return parts
}

// chosenRow is the row that a computed index selects. It has the same element of every row computed.
type chosenRow struct {
	of  *rows
	row check
}

func (r chosenRow) length(g *graph) *node {
	if r.of.isEven {
		return r.of.lengths.items[0].(*node)
	}
	return r.of.lengths.element(g, r.row).(*node)
}

func (r chosenRow) element(g *graph, c check) value {
	return r.of.each(func(row array) value { return row.element(g, c) }).element(g, r.row)
}
