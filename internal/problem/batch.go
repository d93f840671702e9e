package problem

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/formula"
)

// BatchSize is the most points that a Batch scores at once.
const BatchSize = formula.Lanes

// Batch is Fitness for many points at once, which is several times faster. It serves one goroutine at a time.
type Batch struct {
	sign      float64
	program   *formula.Batch
	fitnesses [BatchSize]core.Fitness
}

// Batch returns a new batch.
func (p *Problem) Batch() *Batch { return &Batch{sign: p.Sign, program: p.programs[onHost].Batch()} }

// Fitnesses evaluates the values of each point. With a stride above 1, a fit has only every
// so many of its rows. The next call overwrites the result.
func (b *Batch) Fitnesses(points [][]float64, stride int) []core.Fitness {
	b.program.EvaluateRows(points, stride)
	for i := range points {
		b.fitnesses[i] = core.Fitness{Cost: b.sign * b.program.Value(0, i), Violation: b.program.Value(1, i)}
	}
	return b.fitnesses[:len(points)]
}
