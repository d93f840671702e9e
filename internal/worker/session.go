package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/membership"
	"github.com/skerry-ea/skerry/spec"
)

// session is an island's time in one slot of one run, from connecting to leaving.
type session struct {
	Config
	lastHeard time.Time // from a coordinator

	admitted bool        // to the slot in welcome
	evolved  atomic.Bool // the island was built and began to run
	name     string
	conn     *grid.Conn
	welcome  grid.Welcome
	group    *membership.Group
	store    *grid.Store
	claim    *grid.Claim
	reporter *reporter
	end      context.CancelCauseFunc
}

// roundGrace is how long a round in flight may hold up the island's leaving.
const roundGrace = 3 * time.Second

// serve joins a run and works on it. It returns why the session ended.
func (s *session) serve(ctx context.Context, run string, hello grid.Hello) (err error) {
	s.name = grid.NewName()
	s.conn, err = grid.Connect(s.Access, s.Log)
	switch {
	case errors.Is(err, grid.ErrWrongToken) || errors.Is(err, grid.ErrWrongLogin) || isMisconfigured(err):
		return err
	case err != nil:
		return retryable{err}
	}
	defer s.conn.Close()
	hello.Name = s.name
	if err := s.greet(ctx, run, hello); err != nil {
		return err
	}
	s.admitted = true
	if err := s.startGossip(); err != nil {
		return retryable{err}
	}
	defer s.group.Close()
	if err := s.takeSlot(ctx); err != nil {
		return err
	}

	cause := s.holdSlot(ctx)
	s.leave(cause)
	return cause
}

// holdSlot evolves, reports and gossips, each on a goroutine of its own, and returns why that ended.
func (s *session) holdSlot(process context.Context) error {
	ctx, end := context.WithCancelCause(process)
	defer end(nil)
	s.end, s.reporter = end, newReporter(s)
	stopped, done := make(chan struct{}), make(chan error, 1)
	go func() {
		err := s.work(ctx, process, func() { close(stopped) })
		end(err)
		done <- err
	}()
	if s.welcome.Coordinator.Gossip != "" {
		go s.keepGossiping(ctx)
	}

	// Reports go on during the final checkpoint. Otherwise the coordinator would take
	// the island for lost, and could end the run without telling it.
	reportCtx, stopReporting := context.WithCancel(context.Background())
	var reporting sync.WaitGroup
	reporting.Go(func() { s.reporter.run(reportCtx) })
	defer reporting.Wait()
	defer stopReporting()

	s.Joined.Store(true)
	<-ctx.Done()
	s.Joined.Store(false)
	var err error
	if s.evolved.Load() {
		select {
		case <-stopped:
			err = <-done
		case err = <-done:
		case <-time.After(roundGrace):
		}
	}
	if errors.As(err, new(*spec.Error)) {
		return err // The objective is faulty, which the coordinator must hear even if the run has ended.
	}
	return context.Cause(ctx)
}

func (s *session) startGossip() error {
	host, err := s.gossipHost()
	if err != nil {
		return err
	}
	s.group, err = membership.Start(membership.Config{
		Name: s.name, Slot: s.welcome.Slot, Host: host, Port: s.GossipPort,
		Key: s.Access.Token.GossipKey(), Run: s.welcome.Run, Log: s.Log,
	})
	return err
}

// gossipHost is where the others can reach this island. An island on the server's
// machine may well reach NATS by loopback, while the run gossips beyond it.
func (s *session) gossipHost() (string, error) {
	if s.Advertise != "" {
		return s.Advertise, nil
	}
	host, err := s.conn.LocalHost()
	if err != nil || !membership.MeansLoopback(host) {
		return host, err
	}
	if source, err := membership.SourceFor(s.welcome.Coordinator.Gossip); err == nil {
		return source, nil
	}
	return host, nil // Only NATS reaches the coordinator, and the island can work without gossip.
}

// keepGossiping joins the coordinator's present address whenever either is missing from
// the other's member list. memberlist by itself never retries a member that has died.
func (s *session) keepGossiping(ctx context.Context) {
	for {
		if _, orders := s.reporter.snapshot(); orders.Unseen || !s.group.Has(orders.Coordinator.Name) {
			if err := s.group.Join(orders.Coordinator.Gossip); err != nil && ctx.Err() == nil {
				s.Log.Warn("cannot gossip with the coordinator", zap.Error(err))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(2 * time.Second):
		}
	}
}

// leave tells the coordinator and the neighbours why the island stops.
func (s *session) leave(cause error) {
	s.Log.Info("leaving", zap.NamedError("cause", cause))
	switch {
	case errors.Is(cause, errFinished):
		s.reporter.sendFinal(spec.Finished, "")
		return // All islands are leaving, so the neighbours need not be told.
	case errors.Is(cause, grid.ErrSuperseded):
	case errors.As(cause, &fault{}):
		s.reporter.update(func(status *grid.Status) { status.BadInput = errors.As(cause, new(*spec.Error)) })
		s.reporter.sendFinal(spec.Failed, cause.Error())
	case errors.As(cause, &declined{}):
		s.reporter.sendFinal(spec.Left, cause.Error())
	case errors.As(cause, &retryable{}):
		s.reporter.sendFinal(spec.Starting, "") // It will be back, so its slot stays its own and the run waits for it.
	default:
		s.reporter.sendFinal(spec.Left, "")
	}
	s.group.Leave()
}
