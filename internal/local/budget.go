package local

// Budget is what a search may still spend. It counts work and not time, so a search
// finds the same on every machine.
type Budget struct {
	Work        float64 // in additions, each of which takes the host some nanoseconds
	Evaluations int64   // never overspent; one with its slopes counts once

	Negligible      float64 // a gain in a fit's cost that is not worth another step
	NegligibleShare float64 // the same, as a part of the cost

	// IsEnough, if it is not nil, is asked before each step of a descent whether to end it there.
	IsEnough func(Point) bool
}

func (b *Budget) spend(work float64) { b.Work, b.Evaluations = b.Work-work, b.Evaluations-1 }

func (b *Budget) endsAt(p Point) bool { return b.IsEnough != nil && b.IsEnough(p) }

func (b *Budget) affordsAStep() bool { return b.Affords(mostTrials + 2) }

// Affords reports whether there is work left, and so many evaluations.
func (b *Budget) Affords(evaluations int) bool {
	return b.Work > 0 && b.Evaluations >= int64(evaluations)
}
