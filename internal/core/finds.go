package core

import "slices"

// Finds are the contents of an archive, all scored on the host.
type Finds struct {
	Best  *Individual `json:"best,omitempty"`  // nil until one is finite
	Front Front       `json:"front,omitempty"` // of a discovery

	// Undominated are feasible points of a run with several objectives, in the order of their costs.
	Undominated []Individual `json:"undominated,omitempty"`
}

// SameUndominated reports whether the undominated points of two finds have the same costs.
func (f Finds) SameUndominated(g Finds) bool {
	return slices.EqualFunc(f.Undominated, g.Undominated, func(a, b Individual) bool { return slices.Equal(a.Costs, b.Costs) })
}

// Fitness is the fitness of the best individual.
func (f Finds) Fitness() Fitness {
	if f.Best == nil {
		return Worst()
	}
	return f.Best.Fitness
}
