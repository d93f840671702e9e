package answer

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// Archive keeps what is worth keeping of a search. An island submits its engines'
// candidates to one, and a coordinator merges the islands' finds into another.
// It serves one goroutine at a time.
type Archive interface {
	// Finds returns what it holds, which is never changed in place.
	Finds() core.Finds

	// Merge takes in finds that have been scored on the host already. Their order,
	// and any repeats, make no difference to the best, so reports can be cumulative.
	Merge(core.Finds)

	// Batch is the most candidates that are worth submitting after a round.
	Batch() int

	// Submit scores candidates again on the host, as far as it can, and keeps those
	// that are worth it. They come with the device's fitness, the best first, and
	// may be changed. It reports whether the archive has gained: not just
	// improved, but by enough to show that the search is getting somewhere.
	Submit(candidates []core.Individual, generation int64) (gained bool)

	// Record returns how the archive stood at its last gain, as a checkpoint keeps
	// that, and SetRecord puts it back.
	Record() stored.Record
	SetRecord(stored.Record)
}
