package problem

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Values gives a copy of numbers, one for each gene, their names.
func (p *Problem) Values(numbers []float64) spec.Values { return p.name(slices.Clone(numbers)) }

// ValuesOf returns the named values that genes stand for.
func (p *Problem) ValuesOf(genes []float64) spec.Values {
	numbers := make([]float64, len(genes))
	for j, gene := range genes {
		numbers[j] = gene
		if c := &p.Codings[j]; c.Log || c.Levels > 0 { // Plain would copy the coding.
			numbers[j] = c.Decode(gene)
		}
	}
	return p.name(numbers)
}

func (p *Problem) name(numbers []float64) spec.Values {
	values := make(spec.Values, len(p.Variables))
	for i := range values {
		v := &p.Variables[i]
		n := max(1, v.Count) * max(1, len(v.Labels)) // Genes would copy the variable.
		values[i], numbers = v.Value(numbers[:n:n]), numbers[n:]
	}
	return values
}

// NameOf names a gene's value, such as x[3] or V[treated].
func (p *Problem) NameOf(gene int) string {
	v, element := p.VariableOf(gene)
	return v.ElementName(element)
}

// VariableOf returns the variable that a gene belongs to, and the gene's place among that variable's.
func (p *Problem) VariableOf(gene int) (v spec.Variable, element int) {
	for _, v := range p.Variables {
		if gene < v.Genes() {
			return v, gene
		}
		gene -= v.Genes()
	}
	return spec.Variable{}, 0
}

// GenesOf returns genes for a point, which may have been read from JSON, or says what is wrong with it.
func (p *Problem) GenesOf(point spec.Values) ([]float64, error) {
	var values []float64
	for _, v := range p.Variables {
		numbers, err := v.NumbersIn(point)
		if err != nil {
			return nil, err
		}
		values = append(values, numbers...)
	}
	return p.Encode(values)
}

// MostNames is how many values a note names.
const MostNames = 6

// NamesOf names a few genes, for a note.
func (p *Problem) NamesOf(genes []int) string {
	var names []string
	for _, j := range genes[:min(MostNames, len(genes))] {
		names = append(names, p.NameOf(j))
	}
	text := strings.Join(names, ", ")
	if len(genes) > MostNames {
		text += fmt.Sprintf(" and %d more", len(genes)-MostNames)
	}
	return text
}

// RandomPoint returns the values of the kth of a fixed series of points in the box.
func (p *Problem) RandomPoint(k int) []float64 {
	genes := make([]float64, len(p.Codings))
	for j, lower := range p.Bounds.Lower {
		genes[j] = lower + (p.Bounds.Upper[j]-lower)*float64(core.Stream{}.Draw(j, int64(k), 0)[0])/(1<<32)
	}
	p.Bounds.Shuffle(genes, rand.New(rand.NewPCG(uint64(k), 0)))
	return p.Decode(genes)
}
