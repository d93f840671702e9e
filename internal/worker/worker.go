// Package worker is the life of an island process: join a run, evolve, report
// and leave.
package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/membership"
	"github.com/skerry-ea/skerry/spec"
)

// Config is what an island process is started with.
type Config struct {
	URL      string
	Token    grid.Token
	Slot     *int // nil for any
	Device   clgpu.Device
	Patience time.Duration // how long to do without a coordinator
	Log      *zap.Logger
}

// errFinished ends an island's work when its run has finished.
var errFinished = errors.New("the run has finished")

// Join works on a run until it ends. It returns nil only if the run finished.
// It does not wait for a device that is still building or in a launch, so the
// process should then end.
func Join(ctx context.Context, c Config) error {
	w := &worker{Config: c, name: grid.NewName()}
	if err := w.enter(ctx); err != nil {
		return err
	}
	defer w.conn.Close()
	if w.welcome.Finished {
		return nil
	}
	w.Log = c.Log.With(zap.Int("slot", w.welcome.Slot))
	w.Log.Info("joined", zap.String("run", w.welcome.Run), zap.String("device", c.Device.Name))

	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	w.reporter = newReporter(w, end)
	evolved := make(chan struct{})
	go func() {
		defer close(evolved)
		end(w.work(ctx))
	}()
	w.reporter.run(ctx)
	if w.reporter.state() == spec.Running {
		select {
		case <-evolved:
		case <-time.After(roundGrace):
		}
	}
	return w.leave(context.Cause(ctx))
}

// roundGrace is how long a round in flight may hold up the last report.
const roundGrace = 3 * time.Second

type worker struct {
	Config
	name     string
	conn     *grid.Conn
	welcome  grid.Welcome
	reporter *reporter
}

// enter keeps trying to reach a coordinator, since it may start after its islands.
func (w *worker) enter(ctx context.Context) error {
	for deadline := time.Now().Add(w.Patience); ; {
		err := w.knock(ctx)
		switch {
		case err == nil && w.welcome.Refusal != "":
			w.conn.Close()
			return cli.Refuse("%s", w.welcome.Refusal)
		case err == nil:
			return nil
		case errors.Is(err, grid.ErrRefused):
			return fmt.Errorf("%w; set %s to the token of the run", err, grid.TokenVariable)
		case time.Now().After(deadline):
			return fmt.Errorf("found no coordinator in %v: %w", w.Patience, err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(250 * time.Millisecond):
		}
	}
}

func (w *worker) knock(ctx context.Context) (err error) {
	if w.conn, err = grid.Connect(w.URL, w.Token, w.Log); err != nil {
		return err
	}
	if w.welcome, err = w.conn.Hello(ctx, grid.Hello{Name: w.name, Slot: w.Slot}); err != nil {
		w.conn.Close()
	}
	return err
}

func (w *worker) gossip() (*membership.Group, error) {
	host, err := w.conn.LocalHost()
	if err != nil {
		return nil, err
	}
	group, err := membership.Start(membership.Config{
		Name: w.name, Slot: w.welcome.Slot, Host: host, Key: w.Token.GossipKey(), Run: w.welcome.Run, Log: w.Log,
	})
	if err != nil {
		return nil, err
	}
	if err := group.Join(w.welcome.Gossip); err != nil {
		group.Close()
		return nil, fmt.Errorf("gossip with the coordinator at %s: %w", w.welcome.Gossip, err)
	}
	return group, nil
}

// leave tells the coordinator why the island stops, and returns Join's error.
func (w *worker) leave(cause error) error {
	var failure fault
	switch {
	case errors.Is(cause, errFinished):
		w.reporter.last(spec.Finished, "")
		w.Log.Info("finished")
		return nil
	case errors.As(cause, &failure):
		w.reporter.last(spec.Failed, cause.Error())
	default:
		w.reporter.last(spec.Left, "")
	}
	return cause
}

// fault is an error of the island's own, which fails the run.
type fault struct{ error }
