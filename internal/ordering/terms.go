package ordering

import (
	"fmt"
	"slices"
)

// termIndex is what walk.cl needs to score a move by the terms that it touches. It is empty if moves are scored whole.
type termIndex struct {
	source                 string
	data                   [][]float64
	terms, starts, readers []uint32
}

func indexTerms(c Config) (index termIndex) {
	if c.Task.SwapShare() >= 1 {
		return index
	}
	p := c.Task.Problem
	counters, width, count := 0, 0, 0
	index.starts = make([]uint32, p.Bounds.Genes()+1)
	for t, positions := range p.Terms() {
		counters, width, count = max(counters, len(t.Counters)), max(width, len(positions)), count+1
		for _, j := range positions {
			index.starts[j+1]++
		}
	}
	for j := range p.Bounds.Genes() {
		index.starts[j+1] += index.starts[j]
	}
	words, filled := 1+counters+width, slices.Clone(index.starts)
	index.terms, index.readers = make([]uint32, 0, count*words), make([]uint32, index.starts[p.Bounds.Genes()])
	for t, positions := range p.Terms() {
		for _, j := range positions {
			index.readers[filled[j]] = uint32(len(index.terms) / words)
			filled[j]++
		}
		index.terms = append(index.terms, uint32(t.Form))
		index.terms = appendPadded(appendPadded(index.terms, t.Counters, counters), positions, width)
	}
	index.source, index.data = p.Addends.OpenCL("term", c.Bits)
	index.source += fmt.Sprintf("#define TERMS %d\n#define TERM_WORDS %d\n#define TERM_GENES %d\n", len(index.readers), words, width)
	return index
}

// appendPadded appends some numbers, and the last of them again up to a length.
func appendPadded(words []uint32, numbers []int, length int) []uint32 {
	for i := range length {
		words = append(words, uint32(numbers[min(i, len(numbers)-1)]))
	}
	return words
}
