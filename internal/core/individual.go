package core

import "slices"

// Individual is a point and its fitness.
type Individual struct {
	Genes []float64 `json:"genes"`
	Fitness

	// Costs has each of several objectives, of which Cost is the first. It is nil with one objective.
	Costs []float64 `json:"costs,omitempty"`

	// Outputs are those of a simulator, in the order of their names. It is nil without simulate.
	Outputs Numbers `json:"outputs,omitempty"`
}

// Precedes orders individuals by fitness, and those that tie by their genes. The
// first of a set is then the same in whatever order they were scored.
func (i *Individual) Precedes(other *Individual) bool {
	if order := Compare(i.Fitness, other.Fitness); order != 0 {
		return order < 0
	}
	return slices.Compare(i.Genes, other.Genes) < 0
}

// ByFitness orders individuals best first, for the slices package.
func ByFitness(a, b Individual) int { return Compare(a.Fitness, b.Fitness) }

// NoWorse reports whether the costs a dominate b, or equal them.
func NoWorse(a, b []float64) bool {
	for k, cost := range a {
		if cost > b[k] {
			return false
		}
	}
	return true
}

// Travellers are what one island sends to another.
type Travellers struct {
	// Migrants join the search. They have no costs: whoever admits one scores it.
	Migrants [][]float64
	// Elites are good points at which searches have ended. Their costs only guide where later searches start.
	Elites []Individual
}
