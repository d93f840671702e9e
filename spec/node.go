package spec

import (
	"slices"
	"strings"
)

type nodeKind int

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mappingNode
)

// node is a YAML value with its aliases written out. A scalar stays the text
// that was typed, so "on" is a name and "1e-6" a number wherever one is wanted.
type node struct {
	position
	kind  nodeKind
	text  string
	keys  []*node // of a mapping
	items []*node // of a list, or a mapping's values

	isQuoted bool
}

func (n *node) find(key string) int {
	return slices.IndexFunc(n.keys, func(k *node) bool { return k.text == key })
}

// valueOf is the value of a mapping's key, which is null if it has no such key.
func (n *node) valueOf(key string) *node {
	if i := n.find(key); i >= 0 {
		return n.items[i]
	}
	return &node{position: n.position}
}

// without is a copy of a mapping that lacks some keys.
func (n *node) without(keys ...string) *node {
	rest := &node{position: n.position, kind: mappingNode}
	for i, key := range n.keys {
		if !slices.Contains(keys, key.text) {
			rest.put(key, n.items[i])
		}
	}
	return rest
}

// asList is the items of a list, or one value in its place.
func (n *node) asList() []*node {
	if n.kind != listNode {
		return []*node{n}
	}
	return n.items
}

func (n *node) put(key, value *node) {
	if i := n.find(key.text); i >= 0 {
		n.items[i] = value
		return
	}
	n.keys, n.items = append(n.keys, key), append(n.items, value)
}

// formula is a scalar's text, or a list in the syntax of formulas.
func (n *node) formula() string {
	if n.kind != listNode {
		return n.text
	}
	items := make([]string, len(n.items))
	for i, item := range n.items {
		items[i] = item.formula()
	}
	return "[" + strings.Join(items, ", ") + "]"
}
