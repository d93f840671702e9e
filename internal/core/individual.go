package core

import (
	"cmp"
	"slices"
)

// Individual is a point and its fitness.
type Individual struct {
	Genes []float64 `json:"genes"`
	Fitness
}

// Bounds is the box that genes stay in.
type Bounds struct{ Lower, Upper []float64 }

// Genes is the number of genes in an individual.
func (b Bounds) Genes() int { return len(b.Lower) }

// Contains reports whether genes is a point in the box.
func (b Bounds) Contains(genes []float64) bool {
	if len(genes) != b.Genes() {
		return false
	}
	for j, x := range genes {
		if inside := b.Lower[j] <= x && x <= b.Upper[j]; !inside {
			return false
		}
	}
	return true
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

// Precedes orders individuals by fitness, and those that tie by their genes. The
// first of a set is then the same in whatever order they were scored.
func (i *Individual) Precedes(other *Individual) bool {
	return cmp.Or(Compare(i.Fitness, other.Fitness), slices.Compare(i.Genes, other.Genes)) < 0
}
