package coordinator

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// Gossip's word of a death is a hint: the island must have fallen silent too.
	silenceIfDead  = 5 * time.Second
	silenceIfAlive = time.Minute
	// startUpLimit ends the wait for a compiler that will never finish.
	startUpLimit = 10 * time.Minute
	// A joining island starts from so many good points, within so many genes in all.
	leaders, leadersGenes = 8, 1 << 15
)

// reportEvery keeps the reports to about 500 a second, however many islands there are.
func (c *Coordinator) reportEvery() time.Duration {
	return max(Tick, time.Duration(len(c.holders))*2*time.Millisecond)
}

func (c *Coordinator) setState(slot int, state spec.State) {
	if c.tracker.State(slot) != state {
		c.tracker.SetState(slot, state)
		c.unsaved = true
		c.activity.noteState(slot, state)
		c.log.Info("island", zap.Int("slot", slot), zap.String("state", string(state)))
		select {
		case c.islandChanged <- struct{}{}:
		default: // A signal is waiting already.
		}
	}
}

// IslandChanged signals, to one listener, that some island's state has changed.
func (c *Coordinator) IslandChanged() <-chan struct{} { return c.islandChanged }

// failIsland fails the run too, unless the island came from elsewhere and others are at work.
func (c *Coordinator) failIsland(slot int, reason string) {
	c.setState(slot, spec.Failed)
	c.notes[slot] = fmt.Sprintf("island %d failed: %s", slot, reason)
	if c.holders[slot].Local || len(c.local)+len(c.tracker.AtWork()) == 0 {
		c.end(spec.Failed, "", errors.New(c.notes[slot]))
	}
}

// superseded is true once another coordinator has the run. This one then answers nobody.
func (c *Coordinator) superseded() bool { return errors.Is(c.failure, grid.ErrSuperseded) }

// admit gives an island a slot. An island that names one takes it from its holder.
func (c *Coordinator) admit(hello grid.Hello) (w grid.Welcome, err error) {
	c.update(func() {
		w = grid.Welcome{Run: c.stored.Run, Coordinator: c.self, Slot: c.slotFor(hello)}
		switch {
		case c.superseded():
			err = c.failure
		case hello.Look:
		case c.suspended || hello.Avoid == c.self.Name:
			w.End = spec.Left
		case c.over():
			w.End, c.announced = c.state, true
			if c.tracker.State(w.Slot) == spec.Starting {
				c.setState(w.Slot, spec.Left)
			}
		case w.Slot < 0 || w.Slot >= core.MaxSlots:
			w.Refusal = fmt.Sprintf("slots run from 0 to %d", core.MaxSlots-1)
		case c.isSpare(w.Slot) && hello.Slot == nil:
			w.Spare = true
		case c.isSpare(w.Slot):
			w.Refusal = fmt.Sprintf("the run is in lockstep, and its slots run from 0 to %d", c.task.Run.Migration.Islands-1)
		case slices.Contains(c.local, w.Slot) && !hello.Local:
			w.Refusal = fmt.Sprintf("slot %d is for one of the coordinator's own islands; leave out --slot", w.Slot)
		default:
			h := c.holder(w.Slot)
			*h = holder{Holder: stored.Holder{Name: hello.Name, Epoch: h.Epoch + 1, Local: h.Local}, joined: c.clock, heard: c.clock}
			c.setState(w.Slot, spec.Starting)
			c.tracker.Replace(w.Slot)
			w.Epoch, w.Leaders = h.Epoch, c.tracker.Leaders(min(leaders, leadersGenes/c.task.Bounds.Genes()))
			w.ComputeUnits = c.tracker.ComputeUnits(w.Slot)
		}
	})
	return w, err
}

func (c *Coordinator) slotFor(hello grid.Hello) (slot int) {
	if hello.Slot != nil {
		return *hello.Slot
	}
	for c.tracker.IsAtWork(slot) || slices.Contains(c.local, slot) {
		slot++
	}
	return slot
}

