package worker

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

// reporter talks to the coordinator on a goroutine of its own, so that evolution
// never waits for the network. It holds the latest status and the latest orders.
type reporter struct {
	session *session
	urgent  chan struct{} // report now
	changed chan struct{} // there are new orders

	mu       sync.Mutex
	status   grid.Status
	orders   grid.Orders
	frontDue time.Time // until then, a running island's reports leave its front out
}

func newReporter(s *session) *reporter {
	return &reporter{
		session: s, urgent: make(chan struct{}, 1), changed: make(chan struct{}, 1),
		status: grid.Status{
			Name: s.name, Slot: s.welcome.Slot, Epoch: s.claim.Epoch, State: spec.Starting, Report: core.Report{Device: s.Device.Name},
		},
		orders: grid.Orders{Coordinator: s.welcome.Coordinator, ReportEvery: 100 * time.Millisecond, CheckpointEvery: firstInterval},
	}
}

// notify signals on a channel, unless a signal is already waiting there.
func notify(c chan<- struct{}) {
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

func (r *reporter) update(change func(*grid.Status)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status)
}

// exchange takes the report of a running island, and returns the latest orders.
func (r *reporter) exchange(report core.Report) grid.Orders {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := r.status.Report
	// The first rounds gain the most, and would all pass between two regular reports. So each
	// round on the host is sent at once, and then each doubling of the generations.
	early := report.OnHost.Work > last.OnHost.Work || report.Generation >= max(1, 2*last.Generation)
	if early || r.status.State != spec.Running || report.Building != last.Building {
		notify(r.urgent)
	}
	report.Saved = last.Saved
	r.status.State, r.status.Report, r.status.Idle = spec.Running, report, r.status.Idle && report.Evaluations == last.Evaluations
	return r.orders
}

// awaitNewOrders reports the island as idle, and waits up to a second for orders other than old.
func (r *reporter) awaitNewOrders(ctx context.Context, old grid.Orders) {
	r.update(func(status *grid.Status) {
		if !status.Idle {
			status.Idle = true
			notify(r.urgent)
		}
	})
	if _, now := r.snapshot(); reflect.DeepEqual(now, old) {
		select {
		case <-ctx.Done():
		case <-r.changed:
		case <-time.After(time.Second):
		}
	}
}

func (r *reporter) send(ctx context.Context) (grid.Orders, error) {
	sees := r.session.group.Islands()
	r.update(func(status *grid.Status) { status.Serial, status.Sees = status.Serial+1, sees })
	status, _ := r.snapshot()
	if status.State == spec.Running && status.Arrival == nil && !r.frontIsDue() {
		status.Report.Undominated = nil
	}
	orders, err := r.session.conn.Report(ctx, r.session.welcome.Run, status)
	if front := status.Report.Undominated; err == nil && len(front) > 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.frontDue = time.Now().Add(time.Duration(len(front)*len(front[0].Genes)) * pauseForAGene)
	}
	return orders, err
}

// pauseForAGene is about ten times what it takes to send one, so that a large front leaves the cores to the search.
const pauseForAGene = 5 * time.Microsecond

func (r *reporter) frontIsDue() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return !time.Now().Before(r.frontDue)
}

// run reports until ctx ends, and ends the session when the orders say so or stop coming.
func (r *reporter) run(ctx context.Context) {
	s := r.session
	if err := s.conn.OnSummons(s.welcome.Run, func() { notify(r.urgent) }); err != nil {
		s.end(retryable{err})
	}
	for answered := true; ctx.Err() == nil; {
		orders, err := r.send(ctx)
		// Patience counts from the first failure, not the last answer: the island itself may have been frozen in between.
		if answered || err == nil {
			s.lastHeard = time.Now()
		}
		answered = err == nil
		if answered {
			err = r.apply(orders)
		} else {
			err = r.checkFailure(ctx, err)
		}
		if err != nil {
			s.end(err)
		}
		_, orders = r.snapshot()
		select {
		case <-ctx.Done():
		case <-r.urgent:
		case <-time.After(orders.ReportEvery):
		}
	}
}

// apply takes in new orders, and returns an error if they end the session.
func (r *reporter) apply(orders grid.Orders) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case orders.Coordinator.Epoch < r.orders.Coordinator.Epoch:
		return nil // They are from a coordinator that has been replaced.
	case orders.StandDown:
		return grid.ErrSuperseded
	case orders.End != "":
		return endOf(orders.End)
	case orders.Coordinator.Problem != r.orders.Coordinator.Problem:
		return retryable{errors.New("the run has been resumed with other settings")}
	}
	r.orders = orders
	r.session.group.AssumeLive(orders.Neighbours)
	notify(r.changed)
	return nil
}

// checkFailure returns an error once a failed report is reason to end the session.
// Until then the island goes on evolving.
func (r *reporter) checkFailure(ctx context.Context, failure error) error {
	if grid.IsBarred(failure) {
		return fault{failure}
	}
	s := r.session
	if _, orders := r.snapshot(); s.group.Has(orders.Coordinator.Name) && !s.conn.NATS.IsConnected() {
		s.lastHeard = time.Now() // NATS is down, and the coordinator is not.
	}
	if s.conn.NATS.IsClosed() {
		return retryable{fmt.Errorf("NATS has closed the connection: %w", s.conn.NATS.LastError())}
	}
	if s.conn.Supplanted() {
		return retryable{grid.ErrWrongToken}
	}
	if time.Since(s.lastHeard) > s.Patience {
		return retryable{failure}
	}
	if s.Stay {
		if other, err := s.conn.Hello(ctx, s.Run, grid.Hello{Look: true}); err == nil && other.Run != s.welcome.Run {
			return errReplaced
		}
	}
	return nil
}

// sendFinal sends the island's last status. If it is lost, the island shows as lost.
func (r *reporter) sendFinal(state spec.State, reason string) {
	const longestReason = 16 << 10 // A compiler's log can outgrow a message.
	r.update(func(status *grid.Status) {
		status.State, status.Error = state, reason[:min(len(reason), longestReason)]
	})
	_, _ = r.send(context.Background())
}
