package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"

	"github.com/skerry-ea/skerry/internal/formula"
)

// Limits on a YAML text.
const (
	maxNesting = 32
	maxValues  = 1 << 20 // with aliases written out
)

// treeReader turns the library's syntax tree into nodes.
type treeReader struct {
	source   *source
	anchors  map[string]ast.Node                      // the last of each name so far
	meanings map[ast.Node]ast.Node                    // of the anchors and aliases that have been read
	pieces   map[*token.Token][]*ast.MappingValueNode // of long mappings, by the key that each follows
	budget   int
}

func newTreeReader(from *source) *treeReader {
	return &treeReader{source: from, anchors: map[string]ast.Node{}, meanings: map[ast.Node]ast.Node{}, budget: maxValues}
}

func readTree(from *source, text string) (*node, error) {
	r := newTreeReader(from)
	tokens := lexer.Tokenize(text)
	if err := r.checkBrackets(tokens); err != nil {
		return nil, err
	}
	file, pieces, err := parseInPieces(tokens)
	r.pieces = pieces
	if bad := yaml.Error(nil); errors.As(err, &bad) {
		fault := r.at(bad.GetToken()).errorf("not valid YAML: %s", bad.GetMessage())
		if strings.HasPrefix(strings.TrimLeft(fault.text, " "), "\t") {
			fault.Message = "not valid YAML: indent with spaces, not tabs"
		}
		return nil, fault
	} else if err != nil {
		return nil, r.at(nil).errorf("not valid YAML: %v", err)
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(documents) {
	case 0:
		return &node{position: r.at(nil)}, nil
	case 1:
		return r.read(documents[0].Body, 0)
	default:
		return nil, r.at(documents[1].Start).errorf("a run file holds one YAML document, and a second starts here")
	}
}

// checkBrackets runs before the parser, whose memory grows with the square of the depth.
func (r *treeReader) checkBrackets(tokens token.Tokens) error {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		brackets += opens(t)
		dashes++
		if t.Type != token.SequenceEntryType {
			dashes = 0
		}
		if brackets > 0 && dashes > 0 {
			return r.at(t).errorf("inside brackets, write a minus sign with no space after it")
		}
		if brackets+dashes > maxNesting {
			return r.at(t).errorf("values are nested more than %d deep", maxNesting)
		}
	}
	return nil
}

func (r *treeReader) at(t *token.Token) position {
	if t == nil {
		return position{source: r.source}
	}
	return position{r.source, t.Position.Line, t.Position.Column}
}

func (r *treeReader) read(from ast.Node, depth int) (*node, error) {
	if from == nil {
		return &node{position: r.at(nil)}, nil
	}
	n := &node{position: r.at(from.GetToken())}
	r.budget -= 1 + len(from.GetToken().Value)/16
	if depth > maxNesting || r.budget < 0 {
		return nil, n.errorf("with its aliases written out, the file has more than %d values or %d levels", maxValues, maxNesting)
	}
	switch from := from.(type) {
	case *ast.NullNode:
		n.text = from.GetToken().Value
	case *ast.AnchorNode:
		r.define(from)
		return r.read(from.Value, depth)
	case *ast.AliasNode:
		if target, ok := r.resolve(from); ok {
			return r.read(target, depth+1)
		}
		return nil, n.errorf("there is no anchor &%s above", from.Value.GetToken().Value)
	case *ast.TagNode:
		return r.read(from.Value, depth+1)
	case *ast.SequenceNode:
		return n, r.readList(n, from, depth)
	case *ast.MappingNode:
		return n, r.readMapping(n, from, depth)
	case *ast.LiteralNode:
		n.kind, n.text = scalarNode, strings.TrimSpace(from.Value.Value)
	case ast.ScalarNode:
		n.kind, n.text = scalarNode, from.GetToken().Value
		n.isQuoted = from.GetToken().Indicator == token.QuotedScalarIndicator
	default:
		return nil, n.errorf("this kind of YAML has no use in a run file")
	}
	return n, nil
}

// define gives an anchor's name its value. An alias reads its value anew, which must not define the anchors in it again.
func (r *treeReader) define(anchor *ast.AnchorNode) {
	if _, isDefined := r.meanings[anchor]; !isDefined {
		r.anchors[anchor.Name.GetToken().Value], r.meanings[anchor] = anchor.Value, anchor.Value
	}
}

// resolve returns the value of the last anchor above an alias, even if the alias is read again after its name was reused.
func (r *treeReader) resolve(alias *ast.AliasNode) (target ast.Node, found bool) {
	if target, found = r.meanings[alias]; !found {
		target, found = r.anchors[alias.Value.GetToken().Value]
	}
	if found {
		r.meanings[alias] = target
	}
	return target, found
}

func (r *treeReader) readList(n *node, from *ast.SequenceNode, depth int) error {
	n.kind = listNode
	var typed []string
	for _, value := range from.Values {
		item, err := r.read(value, depth+1)
		if err != nil {
			return err
		}
		n.items, typed = append(n.items, item), append(typed, asTyped(value))
	}
	if i, err := formula.CheckCommas(typed, true); err != nil && from.IsFlowStyle {
		return n.items[i].errorf("%v", err)
	}
	return nil
}

// asTyped is the first token of a value, with any quotes and the space before it.
func asTyped(value ast.Node) string {
	if value == nil {
		return ""
	}
	return value.GetToken().Origin
}

var startsWithDigit = regexp.MustCompile(`^\d`)

func (r *treeReader) readMapping(n *node, from *ast.MappingNode, depth int) error {
	n.kind = mappingNode
	var entries []*ast.MappingValueNode
	for _, entry := range from.Values {
		entries = append(append(entries, entry), r.pieces[entry.Key.GetToken()]...)
	}
	var merged []*node
	keys := map[string]*node{}
	for i, entry := range entries {
		key, err := r.read(entry.Key, depth+1)
		if err != nil {
			return err
		}
		value, err := r.read(entry.Value, depth+1)
		if err != nil {
			return err
		}
		switch {
		case i > 0 && from.IsFlowStyle && value.kind == nullNode && startsWithDigit.MatchString(asTyped(entry.Key)):
			return key.errorf("the comma before %q ends a value; %s", key.text, formula.CommaAdvice)
		case keys[key.text] != nil:
			return key.errorf("not valid YAML: mapping key %q already defined at [%d:%d]", key.text, keys[key.text].line, keys[key.text].column)
		case !entry.Key.IsMergeKey():
			n.keys, n.items, keys[key.text] = append(n.keys, key), append(n.items, value), key
		case value.kind == mappingNode:
			merged = append(merged, value)
		default:
			return value.errorf("<< merges one mapping")
		}
	}
	for _, base := range merged {
		for i, key := range base.keys {
			if keys[key.text] == nil {
				n.keys, n.items, keys[key.text] = append(n.keys, key), append(n.items, base.items[i]), key
			}
		}
	}
	if len(n.keys) > 0 && !from.IsFlowStyle {
		n.position = n.keys[0].position
	}
	return nil
}