// hear takes an island's status, and returns its orders. alive is gossip's word on it.
func (c *Coordinator) hear(s grid.Status, alive bool) (orders grid.Orders, err error) {
	unsaved, met := false, false
	c.update(func() {
		if err = c.check(s); err != nil {
			return
		}
		h := c.holder(s.Slot)
		if h.Name != s.Name && (s.Epoch <= h.Epoch || h.Local) {
			orders = grid.Orders{Coordinator: c.self, StandDown: true}
			return
		}
		if s.State == spec.Running {
			c.followContact(s, c.clock.Sub(h.heard), alive)
		}
		h.Name, h.Epoch, h.serial, h.heard, h.flushed = s.Name, s.Epoch, s.Serial, c.clock, s.Flushed == c.self.Epoch
		if s.State == spec.Starting && c.tracker.State(s.Slot) != spec.Starting || s.Report.Building && !h.building {
			h.joined = c.clock
		}
		h.building = s.Report.Building
		c.observe(s)
		var departure *grid.Departure
		departure, met = c.meet(s)
		before := c.tracker.Granted(s.Slot)
		orders = c.ordersFor(s.Slot)
		orders.Neighbours, orders.Departure = c.neighboursFor(s, alive), departure
		orders.Unseen, unsaved = !alive, c.tracker.Granted(s.Slot) > before || orders.End == spec.Finished && c.shown.Load().Result.Stop == ""
	})
	if met {
		c.meetings.summon()
	}
	// A successor to this coordinator must not grant the same evaluations again,
	// nor wait for islands that have been told to stop.
	if unsaved {
		if err := c.commit(); err != nil {
			orders = grid.Orders{Coordinator: orders.Coordinator, End: spec.Failed}
		}
	}
	return orders, err
}

func (c *Coordinator) check(s grid.Status) error {
	h := c.holders[s.Slot]
	switch {
	case c.superseded():
		return c.failure
	case s.Slot < 0 || s.Slot >= core.MaxSlots || !c.task.Fits(s.Report.Finds) || !isSound(s.Arrival, c.task.Run.Migration.Islands) ||
		!slices.Contains([]spec.State{spec.Starting, spec.Running, spec.Left, spec.Finished, spec.Failed}, s.State):
		return fmt.Errorf("a malformed report for slot %d", s.Slot)
	case h != nil && h.Name == s.Name && s.Serial <= h.serial:
		return fmt.Errorf("a stale report for slot %d", s.Slot)
	}
	return nil
}

func (c *Coordinator) observe(s grid.Status) {
	if s.Arrival != nil { // Merging a front is slow, and all would wait for it. The last meeting merges them.
		s.Report.Undominated = nil
	}
	c.tracker.Observe(s.Slot, s.Report)
	c.setState(s.Slot, s.State)
	if c.study != nil || c.ledger != nil {
		s.Report.Evaluations = c.tracker.CallsOf(s.Slot)
	}
	c.activity.hear(s)
	delete(c.notes, s.Slot)
	if s.Unsaved != "" {
		c.notes[s.Slot] = fmt.Sprintf("island %d could not save its last checkpoint: %s", s.Slot, s.Unsaved)
	}
	switch {
	case s.State == spec.Failed && s.Report.Retracted && s.BadInput:
		c.retract(cli.Refuse("%s", s.Error))
	case s.State == spec.Left && s.Error != "":
		c.notes[s.Slot] = fmt.Sprintf("island %d %s", s.Slot, s.Error)
		c.holders[s.Slot].declined = c.notes[s.Slot]
		if c.study != nil {
			_ = c.study.Disown(s.Name) // followStudy gets the same error.
		}
	case s.State == spec.Failed && s.BadInput && c.holders[s.Slot].Local:
		c.end(spec.Failed, "", cli.Refuse("%s", s.Error))
	case s.State == spec.Failed:
		c.failIsland(s.Slot, s.Error)
	case s.Full:
		c.end(spec.Failed, "", fmt.Errorf("%w (island %d: %s)", errStoreFull, s.Slot, s.Unsaved))
	case s.State == spec.Running && !c.over():
		c.unsaved = c.unsaved || c.state != spec.Running
		c.state, c.countsUntil = spec.Running, c.clock.Add(c.reportEvery()+time.Second)
	}
	// A search on the host, before the first generation, takes less than a Tick. Otherwise the next review is soon enough.
	if s.Idle || s.Report.Generation == 0 || c.task.MeetsTarget(s.Report.Fitness()) {
		c.applyStopRules()
	}
}

