package discover

import (
	"math"
	"runtime"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// archive keeps the best graph, and the best of each size.
type archive struct {
	discovery *Discovery
	finds     core.Finds

	// The least error on the front at the last gain, and the size of its graph.
	recordError, recordSize float64
}

// NewArchive returns an empty archive.
func (d *Discovery) NewArchive() answer.Archive {
	return &archive{discovery: d, recordError: math.Inf(1), recordSize: math.Inf(1)}
}

func (a *archive) Finds() core.Finds { return a.finds }

func (a *archive) Merge(finds core.Finds) {
	if finds.Fitness().Better(a.finds.Fitness()) {
		a.finds.Best = finds.Best
	}
	a.finds.Front = a.finds.Front.With(finds.Front...)
}

// Record puts the error and the size in the two fields that a checkpoint has for a fitness.
func (a *archive) Record() stored.Record {
	return stored.Record{Best: stored.Fitness{Violation: a.recordError, Cost: a.recordSize}}
}
func (a *archive) SetRecord(r stored.Record) {
	a.recordError, a.recordSize = r.Best.Violation, r.Best.Cost
}

// Batch has no limit, since an engine offers only graphs that have joined its own front.
func (a *archive) Batch() int { return math.MaxInt }

// Submit counts as a gain a fall of 1% in the least error, or a smaller graph with no more error.
func (a *archive) Submit(candidates []core.Individual, _ int64) (gained bool) {
	entries := make([]core.Entry, len(candidates))
	var assessing core.Group
	assessing.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	for k, candidate := range candidates {
		assessing.Go(func() { candidates[k], entries[k] = a.discovery.Assess(candidate.Genes) })
	}
	assessing.Wait()
	for k, scored := range candidates {
		a.Merge(core.Finds{Best: &scored, Front: entries[k : k+1]})
		if len(a.finds.Front) == 0 {
			continue
		}
		last := a.finds.Front[len(a.finds.Front)-1]
		if size := float64(last.Size); last.Error < 0.99*a.recordError || last.Error == a.recordError && size < a.recordSize {
			a.recordError, a.recordSize, gained = last.Error, size, true
		}
	}
	return gained
}
