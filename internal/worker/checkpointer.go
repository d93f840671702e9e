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
	// an island that is often pre-empted still makes progress.
	firstInterval = time.Second
	// intervalPerByte spaces large checkpoints out, so that they take a small part of the time.
	intervalPerByte = 250 * time.Nanosecond
	// finalSaveLimit fits within Kubernetes' default grace period.
	finalSaveLimit = 15 * time.Second
)

// checkpointer saves an island's checkpoints. Evolution stops only for the copy
// off the device; another goroutine encodes and stores it, one at a time.
type checkpointer struct {
	island *island.Island
	store  func(context.Context, []byte) error
	update func(func(*grid.Status)) // changes the status that the coordinator is sent
	log    *zap.Logger

	ctx    context.Context // outlives the session's, for the final checkpoint
	cancel context.CancelFunc

	pending  chan checkpoint // nil unless one is being stored; gives the newest when that ends
	newest   checkpoint
	flushed  int64 // the epoch of the last coordinator that ordered a flush
	since    time.Time
	interval time.Duration
}

// checkpoint describes one that has been stored.
type checkpoint struct {
	generation int64
	bytes      int // 0 if it was restored, or if a later one has failed
}

func newCheckpointer(i *island.Island, store func(context.Context, []byte) error, update func(func(*grid.Status)), log *zap.Logger) *checkpointer {
	restored := i.Report().Generation
	c := &checkpointer{island: i, store: store, update: update, log: log, newest: checkpoint{generation: restored}, since: time.Now(), interval: firstInterval}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	update(func(status *grid.Status) { status.Report.Saved, status.Restored = restored, restored })
	return c
}

// saveIfDue starts a checkpoint if one is due. It never waits for the store.
func (c *checkpointer) saveIfDue(orders grid.Orders) error {
	if c.pending != nil && len(c.pending) == 0 {
		return nil
	}
	c.wait()
	if orders.Flush && c.flushed != orders.Coordinator.Epoch {
		c.flushed = orders.Coordinator.Epoch
		return c.start()
	}
	if !c.isDue(orders) {
		return nil
	}
	c.lengthenInterval(orders)
	if c.upToDate() {
		return nil
	}
	return c.start()
}

func (c *checkpointer) isDue(orders grid.Orders) bool {
	return time.Since(c.since) >= max(c.intervalUnder(orders), time.Duration(c.newest.bytes)*intervalPerByte)
}

func (c *checkpointer) intervalUnder(orders grid.Orders) time.Duration {
	return min(c.interval, max(orders.CheckpointEvery, time.Millisecond))
}

func (c *checkpointer) lengthenInterval(orders grid.Orders) { c.interval = 2 * c.intervalUnder(orders) }

// saveNow saves a checkpoint, waits for it, and reports whether the store has taken it.
func (c *checkpointer) saveNow() (stored bool, err error) {
	if err := c.start(); err != nil || c.pending == nil {
		return false, err
	}
	c.wait()
	return c.newest.bytes > 0, nil
}

// saveFinal saves what is unsaved, and waits for it.
func (c *checkpointer) saveFinal() {
	defer time.AfterFunc(finalSaveLimit, c.cancel).Stop()
	c.wait()
	if c.upToDate() {
		return
	}
	if _, err := c.saveNow(); err != nil {
		c.log.Warn("cannot checkpoint", zap.Error(err))
	}
}

func (c *checkpointer) upToDate() bool { return c.island.Report().Generation == c.newest.generation }

// wait waits for the checkpoint that is being stored, if there is one.
func (c *checkpointer) wait() {
	if c.pending == nil {
		return
	}
	c.newest, c.pending = <-c.pending, nil
	jitter := rand.N(c.interval/5 + 1) // so that islands that started together do not all write at once
	c.since = time.Now().Add(-jitter)
}

func (c *checkpointer) start() error {
	state, err := c.island.Checkpoint()
	if errors.Is(err, island.ErrNoPopulation) {
		c.update(func(status *grid.Status) { status.Flushed = c.flushed })
		return nil
	} else if err != nil {
		return err
	}
	done := make(chan checkpoint, 1)
	newest, generation, flushed := checkpoint{generation: c.newest.generation}, c.island.Report().Generation, c.flushed
	c.pending = done
	go func() {
		bytes, err := c.encodeAndStore(state)
		if err == nil {
			newest = checkpoint{generation, bytes}
		}
		c.update(func(status *grid.Status) {
			status.Report.Saved, status.Flushed, status.Unsaved, status.Full = newest.generation, flushed, "", grid.IsFull(err)
			if err != nil {
				status.Unsaved = err.Error()
			}
		})
		done <- newest
	}()
	return nil
}

func (c *checkpointer) encodeAndStore(state encoding.BinaryMarshaler) (bytes int, err error) {
	data, err := state.MarshalBinary()
	if err == nil {
		err = c.store(c.ctx, data)
	}
	if err != nil && !errors.Is(err, grid.ErrSuperseded) {
		c.log.Warn("cannot checkpoint", zap.Error(err))
	}
	return len(data), err
}
