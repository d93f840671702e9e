package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/agent"
	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// service is a server, which keeps a queue of runs. This file starts and ends it. upload.go takes a run, job.go keeps it,
// and runs.go answers clients about it. pool.go follows the islands, and schedule.go shares them out.
// turn.go runs a run on them for a while, and judge.go says whether it goes on after that.
type service struct {
	host
	display *terminal.Display
	network *network
	store   *grid.Queue
	turns   sync.WaitGroup
	news    chan struct{} // there may be something to schedule
	reading chan struct{} // has a place for each upload whose tables may be in memory

	mu       sync.Mutex
	jobs     map[string]*job
	arriving map[string]int64 // the bytes that each upload may take, by the run's id
	schedule schedule
}

// Serve keeps a queue of runs until ctx ends, or its store fails. It then suspends those that are running.
func Serve(ctx context.Context, c Config) (err error) {
	s := &service{
		host: host{Config: c}, news: make(chan struct{}, 1), reading: make(chan struct{}, 2),
		jobs: map[string]*job{}, arriving: map[string]int64{}, schedule: schedule{turnLength: c.Turn, promoted: time.Now()},
	}
	if err := s.checkAddresses(); err != nil {
		return err
	}
	own, err := c.planOwnIslands(ctx)
	if err != nil {
		return err
	}
	if s.out, err = runfolder.Lock(c.Out, ""); err != nil {
		return err
	}
	defer s.out.Unlock()
	identity, err := s.out.OpenServer(c.Access.URL != "")
	if err != nil {
		return err
	}
	if err := s.findToken(); err != nil {
		return err
	}
	logFile := s.out.LongLog("server")
	defer logFile.Close()
	s.log, s.display = c.newLog(logFile)

	s.network = &network{}
	defer s.network.close()
	if err := s.openQueue(ctx, identity); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	stopIslands := s.startOwnIslands(ctx, own)
	defer stopIslands()
	page, err := s.servePage(statuspage.Config{Runs: statuspage.QueueRoutes(s, string(s.Access.Token)), Ready: s.network.isConnected})
	if err != nil {
		return err
	}
	defer page.Close()
	s.display.Open(spec.Result{Name: "the server"}, s.opening(page, s.network, own, spec.Objective{}))
	return s.work(ctx)
}

// planOwnIslands finds the devices of the islands on the server's machine.
func (c Config) planOwnIslands(ctx context.Context) (plan, error) {
	if !c.hasLocalIslands() {
		return plan{}, nil
	}
	lister, err := agent.Start(c.Device, 1, io.Discard)
	if err != nil {
		return plan{}, err
	}
	defer lister.End()
	listing, err := lister.AwaitListing(ctx)
	if err != nil {
		return plan{}, err
	}
	return c.newPlan(listing, "", nil), nil
}

// openQueue takes up the runs that the store has, and answers the islands.
func (s *service) openQueue(ctx context.Context, identity runfolder.Server) (err error) {
	if err := s.network.open(&s.host, identity.Port); err != nil {
		return err
	}
	conn := s.network.conn
	if other, err := conn.Hello(ctx, "", grid.Hello{Look: true}); err == nil && other.Queue {
		return cli.Refuse("another server with this token is at %s; stop it first", s.network.joinURL)
	}
	if s.network.embedded != nil {
		identity.Port = s.network.embedded.Port()
		if err := s.out.SaveServer(identity); err != nil {
			return err
		}
	}
	if s.store, err = conn.OpenQueue(ctx, identity.Queue, s.storeConfig(0)); err != nil {
		return fmt.Errorf("open the queue: %w", err)
	}
	tickets, err := s.store.Tickets(ctx)
	if err != nil {
		return fmt.Errorf("read the queue: %w", err)
	}
	for _, ticket := range tickets {
		s.add(ticket)
	}
	if err := s.releaseLeftovers(ctx); err != nil {
		return fmt.Errorf("clear the store of ended runs: %w", err)
	}
	return conn.OnOffer(s.hear)
}

// releaseLeftovers removes what a killed server had stored of runs that have ended, or that it never accepted.
func (s *service) releaseLeftovers(ctx context.Context) error {
	held, err := s.store.Held(ctx)
	for _, id := range held {
		if j := s.jobs[id]; j == nil || j.End != nil {
			err = errors.Join(err, s.store.Release(ctx, id))
		}
	}
	return err
}

// startOwnIslands returns once they have joined, so that the first run gets them all.
// They outlast ctx, since the runs need them for their last checkpoints.
func (s *service) startOwnIslands(ctx context.Context, own plan) (stop func()) {
	dismissed, dismiss := context.WithCancel(context.Background())
	var agents sync.WaitGroup
	for i, device := range own.devices {
		output := s.out.LongLog(fmt.Sprint("island-", i))
		c := agent.Config{
			Assignment: grid.Assignment{
				Access: s.network.access, Device: device.Index, Cores: coresFor(i, len(own.devices)),
				Guest: !s.AllowCommand, AllowCommand: s.AllowCommand,
			},
			Threads: s.threadsFor(i), Patience: math.MaxInt64, Joined: new(atomic.Bool), Output: output, Log: cli.NewLog(output),
		}
		running, ended := context.WithCancel(ctx)
		agents.Go(func() {
			defer output.Close()
			defer ended()
			if err := agent.Run(dismissed, c); dismissed.Err() == nil {
				s.log.Error("one of the server's islands has ended", zap.Error(err))
			}
		})
		for running.Err() == nil && !c.Joined.Load() {
			time.Sleep(time.Millisecond)
		}
	}
	return func() {
		dismiss()
		agents.Wait()
	}
}

// work starts the turns, and returns once the last of them has ended.
func (s *service) work(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer s.turns.Wait()
	for ctx.Err() == nil {
		if err := s.trouble(); err != nil {
			fail(err)
			break
		}
		s.update(func() {
			now, connected := time.Now(), s.network.isConnected()
			s.dropLostIslands(now, connected)
			if !connected {
				return
			}
			for _, t := range s.schedule.next(now) {
				s.turns.Go(func() { s.take(ctx, t) })
			}
		})
		select {
		case <-ctx.Done():
		case <-s.news:
		case <-time.After(coordinator.Tick):
		}
	}
	return context.Cause(ctx)
}

// trouble says why the server can store nothing more. It then ends, since otherwise every run would fail.
func (s *service) trouble() error {
	n := s.network
	switch {
	case n.conn.NATS.IsClosed():
		return fmt.Errorf("NATS has closed the connection: %w", n.conn.NATS.LastError())
	case n.embedded != nil && n.embedded.Trouble() != nil:
		return fmt.Errorf("the disk is full or failing, and the runs resume once that is mended: %w", n.embedded.Trouble())
	}
	return nil
}

func (s *service) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

// wake has the schedule looked at now.
func (s *service) wake() {
	select {
	case s.news <- struct{}{}:
	default: // It will be already.
	}
}
