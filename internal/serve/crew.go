package serve

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
)

// crew is the islands of a turn, each in the slot of its index.
type crew struct {
	server   *service
	turn     *turn
	duties   []*duty
	watchers sync.WaitGroup
}

func (s *service) startCrew(t *turn, run *session) *crew {
	c := &crew{server: s, turn: t}
	for i, slot := range run.coordinator.LocalSlots() {
		m, saved := t.members[i], run.coordinator.Launching(slot)
		d := &duty{Duty: grid.Duty{Name: grid.NewName(), Run: t.job.ID, Slot: slot}, ended: make(chan string, 1)}
		c.duties = append(c.duties, d)
		s.update(func() {
			if m.gone {
				d.ended <- "the island has gone"
			} else {
				m.duties = append(m.duties, d)
			}
		})
		s.network.conn.Summon(m.name)
		c.watchers.Go(func() { c.watch(run.coordinator, m, d, saved) })
	}
	return c
}

// watch waits for a duty to end. If that is before its time, the turn ends, and the next has the islands that are left.
func (c *crew) watch(run *coordinator.Coordinator, m *member, d *duty, saved int64) {
	how := <-d.ended
	hasProgressed := run.Exited(d.Slot, how) > saved || time.Since(c.turn.began) > longUptime
	declined, hasDied := run.Declined(d.Slot), true
	select {
	case <-run.Ended():
		hasDied = false
	default:
	}
	c.server.update(func() {
		j := c.turn.job
		if hasProgressed {
			delete(j.deaths, m.name)
		}
		c.turn.yielding = c.turn.yielding || hasDied
		if declined != "" {
			j.keepOff(m.name, errors.New(declined))
		} else if hasDied && !m.leaving {
			j.blame(m.name, 1, fmt.Errorf("the run's islands keep dying, the last of them so: %s", how))
		}
	})
}

func (c *crew) dismiss() {
	for i, d := range c.duties {
		c.server.update(func() { d.Dismissed = true })
		c.server.network.conn.Summon(c.turn.members[i].name)
	}
}

func (c *crew) kill(slots []int) {
	for i, d := range c.duties {
		if m := c.turn.members[i]; slices.Contains(slots, d.Slot) {
			c.server.update(func() { m.endDuty(d, "it did not answer, and was killed") })
			c.server.network.conn.Summon(m.name)
		}
	}
}

func (c *crew) wait(deadline time.Time) {
	var slots []int
	for _, d := range c.duties {
		slots = append(slots, d.Slot)
	}
	defer time.AfterFunc(time.Until(deadline), func() { c.kill(slots) }).Stop()
	c.watchers.Wait()
}
