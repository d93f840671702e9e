package study

import (
	"encoding/binary"
	"math"

	"github.com/skerry-ea/skerry/internal/problem"
)

// keyOf is the same for two points just if a program could not tell them apart.
func keyOf(values []float64) string {
	key := make([]byte, 0, 8*len(values))
	for _, x := range values {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(x+0)) // -0 is 0.
	}
	return string(key)
}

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
