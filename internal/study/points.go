package study

import (
	"math"

	"github.com/skerry-ea/skerry/internal/problem"
)

// genesOf returns genes for values that the problem allows. The logarithm of a value may
// be a little off the gene that gives it exactly, so the genes nearby are tried too.
func genesOf(p *problem.Problem, values []float64) []float64 {
	genes, _ := p.Encode(values) // They were checked when they came.
	for j, gene := range genes {
		step := max(0x1p-55, 0x1p-53*math.Abs(gene))
		for k := -8.0; k <= 8 && p.Codings[j].Decode(genes[j]) != values[j]; k++ {
			if near := min(max(gene+k*step, p.Bounds.Lower[j]), p.Bounds.Upper[j]); p.Codings[j].Decode(near) == values[j] {
				genes[j] = near
			}
		}
	}
	return genes
}
