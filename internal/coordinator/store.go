package coordinator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
)

// Network is how a coordinator reaches its islands.
type Network struct {
	Conn   *grid.Conn
	Name   string                 // of this process
	Gossip string                 // its address there
	Alive  func(name string) bool // gossip's word on a process

	Store    grid.StoreConfig
	Embedded Server // nil if the NATS server is an outside one
}

// Server is a NATS server in the coordinator's own process.
type Server interface {
	Port() int
	// Trouble returns the first error that its disk gave it.
	Trouble() error
}

// Publish fills the run's store, and then answers the islands, until stop is called.
// localIslands counts those that this machine will have. It is asked as late as can be, since it waits for the drivers.
func (c *Coordinator) Publish(ctx context.Context, n Network, localIslands func(context.Context) (int, error)) (stop func(), err error) {
	c.network = n
	store, created, err := n.Conn.CreateStore(ctx, c.stored.Run, n.Store)
	if err != nil {
		return nil, c.storeError("create the run's store", err)
	}
	c.store = store
	c.log.Info("opened the store", zap.String("stream", grid.StreamName(c.stored.Run)), zap.Int("replicas", store.Replicas()))
	stop, err = c.open(ctx, localIslands)
	if err != nil && created && n.Embedded == nil {
		_ = store.Delete(context.WithoutCancel(ctx)) // It holds nothing that the folder does not. The first error says more.
	}
	return stop, err
}

func (c *Coordinator) open(ctx context.Context, localIslands func(context.Context) (int, error)) (stop func(), err error) {
	if err := c.fillStore(ctx); err != nil {
		return nil, err
	}
	count, err := localIslands(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.planLocal(count); err != nil {
		return nil, err
	}
	return c.listen()
}

// fillStore claims the run, stores what islands need, and records how they reach this coordinator.
func (c *Coordinator) fillStore(ctx context.Context) (err error) {
	self := grid.Coordinator{Name: c.network.Name, Gossip: c.network.Gossip, Store: c.store.Access()}
	if c.claim, err = c.store.ClaimRun(ctx, self.Name, c.stored.Epoch+1); err != nil {
		return c.storeError("claim the run", err)
	}
	if self.Problem, err = c.store.PutProblem(ctx, c.task); err != nil {
		return c.storeError("store the problem", err)
	}
	if err := c.out.RestoreCheckpoints(ctx, c.store, c.warn); err != nil {
		return c.storeError("put back the checkpoints", err)
	}
	self.Epoch = c.claim.Epoch
	c.update(func() {
		c.self, c.stored.Epoch, c.rejected = self, self.Epoch, c.network.Conn.Rejected
		if c.network.Embedded != nil {
			c.stored.Port = c.network.Embedded.Port()
		}
	})
	return c.commit()
}

func (c *Coordinator) listen() (stop func(), err error) {
	conn, run := c.network.Conn, c.stored.Run
	c.meetings.summon = func() { conn.Summon(run) }
	cannotServe := func(err error) error { return fmt.Errorf("serve the islands: %w", err) }
	stopWatching := conn.OnRunDenied(run, func(err error) { c.Fail(cannotServe(err)) })
	if c.study != nil {
		err = conn.OnTrials(run, failOnPanic(c, c.exchange))
	} else if c.ledger != nil {
		err = conn.OnRuns(run, failOnPanic(c, c.dealRun))
	}
	hear := func(status grid.Status) (grid.Orders, error) { return c.hear(status, c.network.Alive(status.Name)) }
	if err := cmp.Or(err, conn.OnReport(run, failOnPanic(c, hear)), conn.OnHello(run, failOnPanic(c, c.admit))); err != nil {
		stopWatching()
		return nil, cannotServe(err)
	}
	guarding, stopGuarding := context.WithCancel(context.Background())
	go c.guard(guarding)
	return func() {
		stopWatching()
		stopGuarding()
	}, nil
}

// failOnPanic has a panic in answering an island fail the run. It would otherwise end the process, with a server's other runs.
func failOnPanic[Question, Answer any](c *Coordinator, answer func(Question) (Answer, error)) func(Question) (Answer, error) {
	return func(q Question) (a Answer, err error) {
		err = core.Catch(func() (err error) {
			a, err = answer(q)
			return err
		})
		if errors.As(err, new(*core.Crash)) {
			c.Fail(err)
		}
		return a, err
	}
}

func (c *Coordinator) storeError(doing string, err error) error {
	return cmp.Or(c.StoreTrouble(), fmt.Errorf("%s: %w", doing, err))
}

// StoreTrouble says why the embedded server answers no more writes, or is nil.
func (c *Coordinator) StoreTrouble() error {
	if c.network.Embedded == nil || c.network.Embedded.Trouble() == nil {
		return nil
	}
	return fmt.Errorf("%w (%w)", errStoreFull, c.network.Embedded.Trouble())
}

// guard fails the run if this coordinator can no longer serve it.
func (c *Coordinator) guard(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
		switch nats := c.network.Conn.NATS; {
		case nats.IsClosed():
			c.Fail(fmt.Errorf("NATS has closed the connection: %w", nats.LastError()))
		case c.StoreTrouble() != nil:
			c.Fail(c.StoreTrouble())
		case c.network.Embedded == nil: // With a server of its own, the folder's lock is enough.
			if err := c.claim.Check(ctx); errors.Is(err, grid.ErrSuperseded) {
				c.Fail(fmt.Errorf("the coordinator stands down: %w", err))
			} else if grid.IsDeleted(err) {
				c.Fail(fmt.Errorf("the coordinator stands down: the stream %s has been deleted", grid.StreamName(c.stored.Run)))
			}
		}
	}
}

// RetireStore copies the checkpoints from an outside server to the folder, so that
// the run can resume anywhere. It then deletes the stream, unless the run is only
// suspended: islands from elsewhere may then still be using it.
func (c *Coordinator) RetireStore() {
	if c.network.Embedded != nil {
		return
	}
	ctx := context.Background()
	err := c.claim.Check(ctx)
	if errors.Is(err, grid.ErrSuperseded) || grid.IsDeleted(err) {
		return
	}
	if err == nil {
		err = c.out.SaveCheckpoints(ctx, c.store)
	}
	if err == nil && !c.Suspended() {
		err = c.store.Delete(ctx)
	}
	if err != nil {
		c.warn(fmt.Sprintf("the checkpoints stay on the NATS server, in the stream %s: %v", grid.StreamName(c.stored.Run), err))
	}
}
