package stored

// Orderings is the state of an engine of permutations. It is of format 2.
type Orderings struct {
	Layout                            string
	Bits                              int
	Generation, Evaluations, Restarts int64

	Demes  []OrderingDeme
	Best   *Individual
	Guests [][]float64 // migrants

	Front, Untaken []Individual // with several objectives

	Tries, Gains []float64 // of each family of moves
	Success      []float64 // of each crossover
}

// OrderingDeme is a deme of Orderings, and its search since its last restart.
type OrderingDeme struct {
	Members           []OrderingMember
	Best              Fitness
	Stalled, Searches int
	Mixed             bool
	Weight            float64
}

// OrderingMember is a parent and its child's climb. Parent and Seen may have no genes yet.
type OrderingMember struct {
	Parent, Child, Seen        Individual
	Merit, SeenMerit, Opening  float64
	Weight, Temperature, Rises float64
	Age, Warmth, Idle          int64
	Operator, Raises           int

	// With several objectives.
	Aim, Ideal []float64
	Joined     bool
}