var errStoreFull = errors.New("the disk or the NATS account that holds the checkpoints is full, or failing; the last good ones are kept")

func (c *Coordinator) ordersFor(slot int) grid.Orders {
	orders := grid.Orders{
		Coordinator: c.self, Allowance: c.tracker.Allowance(slot), More: c.tracker.MoreToGrant(), Alone: c.tracker.Alone(),
		ReportEvery: c.reportEvery(), CheckpointEvery: c.checkpointEvery,
	}
	if c.suspended {
		orders.Flush = !c.holders[slot].Local
	} else if c.over() {
		orders.End, c.announced = c.state, true
	}
	return orders
}

// Review applies the stop rules, and returns the slots of the islands whose processes are of no
// more use: those that it finds lost, and local ones that the run has ended without.
func (c *Coordinator) Review() (useless []int) {
	return c.review(c.network.Alive, c.network.Conn.NATS.IsConnected())
}

// review is Review with the state of the network as arguments.
// While NATS is not connected, silence alone means nothing.
func (c *Coordinator) review(alive func(name string) bool, connected bool) (useless []int) {
	c.update(func() {
		wasFrozen := c.clock.Sub(c.reviewed) > silenceIfDead/2
		c.reviewed = c.clock
		for _, slot := range c.tracker.AtWork() {
			h := c.holder(slot)
			if wasFrozen || !connected && alive(h.Name) {
				h.heard = c.clock
			}
			switch silence := c.clock.Sub(h.heard) - c.reportEvery(); {
			case (c.tracker.State(slot) == spec.Starting || h.building) && c.clock.Sub(h.joined) > startUpLimit:
				c.failIsland(slot, fmt.Sprintf("it has not started in %v; the formula may be too long for the driver to compile", startUpLimit))
			case h.Name != "" && (silence > silenceIfAlive || silence > silenceIfDead && !alive(h.Name)):
				c.setState(slot, spec.Lost)
				useless = append(useless, slot)
			case h.Local && h.Name == "" && c.over():
				useless = append(useless, slot)
			}
		}
		c.applyStopRules()
	})
	return useless
}

// Launching takes the news that a local island's process is starting. It returns
// the generation of the slot's newest checkpoint.
func (c *Coordinator) Launching(slot int) (saved int64) {
	c.update(func() {
		c.holders[slot].Name, c.holders[slot].joined, saved = "", c.clock, c.tracker.Saved(slot)
		c.setState(slot, spec.Starting)
	})
	return saved
}

// Exited records that a local island's process has ended. It returns the generation
// of the slot's newest checkpoint.
func (c *Coordinator) Exited(slot int, how string) (saved int64) {
	c.update(func() {
		if !c.over() {
			c.log.Warn("a local island has ended", zap.Int("slot", slot), zap.String("how", how))
		}
		if c.over() && c.tracker.State(slot) == spec.Starting {
			c.setState(slot, spec.Left)
		} else if c.tracker.IsAtWork(slot) {
			c.setState(slot, spec.Lost)
		}
		saved = c.tracker.Saved(slot)
	})
	return saved
}

// Declined says why the island in a slot will not take part in the run, or is empty.
func (c *Coordinator) Declined(slot int) (why string) {
	c.update(func() { why = c.holder(slot).declined })
	return why
}
