package coordinator

import (
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// Gossip's word of a death is a hint: the island must have fallen silent too.
	silenceIfDead  = 3 * time.Second
	silenceIfAlive = time.Minute
	// startUpLimit ends the wait for a compiler that will never finish.
	startUpLimit = 10 * time.Minute
)

// roll knows who holds each slot, answers the islands, and ends the run.
// Any goroutine may call it.
type roll struct {
	problem *problem.Problem
	planned int // slots below this are for the local islands
	log     *zap.Logger
	ended   chan struct{} // closed when the run ends
	emptied chan struct{} // closed when, after that, no island is at work

	mu      sync.Mutex
	tracker *convergence.Tracker
	holders map[int]*holder
	state   spec.State
	stop    spec.StopReason
	failure string
	clock   time.Time // up to which the tracker has been told the time
	empty   func()
}

// holder is the process in a slot.
type holder struct {
	name          string // empty until a local island has said hello
	joined, heard time.Time
}

func newRoll(p *problem.Problem, planned int, log *zap.Logger) *roll {
	r := &roll{
		problem: p, planned: planned, log: log, ended: make(chan struct{}), emptied: make(chan struct{}),
		tracker: convergence.NewTracker(p, planned), holders: map[int]*holder{}, state: spec.Waiting,
	}
	r.empty = sync.OnceFunc(func() { close(r.emptied) })
	for slot := range planned {
		r.holders[slot] = &holder{joined: time.Now()}
	}
	return r
}

func (r *roll) over() bool { return r.state == spec.Finished || r.state == spec.Failed }

// update makes a change, and then sees whether the run has ended.
func (r *roll) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := time.Now()
	if r.state == spec.Running {
		r.tracker.Elapse(now.Sub(r.clock))
	}
	r.clock = now
	change()
	if r.state == spec.Running {
		if stop := r.tracker.Verdict(); stop != "" {
			r.end(spec.Finished, stop, "")
		}
	}
	if r.over() && len(r.tracker.AtWork()) == 0 {
		r.empty()
	}
}

func (r *roll) end(state spec.State, stop spec.StopReason, failure string) {
	if !r.over() {
		r.state, r.stop, r.failure = state, stop, failure
		close(r.ended)
	}
}

func (r *roll) interrupt() { r.update(func() { r.end(spec.Finished, spec.StopInterrupted, "") }) }

func (r *roll) setState(slot int, state spec.State) {
	if r.tracker.State(slot) != state {
		r.tracker.SetState(slot, state)
		r.log.Info("island", zap.Int("slot", slot), zap.String("state", string(state)))
	}
}

func (r *roll) fail(slot int, reason string) {
	r.setState(slot, spec.Failed)
	r.end(spec.Failed, "", fmt.Sprintf("island %d failed: %s", slot, reason))
}

// admit gives an island a slot. A repeated hello gets the same one.
func (r *roll) admit(hello grid.Hello) (welcome grid.Welcome) {
	r.update(func() {
		slot := r.slotFor(hello)
		switch h := r.holders[slot]; {
		case r.over():
			welcome.Finished = true
		case slot < 0 || slot >= core.MaxSlots:
			welcome.Refusal = fmt.Sprintf("slots run from 0 to %d", core.MaxSlots-1)
		case h != nil && h.name != "" && h.name != hello.Name:
			welcome.Refusal = fmt.Sprintf("slot %d is taken", slot)
		default:
			r.holders[slot] = &holder{name: hello.Name, joined: r.clock, heard: r.clock}
			r.setState(slot, spec.Starting)
			welcome.Slot = slot
		}
	})
	return welcome
}

func (r *roll) slotFor(hello grid.Hello) int {
	if hello.Slot != nil {
		return *hello.Slot
	}
	slot := r.planned
	for r.holders[slot] != nil && r.holders[slot].name != hello.Name {
		slot++
	}
	return slot
}

// hear takes an island's status, and returns its orders.
func (r *roll) hear(s grid.Status) (orders grid.Orders) {
	r.update(func() {
		h := r.holders[s.Slot]
		if h == nil || h.name != s.Name || s.Report.Best != nil && !r.problem.Bounds.Contains(s.Report.Best.Genes) {
			r.log.Warn("dropped a report", zap.Int("slot", s.Slot))
			orders.End = spec.Failed
			return
		}
		h.heard = r.clock
		r.tracker.Observe(s.Slot, s.Report)
		r.setState(s.Slot, s.State)
		if s.State == spec.Failed {
			r.fail(s.Slot, s.Error)
		} else if s.State == spec.Running && r.state == spec.Waiting {
			r.state = spec.Running
		}
		orders = r.ordersFor(s.Slot)
	})
	return orders
}

func (r *roll) ordersFor(slot int) grid.Orders {
	orders := grid.Orders{
		Allowance: r.tracker.Allowance(slot), Alone: r.tracker.Alone(),
		// About 500 reports a second at the most, however many islands there are.
		ReportEvery: max(tick, time.Duration(len(r.holders))*2*time.Millisecond),
	}
	if r.stop == spec.StopInterrupted {
		orders.End = spec.Left
	} else if r.over() {
		orders.End = r.state
	}
	return orders
}

// review looks for islands that are lost or stuck.
func (r *roll) review(alive func(name string) bool) {
	r.update(func() {
		for _, slot := range r.tracker.AtWork() {
			h := r.holders[slot]
			silence := r.clock.Sub(h.heard)
			switch {
			case r.tracker.State(slot) == spec.Starting && r.clock.Sub(h.joined) > startUpLimit:
				r.fail(slot, fmt.Sprintf("it has not built its kernels in %v; the formula may be too long for the driver", startUpLimit))
			case h.name != "" && (silence > silenceIfAlive || silence > silenceIfDead && !alive(h.name)):
				r.setState(slot, spec.Lost)
			}
		}
	})
}

// exited takes the news that a local island's process has ended.
func (r *roll) exited(slot int, how string) {
	r.update(func() {
		switch state := r.tracker.State(slot); {
		case !r.over():
			r.fail(slot, how)
		case state == spec.Starting || state == spec.Running:
			r.setState(slot, spec.Left)
		}
	})
}

func (r *roll) snapshot() statuspage.Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()
	result := r.tracker.Result()
	result.State, result.Stop, result.Error = r.state, r.stop, r.failure
	return statuspage.Snapshot{Result: result, History: r.tracker.History()}
}
