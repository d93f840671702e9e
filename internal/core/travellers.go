package core

// Travellers are what one island sends to another.
type Travellers struct {
	// Migrants join the search. They have no costs: whoever admits one scores it.
	Migrants [][]float64
	// Elites are good points at which searches have ended. Their costs only guide where later searches start.
	Elites []Individual
}
