package route

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
)

// part is the terms that read one position of the permutation, or that and the next.
type part struct {
	of              *formula.Terms
	items, position int
	terms           []formula.Term
	spelling        []byte // the same in two parts only if they are the same function
}

// sortTerms gives each position its link to the next, and its stop. It fails if a term reads any other positions, or if there are too many.
func sortTerms(terms *formula.Terms, items int) (links, stops []part, ok bool) {
	for position := range items {
		links = append(links, part{of: terms, items: items, position: position})
	}
	stops = slices.Clone(links)
	count := 0
	for t := range terms.All() {
		count++
		switch read := slices.Compact(slices.Sorted(slices.Values(t.Genes))); {
		case count > mostTerms:
			return nil, nil, false
		case len(read) == 0:
		case len(read) == 1:
			stops[read[0]].add(t)
		case len(read) == 2 && read[1] == read[0]+1:
			links[read[0]].add(t)
		case len(read) == 2 && read[1]-read[0] == items-1:
			links[items-1].add(t)
		default:
			return nil, nil, false
		}
	}
	return links, stops, true
}

func (p *part) add(t formula.Term) {
	p.terms = append(p.terms, formula.Term{Form: t.Form, Counters: slices.Clone(t.Counters)})
	p.spelling = fmt.Append(p.spelling, t.Form, t.Constants)
	for _, gene := range t.Genes {
		p.spelling = fmt.Append(p.spelling, gene == p.position)
	}
}

// function returns the sum of the part's terms, with two items at its position and the next.
func (p part) function() func(a, b int) float64 {
	var terms []func([]float64) float64
	for _, t := range p.terms {
		terms = append(terms, p.of.Evaluator(t))
	}
	genes := make([]float64, p.items)
	return func(a, b int) (sum float64) {
		genes[p.position], genes[(p.position+1)%p.items] = float64(a), float64(b)
		for _, term := range terms {
			sum += term(genes)
		}
		return sum
	}
}

func (p part) isSpeltLike(other part) bool { return bytes.Equal(p.spelling, other.spelling) }

func alike(parts []part) bool {
	return !slices.ContainsFunc(parts, func(p part) bool { return !p.isSpeltLike(parts[0]) })
}
