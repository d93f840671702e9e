package worker

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/island"
)

// sweep is work for a task with each. The island has no population of its own, and so no checkpoint and no migrants.
func (s *session) sweep(ctx context.Context, p *task.Task) error {
	s.evolved.Store(true)
	s.reporter.exchange(core.Report{Device: s.Device.Name})
	config := island.Config{Task: p, Device: s.Device, Slot: s.welcome.Slot, Cores: s.Cores, Engines: s.engines}
	if err := island.Sweep(ctx, config, func(r sweep.Request) (sweep.Response, error) { return s.askLedger(ctx, r) }); err != nil {
		return fault{err}
	}
	<-ctx.Done()
	return nil
}

// askLedger asks until it is answered. Once the session has ended it asks just once more, so that the last outcome arrives.
func (s *session) askLedger(ctx context.Context, r sweep.Request) (sweep.Response, error) {
	const pause = 200 * time.Millisecond
	r.Holder = s.name
	for {
		response, err := s.conn.Runs(context.Background(), s.welcome.Run, r)
		switch {
		case r.Leaving:
			return sweep.Response{}, nil
		case err == nil, grid.IsBarred(err), errors.As(err, new(*json.MarshalerError)):
			return response, err
		}
		select {
		case <-ctx.Done():
			r.Leaving = true
		case <-time.After(pause):
		}
	}
}
