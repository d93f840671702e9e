package core

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// Bounds is the box that genes stay in. Some runs of them may have to be permutations, too.
type Bounds struct {
	Lower, Upper []float64
	Permutations []Permutation
}

// Permutation is a run of genes that has each whole number from 0 to Count - 1 once.
type Permutation struct{ First, Count int }

// Of returns that run of some genes.
func (p Permutation) Of(genes []float64) []float64 { return genes[p.First:][:p.Count] }

// PermutationFault says why some numbers are no permutation, as the end of a sentence about them. It is empty if they are one.
func PermutationFault(items []float64) string {
	seen := make([]bool, len(items))
	for _, x := range items {
		if x != math.Trunc(x) || x < 0 || x >= float64(len(items)) {
			return fmt.Sprintf("has %v, but its items are the whole numbers from 0 to %d", x, len(items)-1)
		}
		if seen[int(x)] {
			return fmt.Sprintf("has %v twice, so it is no permutation", x)
		}
		seen[int(x)] = true
	}
	return ""
}

// Genes is the number of genes in an individual.
func (b Bounds) Genes() int { return len(b.Lower) }

// Contains reports whether genes is a point in the box, with true permutations.
func (b Bounds) Contains(genes []float64) bool {
	if len(genes) != b.Genes() {
		return false
	}
	for j, x := range genes {
		if inside := b.Lower[j] <= x && x <= b.Upper[j]; !inside {
			return false
		}
	}
	return !slices.ContainsFunc(b.Permutations, func(p Permutation) bool { return PermutationFault(p.Of(genes)) != "" })
}

// Clamp moves genes into the box. A float32 device can be a rounding error outside it.
func (b Bounds) Clamp(genes []float64) {
	for j, x := range genes {
		if x < b.Lower[j] { // min and max take several times as long.
			genes[j] = b.Lower[j]
		} else if x > b.Upper[j] {
			genes[j] = b.Upper[j]
		}
	}
}

// Random returns a point that it contains, any as likely as another.
func (b Bounds) Random(random *rand.Rand) []float64 {
	genes := make([]float64, b.Genes())
	for j, lower := range b.Lower {
		genes[j] = min(lower+(b.Upper[j]-lower)*random.Float64(), b.Upper[j])
	}
	b.Shuffle(genes, random)
	return genes
}

// Shuffle makes the permutations among some genes random ones.
func (b Bounds) Shuffle(genes []float64, random *rand.Rand) {
	for _, p := range b.Permutations {
		for i, item := range random.Perm(p.Count) {
			genes[p.First+i] = float64(item)
		}
	}
}
