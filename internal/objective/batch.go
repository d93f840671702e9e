package objective

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
)

// worthSharing is how long a batch must take to repay waking more workers.
const worthSharing = 200 * time.Microsecond

// Score returns the fitness of each point. With an error, those that it did not
// reach are nil. It keeps none of the points.
//
// A worker stays with these points until none is left, and only then turns to those of
// another engine. So one engine's are done early, and it varies while the other's are scored.
func (h *Host) Score(points [][]float64) ([]*core.Fitness, error) {
	if len(points) == 0 {
		return nil, context.Cause(h.ctx)
	}
	if h.crew != nil {
		scores, err := h.crew.score(points)
		h.keepBest(points, scores, nil) // The study keeps the outputs.
		return scores, err
	}
	b := &batch{points: points, fitness: make([]core.Fitness, len(points)), scores: make([]*core.Fitness, len(points)), allTaken: make(chan struct{})}
	if h.task.Problem.Outputs != nil {
		b.outputs = make([][]float64, len(points))
	}
	began := time.Now()
	if h.brief.Load() {
		h.workOn(b, func() bool { return time.Since(began) < worthSharing })
	}
	var workers sync.WaitGroup
	sharing := max(1, min(h.Workers, len(points)-int(b.taken.Load())))
	always := func() bool { return true }
	for range sharing - 1 {
		workers.Go(func() { h.workOn(b, always) })
	}
	h.workOn(b, always)
	workers.Wait()
	h.brief.Store(time.Duration(sharing)*time.Since(began) < 2*worthSharing)
	h.keepBest(points, b.scores, b.outputs)
	return b.scores, context.Cause(h.ctx)
}

// batch is the points of one call of Score. Workers take them one at a time,
// which costs some nanoseconds, and leaves none idle however uneven their times are.
type batch struct {
	points   [][]float64
	fitness  []core.Fitness
	scores   []*core.Fitness // into fitness, for the points that have been scored
	outputs  [][]float64     // nil unless the run simulates
	taken    atomic.Int64
	allTaken chan struct{}
}

// take returns the index of a point that no worker has had, if there is one.
func (b *batch) take() (i int, ok bool) {
	taken := int(b.taken.Add(1))
	if taken == len(b.points) {
		close(b.allTaken)
	}
	return taken - 1, taken <= len(b.points)
}

// workOn waits for a worker to be free, and has it score points while there are any, and goesOn says so.
func (h *Host) workOn(b *batch, goesOn func() bool) {
	select {
	case <-b.allTaken:
		return
	case h.slots <- struct{}{}:
	}
	defer func() { <-h.slots }()
	for h.ctx.Err() == nil && goesOn() {
		i, ok := b.take()
		if !ok {
			return
		}
		var outputs []float64
		b.fitness[i], outputs, ok = h.score(b.points[i])
		if ok {
			b.scores[i] = &b.fitness[i]
		}
		if b.outputs != nil {
			b.outputs[i] = outputs
		}
	}
}

// score is not ok if the end of the run cut the point short.
func (h *Host) score(genes []float64) (_ core.Fitness, outputs []float64, ok bool) {
	h.task.Bounds.Clamp(genes)
	reply, err := h.call(h.ctx, h.task.Problem.ValuesOf(genes))
	if err != nil {
		return core.Worst(), nil, !errors.Is(err, errCutShort)
	}
	var values []float64 // Only formulas need them, and the function may have changed its own.
	if h.task.Problem.IsConstrained() || h.task.Problem.Outputs != nil {
		values = h.task.Problem.Decode(genes)
	}
	if f := h.task.Problem.Judge(values, reply); f.Finite() {
		return f, reply.Outputs, true
	}
	return core.Worst(), nil, true
}

// keepBest takes the outputs of each point, or nil.
func (h *Host) keepBest(points [][]float64, scores []*core.Fitness, outputs [][]float64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, score := range scores {
		if score == nil || !score.Finite() {
			continue
		}
		if scored := (core.Individual{Genes: points[i], Fitness: *score}); h.best == nil || scored.Precedes(h.best) {
			h.best = &core.Individual{Genes: slices.Clone(scored.Genes), Fitness: *score}
			if outputs != nil {
				h.best.Outputs = outputs[i]
			}
		}
	}
}

// Best is the best individual that it has scored, exactly as it was; or nil.
func (h *Host) Best() *core.Individual {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.best
}
