// Package enginetest has a fake engine and a fake objective, for testing what drives engines without a device.
package enginetest

import (
	"context"
	"encoding"
	"encoding/json"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
	"github.com/skerry-ea/skerry/internal/engine"
)

// RunFile is the problem that an Engine pretends to solve: a point's one gene is its cost.
const RunFile = "variables: {x: [0, 1]}\nminimize: x\nalgorithm: {name: de, restarts: true}\nseed: 1\nstop: {converged: false, generations: 1000000000}\n"

// Size is the evaluations in each generation of an Engine.
const Size = 10

// Engine is an engine.Member whose costs follow a script. A test may set
// and read its fields whenever the island is at rest.
type Engine struct {
	RoundLength int64
	Seconds     float64                        // of an evaluation
	Room        int                            // for migrants, in each call of Admit
	Cost        func(generation int64) float64 // of the best point of a generation
	After       func(generation int64) error   // is called after each generation, and can fail it; may be nil
	Endings     []core.Ending                  // for TakeEndings to return
	WrongRanks  bool

	State    // is what a snapshot holds
	Admitted [][]float64
	Rival    core.Fitness
	Elites   elites.Lineages
	Rescored bool // Restore was told to
	Closed   bool
}

// State is how far an Engine has come.
type State struct {
	Generation int64
	Least      float64 // of the costs so far
}

// New returns an engine that gains in every generation.
func New() *Engine {
	return &Engine{
		RoundLength: 8, Seconds: 1, Room: 2, State: State{Least: 1},
		Cost: func(generation int64) float64 { return 1 / float64(1+generation) },
	}
}

// Round is RoundLength.
func (e *Engine) Round() int64 { return e.RoundLength }

// Layout is "fake".
func (e *Engine) Layout() string { return "fake" }

// Demes is 1.
func (e *Engine) Demes() int { return 1 }

// Advance follows the script.
func (e *Engine) Advance(generation, allowance int64) error {
	for e.Generation < generation && (e.Generation+1)*Size <= allowance {
		e.Generation++
		e.Least = min(e.Least, e.Cost(e.Generation))
		if e.After == nil {
			continue
		}
		if err := e.After(e.Generation); err != nil {
			return err
		}
	}
	return nil
}

// Progress counts Size evaluations for each generation.
func (e *Engine) Progress() core.Progress {
	return core.Progress{Generation: e.Generation, Evaluations: e.Generation * Size, Next: Size}
}

// Best is the least cost so far.
func (e *Engine) Best() core.Fitness {
	if e.Generation == 0 {
		return core.Worst()
	}
	return core.Fitness{Cost: e.Least}
}

// TakeCandidates returns the best point.
func (e *Engine) TakeCandidates(int) ([]core.Individual, error) {
	if e.Generation == 0 {
		return nil, nil
	}
	return []core.Individual{{Genes: []float64{e.Least}, Fitness: e.Best()}}, nil
}

// Emigrants returns the best point.
func (e *Engine) Emigrants() ([][]float64, error) { return [][]float64{{e.Least}}, nil }

// Admit adds to Admitted.
func (e *Engine) Admit(migrants [][]float64) (int, error) {
	n := min(len(migrants), e.Room)
	e.Admitted = append(e.Admitted, migrants[:n]...)
	return n, nil
}

type snapshot State

func (s snapshot) MarshalBinary() ([]byte, error) { return json.Marshal(s) }

// Snapshot copies State.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) { return snapshot(e.State), nil }

// Restore sets State and Rescored.
func (e *Engine) Restore(data []byte, rescore bool) error {
	e.Rescored = rescore
	return json.Unmarshal(data, &e.State)
}

// Close sets Closed.
func (e *Engine) Close() { e.Closed = true }

// Review is the shortest.
func (*Engine) Review() int64 { return core.Review }

// EvaluationSeconds is Seconds.
func (e *Engine) EvaluationSeconds() float64 { return e.Seconds }

// SetRival sets Rival.
func (e *Engine) SetRival(best core.Fitness) { e.Rival = best }

// SetElites sets Elites.
func (e *Engine) SetElites(s elites.Lineages) { e.Elites = s }

// TakeEndings empties Endings.
func (e *Engine) TakeEndings() (endings []core.Ending) {
	endings, e.Endings = e.Endings, nil
	return endings
}

// Misranks is WrongRanks.
func (e *Engine) Misranks() bool { return e.WrongRanks }

// Objective is an engine.Objective whose faults a test chooses.
type Objective struct {
	engine.InKernel
	Fault     error // for Audit to return
	LateFault error // becomes the Fault at Finish
	Failed    int64 // points that got no answer
	Closed    bool
}

// Audit returns Fault.
func (o *Objective) Audit(*core.Individual) error { return o.Fault }

// Finish finds LateFault.
func (o *Objective) Finish(context.Context) { o.Fault = o.LateFault }

// Failures returns Failed.
func (o *Objective) Failures() (count int64, last string) { return o.Failed, "" }

// Close sets Closed.
func (o *Objective) Close() { o.Closed = true }
