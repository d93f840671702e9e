// Package engine is the contract between an island and a search method.
//
// An engine proposes points and learns from their costs. The island owns all
// else: budgets, stopping, time, the archive, and other islands. To add an engine,
// implement Engine, and give it an entry in island/engines.go.
//
// # Order of calls
//
// A new engine has a seeded population, and is at generation 0. The island may
// call Restore once, and Admit for known good points. Then, in each round, it calls
//
//  1. Admit, if it is linked to other islands, even with no migrants;
//  2. Advance, once or several times;
//  3. TakeEndings and TakeCandidates, and then Misranks and the objective's Audit;
//  4. Emigrants, if migration is due.
//
// Snapshot comes between rounds, and Close last. The methods that return no error
// may come between any two calls, and must be quick. Calls to one engine never
// overlap, but the engines of a Set advance at the same time.
//
// # Repeating
//
// An engine's search depends only on its settings, its random stream, its device,
// and which migrants it admitted at which generation. It does not depend on a
// clock, on how the generations were cut into calls of Advance, or on calls of
// Snapshot and Emigrants. A seeded run repeats because of this.
//
// # Errors
//
// Any error but ErrInterrupted ends the island's search. The island still finishes
// step 3, to keep what was found, so no method may panic after an error.
package engine

import (
	"encoding"
	"errors"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/elites"
)

// ErrInterrupted says that Advance stopped part of the way through a generation,
// because the island's context ended. The engine is sound, and can be snapshotted.
var ErrInterrupted = errors.New("the generation was interrupted")

// Engine is a search method. Genes are float64 whatever the device works in, and
// only the task knows what they stand for.
type Engine interface {
	// Round is a number of generations that takes some milliseconds: a power of
	// two, at most core.LongestRound. It is estimated, never timed, and does not change.
	Round() int64

	// Layout names the way in which the population lies on the device, for reports.
	Layout() string

	// Demes is the number of demes, for reports. It does not change.
	Demes() int

	// Advance evolves until Progress reaches the given generation, or until one more
	// generation would take its evaluations past allowance. Both limits are totals
	// since generation 0, and either may be math.MaxInt64. If both leave room for a
	// generation, it must complete one or return an error.
	Advance(generation, allowance int64) error

	// Progress says how far the engine has come. Its counts never fall. Its Next, the
	// evaluations of the next generation, is positive, and may grow only at a
	// multiple of core.Review generations.
	Progress() core.Progress

	// Best is the best fitness that the engine has held, by its own arithmetic, or
	// core.Worst. The island uses it to compare engines and restarts, never as an answer.
	Best() core.Fitness

	// TakeCandidates returns up to n individuals for the task's archive, the best
	// first. It need not return any that it has returned before. The archive
	// scores them again where it can, and may keep their genes and clamp them to the bounds.
	TakeCandidates(n int) ([]core.Individual, error)

	// Emigrants returns the genes of the individuals that the settings send to other
	// islands. They are copies, which the caller may change.
	Emigrants() ([][]float64, error)

	// Admit takes points into the search, and returns how many it had room for. They
	// are within the bounds and come without costs, so the engine scores them itself.
	// It must not change them.
	Admit(migrants [][]float64) (int, error)

	// Snapshot copies all of the engine's state, in no device's terms. Another
	// goroutine encodes the copy while the engine goes on, so they share no memory.
	Snapshot() (encoding.BinaryMarshaler, error)

	// Restore takes a new engine to the state of an encoded snapshot of the same
	// problem, from this release or an earlier one. With the same settings and device,
	// it goes on exactly as the old engine would have. Otherwise it keeps its counts
	// and as many good individuals as it can. With rescore, the stored costs are out of date.
	Restore(snapshot []byte, rescore bool) error

	// Close frees what the engine holds.
	Close()
}

// Member is an engine that can share a device with others, in a portfolio.
type Member interface {
	Engine

	// EvaluationSeconds is the time of an evaluation with the engine's own work on it.
	// It is estimated, never timed, and only its ratio to another member's counts.
	EvaluationSeconds() float64

	// Review is the number of generations between its looks for demes to restart: core.Review
	// times a power of two. It does not change. The primary's sets the pace of the portfolio.
	Review() int64

	// SetRival gives the best fitness of the whole portfolio, at fixed generations and
	// after Restore. The engine may restart demes that will not catch up with it.
	SetRival(best core.Fitness)

	// SetElites gives the island's elites, whenever SetRival is called. The engine may restart demes round them.
	SetElites(elites.Lineages)

	// TakeEndings returns the searches that have ended since the last call. The run
	// has converged when enough of the independent ones agree.
	TakeEndings() []core.Ending
}

// Ranker is an engine that sorts on its device, and can check the outcome.
type Ranker interface {
	// Misranks reports whether the device has just ranked a deme wrongly, which only a faulty driver does.
	Misranks() bool
}
