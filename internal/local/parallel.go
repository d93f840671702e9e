package local

import (
	"iter"
	"runtime"
	"sync/atomic"

	"github.com/skerry-ea/skerry/internal/core"
)

// InParallel calls do with each number below count, on all cores.
func InParallel(count int, do func(i int)) {
	var taken atomic.Int64
	work := func() {
		for i := int(taken.Add(1) - 1); i < count; i = int(taken.Add(1) - 1) {
			do(i)
		}
	}
	var running core.Group
	for range min(count, runtime.GOMAXPROCS(0)) - 1 {
		running.Go(work)
	}
	work()
	running.Wait()
}

// EachBlock computes something for each block of a fit's rows, on all cores, and yields the results in
// the order of the rows. The blocks do not depend on the number of cores, so neither does a sum of the results.
func EachBlock[T any](r *Residuals, compute func(from, to int) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		blocks := r.blocks()
		if len(blocks) == 1 {
			yield(compute(blocks[0].from, blocks[0].to))
			return
		}
		results := make([]T, min(len(blocks), 16*runtime.GOMAXPROCS(0)))
		for ; len(blocks) > 0; blocks = blocks[len(results):] {
			results = results[:min(len(results), len(blocks))]
			InParallel(len(results), func(i int) { results[i] = compute(blocks[i].from, blocks[i].to) })
			for _, result := range results {
				if !yield(result) {
					return
				}
			}
		}
	}
}
