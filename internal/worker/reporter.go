package worker

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

// reporter talks to the coordinator, so that evolution never has to. The two
// meet only to swap the latest report for the latest orders.
type reporter struct {
	worker  *worker
	end     context.CancelCauseFunc
	urgent  chan struct{} // report now
	changed chan struct{} // there are new orders

	mu     sync.Mutex
	status grid.Status
	orders grid.Orders
}

func newReporter(w *worker, end context.CancelCauseFunc) *reporter {
	return &reporter{
		worker: w, end: end, urgent: make(chan struct{}, 1), changed: make(chan struct{}, 1),
		status: grid.Status{Name: w.name, Slot: w.welcome.Slot, State: spec.Starting, Report: core.Report{Device: w.Device.Name}},
		orders: grid.Orders{ReportEvery: 100 * time.Millisecond},
	}
}

func poke(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

func (r *reporter) snapshot() (grid.Status, grid.Orders) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status, r.orders
}

func (r *reporter) state() spec.State {
	status, _ := r.snapshot()
	return status.State
}

// exchange takes the report of a running island.
func (r *reporter) exchange(report core.Report) grid.Orders {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The first rounds gain the most, and are over within one interval.
	if young := report.Generation > 2*r.status.Report.Generation-1 && report.Generation <= 1024; young {
		poke(r.urgent)
	}
	r.status.State, r.status.Report = spec.Running, report
	return r.orders
}

// awaitChange is for an island that its orders leave nothing to do.
func (r *reporter) awaitChange(ctx context.Context, from grid.Orders) {
	poke(r.urgent)
	for _, now := r.snapshot(); now == from; _, now = r.snapshot() {
		select {
		case <-ctx.Done():
			return
		case <-r.changed:
		}
	}
}

// run reports until ctx ends, and ends it when the orders say so or stop coming.
func (r *reporter) run(ctx context.Context) {
	w := r.worker
	if err := w.conn.OnSummons(w.welcome.Run, func() { poke(r.urgent) }); err != nil {
		r.end(err)
	}
	for heard := time.Now(); ctx.Err() == nil; {
		status, orders := r.snapshot()
		if answer, err := w.conn.Report(ctx, w.welcome.Run, status); err == nil {
			heard, orders = time.Now(), answer
			r.obey(orders)
		} else if time.Since(heard) > w.Patience {
			r.end(fmt.Errorf("heard nothing from the coordinator for %v: %w", w.Patience, err))
		}
		select {
		case <-ctx.Done():
		case <-r.urgent:
		case <-time.After(orders.ReportEvery):
		}
	}
}

func (r *reporter) obey(orders grid.Orders) {
	r.mu.Lock()
	r.orders = orders
	r.mu.Unlock()
	poke(r.changed)
	switch orders.End {
	case "":
	case spec.Finished:
		r.end(errFinished)
	default:
		r.end(errors.New("the run has ended unfinished; the coordinator says why"))
	}
}

// last sends the island's last word, once: if it is lost, so is the coordinator.
func (r *reporter) last(state spec.State, reason string) {
	const longestReason = 16 << 10 // A compiler's log can outgrow a message.
	status, _ := r.snapshot()
	status.State, status.Error = state, reason[:min(len(reason), longestReason)]
	_, _ = r.worker.conn.Report(context.Background(), r.worker.welcome.Run, status)
}
