// Package agent starts island processes: for a coordinator on its own machine, and on any
// machine for a server of many runs. There each turn of a run has a process of its own, so
// a run that crashes a driver, or leaks its memory, leaves nothing to the next.
package agent

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
)

// leavingLimit lets a process end its round and store its checkpoint, within Kubernetes' default grace period.
const leavingLimit = 20 * time.Second

// Config is what an agent is made from.
type Config struct {
	Assignment grid.Assignment // of each process, but for the run and the slot
	Threads    int             // for a CPU's driver
	Patience   time.Duration   // how long to do without the server
	Joined     *atomic.Bool    // is kept true while the server answers
	Output     io.Writer       // for what the processes print
	Log        *zap.Logger
}

type agent struct {
	Config
	conn    *grid.Conn
	offer   grid.Offer
	news    chan struct{}       // a summons has come, or a process has ended
	working map[string]*Process // by the name of the duty
	spare   *Process            // started ahead, since a driver is slow to load; may be nil
}

// Run works for a server until ctx ends, or its patience does. Its processes checkpoint before it returns.
func Run(ctx context.Context, c Config) (err error) {
	a := &agent{
		Config: c, news: make(chan struct{}, 1), working: map[string]*Process{},
		offer: grid.Offer{Name: grid.NewName(), AllowCommand: c.Assignment.AllowCommand, Ended: map[string]string{}},
	}
	a.Assignment.Advertise = "127.0.0.1" // The processes have no gossip, so they open no port to others.
	if a.conn, err = grid.Connect(c.Assignment.Access, c.Log); err != nil {
		return err
	}
	defer a.conn.Close()
	if err := a.conn.OnSummons(a.offer.Name, a.notify); err != nil {
		return err
	}
	defer a.endProcesses()
	if err := a.work(ctx); err != nil {
		return err
	}
	a.leave()
	return context.Cause(ctx)
}

func (a *agent) notify() {
	select {
	case a.news <- struct{}{}:
	default: // News is waiting already.
	}
}

func (a *agent) awaitNews(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-a.news:
	case <-time.After(grid.OfferEvery):
	}
}

func (a *agent) work(ctx context.Context) error {
	defer a.Joined.Store(false)
	var silentSince time.Time
	for ; ctx.Err() == nil; a.awaitNews(ctx) {
		err := a.exchange()
		wasJoined := a.Joined.Swap(err == nil)
		switch {
		case err == nil:
			silentSince = time.Time{}
			if !wasJoined {
				a.Log.Info("joined the server", zap.String("name", a.offer.Name))
			}
		case grid.IsBarred(err):
			return err
		case a.conn.Supplanted():
			return grid.ErrWrongToken
		case silentSince.IsZero():
			silentSince = time.Now()
			a.Log.Info("waiting for the server", zap.Error(err))
		case time.Since(silentSince) > a.Patience || a.conn.NATS.IsClosed():
			return fmt.Errorf("gave up after %v without the server: %w", time.Since(silentSince).Round(time.Second), err)
		}
	}
	return nil
}

// leave returns when the processes have gone, and the server has been told.
func (a *agent) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), leavingLimit)
	defer cancel()
	a.offer.Leaving = true
	for _, p := range a.working {
		p.dismiss()
	}
	for ; ctx.Err() == nil; a.awaitNews(ctx) {
		_ = a.exchange() // A server that is not told finds the island lost.
		if len(a.working) == 0 {
			return
		}
	}
}

// exchange makes an offer, and follows the duties that come back.
func (a *agent) exchange() error {
	for name, p := range a.working {
		if p.hasExited() {
			a.offer.Ended[name] = fmt.Sprintf("%.2000s (%v)", causeIn(p.printed.start), p.command.ProcessState) // An offer must fit in a message.
			delete(a.working, name)
		}
	}
	duties, err := a.conn.Offer(context.Background(), a.offer)
	if err != nil {
		return err
	}
	isListed := func(name string) bool {
		return slices.ContainsFunc(duties, func(d grid.Duty) bool { return d.Name == name })
	}
	maps.DeleteFunc(a.offer.Ended, func(name, _ string) bool { return !isListed(name) })
	for name, p := range a.working {
		if !isListed(name) {
			p.Kill()
		}
	}
	for _, d := range duties {
		a.follow(d)
	}
	if len(a.working) == 0 && a.spare == nil && !a.offer.Leaving {
		a.spare, _ = a.start() // If it fails again for a duty, the server is told.
	}
	return nil
}

func (a *agent) follow(d grid.Duty) {
	p := a.working[d.Name]
	switch {
	case a.offer.Ended[d.Name] != "":
	case p == nil && (d.Dismissed || a.offer.Leaving):
		a.offer.Ended[d.Name] = "it was dismissed before it began"
		a.notify()
	case p == nil:
		a.begin(d)
	case d.Dismissed:
		p.dismiss()
	}
}

func (a *agent) begin(d grid.Duty) {
	p := a.spare
	a.spare = nil
	if p == nil || p.hasExited() {
		var err error
		if p, err = a.start(); err != nil {
			a.offer.Ended[d.Name] = err.Error()
			return
		}
	}
	assignment := a.Assignment
	assignment.Run, assignment.Slot = d.Run, d.Slot
	p.assign(assignment)
	a.working[d.Name] = p
	go func() {
		<-p.exited
		a.notify()
	}()
}

func (a *agent) start() (*Process, error) {
	return Start(strconv.Itoa(a.Assignment.Device), a.Threads, a.Output)
}

func (a *agent) endProcesses() {
	for _, p := range a.working {
		p.End()
	}
	if a.spare != nil {
		a.spare.End()
	}
}
