package stored

// Fronts is the state of an engine of several objectives. It is of format 2.
type Fronts struct {
	Method                            string
	Bits                              int
	Stride                            int // from one open deme to the next
	Generation, Evaluations, Restarts int64
	Born                              int64 // the generation at which the demes were first seeded

	Demes   []FrontDeme
	Waiting [][]float64 // migrants

	Best    Fitness    // of the candidates so far
	Turn    int        // the open deme that gives the next ones
	Offered [][]uint64 // for each open deme, the fingerprints of the members that it has given
}

// FrontDeme is a deme of Fronts.
type FrontDeme struct {
	Members [][]float64 // each has its genes, its costs and its violation
	Notes   []uint32    // what the kernels keep for it
}
