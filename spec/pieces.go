package spec

import (
	"fmt"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The YAML library's time grows with the square of the entries in a block mapping,
// and is 13 s for 30,000. So a long one is parsed in pieces of this many entries.
const pieceEntries = 128

// parseInPieces parses a text without the pieces of its long mappings. It
// returns each of those under the key of the entry that it follows.
func parseInPieces(tokens token.Tokens) (*ast.File, map[*token.Token][]*ast.MappingValueNode, error) {
	type mapping struct {
		column int
		starts []int // of its entries in kept, from the one that the next piece will follow
	}
	var open []mapping
	var kept token.Tokens
	pieces, brackets := map[*token.Token][]*ast.MappingValueNode{}, 0
	for i, t := range tokens {
		startsLine := brackets == 0 && t.Type != token.CommentType && (i == 0 || tokens[i-1].Position.Line < t.Position.Line)
		if startsLine {
			endsDocument := t.Type == token.DocumentHeaderType || t.Type == token.DocumentEndType
			open = slices.DeleteFunc(open, func(m mapping) bool { return m.column > t.Position.Column || endsDocument })
		}
		if startsLine && isKey(t) {
			if len(open) == 0 || open[len(open)-1].column < t.Position.Column {
				open = append(open, mapping{column: t.Position.Column})
			}
			m := &open[len(open)-1]
			if len(m.starts) > pieceEntries {
				entries, err := parsePiece(kept[m.starts[1]:])
				if err != nil {
					return nil, nil, err
				}
				pieces[kept[m.starts[0]]], kept, m.starts = entries, kept[:m.starts[1]], nil
			}
			m.starts = append(m.starts, len(kept))
		}
		kept, brackets = append(kept, t), brackets+opens(t)
	}
	file, err := parser.Parse(kept, 0)
	return file, pieces, err
}

func isKey(t *token.Token) bool {
	isText := t.Type == token.StringType || t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
	return isText && t.NextType() == token.MappingValueType
}

// opens is 1 for a bracket that opens, and -1 for one that closes.
func opens(t *token.Token) int {
	switch t.Type {
	case token.SequenceStartType, token.MappingStartType:
		return 1
	case token.SequenceEndType, token.MappingEndType:
		return -1
	default:
		return 0
	}
}

func parsePiece(tokens token.Tokens) ([]*ast.MappingValueNode, error) {
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, err
	}
	piece, ok := file.Docs[0].Body.(*ast.MappingNode)
	if !ok {
		return nil, fmt.Errorf("line %d starts no mapping", tokens[0].Position.Line)
	}
	return piece.Values, nil
}
