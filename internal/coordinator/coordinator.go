// Package coordinator is the life of a coordinator process: hand out the run,
// watch the islands, decide when to stop, and write the answer. It never
// touches a population, and builds without cgo.
package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

// Config is what a coordinator is started with.
type Config struct {
	Run       *spec.Run
	Islands   *int   // to start here; nil to suit the devices
	Device    string // for those islands
	Out       string // empty for a new folder under runs/
	Token     grid.Token
	Listen    string // for NATS
	Advertise string // the address at which others reach this machine
	HTTP      string
	Progress  io.Writer
	JSONLog   bool // give Progress the log, in place of text for people
}

const (
	tick = 100 * time.Millisecond
	// farewell is how long the islands have to send their last reports.
	farewell = 5 * time.Second
)

// Run coordinates a run to its end. The result is nil if the run never began.
// An error beside a result says why it is not a finished, feasible one.
func Run(ctx context.Context, c Config) (*spec.Result, error) {
	p, err := problem.New(c.Run)
	if err != nil {
		return nil, err
	}
	fleet, err := planFleet(ctx, c.Islands, c.Device)
	if err != nil {
		return nil, err
	}
	address, err := parseAddress(c.Listen, c.Advertise)
	if err != nil {
		return nil, err
	}
	out, err := createFolder(c.Out, p.Run, c.Token)
	if err != nil {
		return nil, err
	}
	defer out.close()
	log, show := cli.NewLog(out.log), newDisplay(c.Progress)
	if c.JSONLog {
		log, show = cli.NewLog(io.MultiWriter(c.Progress, out.log)), newDisplay(io.Discard)
	}

	roll := newRoll(p, fleet.size(), log)
	page, err := statuspage.Serve(c.HTTP, string(out.token), roll.snapshot)
	if err != nil {
		return nil, err
	}
	defer page.Close()
	network, err := openNetwork(ctx, address, out, roll, log)
	if err != nil {
		return nil, err
	}
	defer network.close()

	pageURL := address.url("http", page.Address())
	log.Info("started", zap.String("name", p.Run.Name), zap.Uint64("seed", *p.Run.Seed), zap.String("nats", network.url),
		zap.String("page", pageURL), zap.String("out", out.path), zap.String("advice", fleet.advice))
	show.opening(p.Run.Name, fleet, pageURL, network.url, out)
	fleet.start(network.url, out, roll)
	s := session{roll: roll, network: network, fleet: fleet, show: show}
	s.watch(ctx)
	s.dismiss()
	show.clear()
	return conclude(ctx, roll.snapshot(), out, log)
}

// session is a run in progress.
type session struct {
	roll    *roll
	network *network
	fleet   *fleet
	show    *display
}

// watch returns when the run has ended.
func (s session) watch(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			s.roll.interrupt()
			return
		case <-s.roll.ended:
			return
		case <-ticker.C:
			s.roll.review(s.network.group.Has)
			s.show.progress(s.roll.snapshot().Result)
		}
	}
}

// dismiss gathers the islands' last reports, and sees the local ones gone.
func (s session) dismiss() {
	deadline, cancel := context.WithTimeout(context.Background(), farewell)
	defer cancel()
	s.network.summon()
	select {
	case <-s.roll.emptied:
	case <-deadline.Done():
	}
	s.fleet.stop(deadline)
}

func conclude(ctx context.Context, final statuspage.Snapshot, out *folder, log *zap.Logger) (*spec.Result, error) {
	result := &final.Result
	log.Info("ended", zap.Any("result", result))
	var err error
	switch {
	case result.State == spec.Failed:
		err = errors.New(result.Error)
	case result.Stop == spec.StopInterrupted:
		err = context.Cause(ctx)
	case !result.Feasible:
		err = spec.ErrNoFeasiblePoint
	}
	if unsaved := out.save(final); unsaved != nil {
		err = errors.Join(err, fmt.Errorf("the result is not saved: %w", unsaved))
	}
	return result, err
}
