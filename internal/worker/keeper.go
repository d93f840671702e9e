package worker

import (
	"context"
	"encoding"
	"errors"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/island"
)

const (
	// The first checkpoint comes soon, and the intervals double from there, so
	// an island that is often pre-empted still gets somewhere.
	firstInterval = time.Second
	// perByte spaces large checkpoints out, so that they take a small part of the time.
	perByte = 250 * time.Nanosecond
	// lastSaveLimit fits within Kubernetes' default grace period.
	lastSaveLimit = 15 * time.Second
)

// keeper checkpoints an island. Evolution stops only for the copy off the
// device; another goroutine encodes and stores it, one at a time.
type keeper struct {
	shift   *shift
	island  *island.Island
	ctx     context.Context // outlives the shift's, for the last checkpoint
	abandon context.CancelFunc

	saving   chan outcome // nil unless one is on its way
	saved    int64        // the generation
	flushed  int64
	since    time.Time
	interval time.Duration
	rest     time.Duration // the least interval, for the size of the last one
}

type outcome struct {
	generation int64
	rest       time.Duration
}

func newKeeper(s *shift, i *island.Island) *keeper {
	k := &keeper{shift: s, island: i, saved: i.Report().Generation, since: time.Now(), interval: firstInterval}
	k.ctx, k.abandon = context.WithCancel(context.Background())
	s.reporter.amend(func(status *grid.Status) { status.Report.Saved, status.Restored = k.saved, k.saved })
	return k
}

// attend starts a checkpoint if one is due.
func (k *keeper) attend(orders grid.Orders) error {
	if k.saving != nil && len(k.saving) == 0 {
		return nil
	}
	k.await()
	if orders.Flush && k.flushed != orders.Coordinator.Epoch {
		k.flushed = orders.Coordinator.Epoch
		return k.start()
	}
	if k.interval = min(k.interval, max(orders.CheckpointEvery, time.Millisecond)); time.Since(k.since) < max(k.interval, k.rest) {
		return nil
	}
	k.interval *= 2
	if k.island.Report().Generation == k.saved {
		return nil
	}
	return k.start()
}

func (k *keeper) await() {
	if k.saving != nil {
		o := <-k.saving
		// Islands that started together drift apart, and do not all write at once.
		k.saving, k.saved, k.rest, k.since = nil, o.generation, o.rest, time.Now().Add(-rand.N(k.interval/5+1))
	}
}

func (k *keeper) start() error {
	checkpoint, err := k.island.Checkpoint()
	if err != nil {
		return err
	}
	done := make(chan outcome, 1)
	o, generation, flushed := outcome{generation: k.saved}, k.island.Report().Generation, k.flushed
	k.saving = done
	go func() {
		size, err := k.store(checkpoint)
		if err == nil {
			o = outcome{generation, time.Duration(size) * perByte}
		}
		k.shift.reporter.amend(func(status *grid.Status) {
			status.Report.Saved, status.Flushed, status.Unsaved, status.Full = o.generation, flushed, "", grid.IsFull(err)
			if err != nil {
				status.Unsaved = err.Error()
			}
		})
		done <- o
	}()
	return nil
}

func (k *keeper) store(checkpoint encoding.BinaryMarshaler) (size int, err error) {
	data, err := checkpoint.MarshalBinary()
	if err == nil {
		err = k.shift.claim.Save(k.ctx, data)
	}
	if errors.Is(err, grid.ErrSuperseded) {
		k.shift.end(grid.ErrSuperseded)
	} else if err != nil {
		k.shift.Log.Warn("cannot checkpoint", zap.Error(err))
	}
	return len(data), err
}

// last saves what is unsaved, unless the slot is no longer the island's.
func (k *keeper) last(cause error) {
	if errors.Is(cause, grid.ErrSuperseded) {
		return
	}
	defer time.AfterFunc(lastSaveLimit, k.abandon).Stop()
	if k.await(); k.island.Report().Generation == k.saved {
		return
	}
	if err := k.start(); err != nil {
		k.shift.Log.Warn("cannot checkpoint", zap.Error(err))
	}
	k.await()
}
