package coordinator

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

const (
	// apartLimit outlasts a false death in gossip, which busy cores cause and a new join mends.
	apartLimit = 10 * time.Second
	// Reports cross, and a slow round takes migrants in late, so one missing parcel proves nothing.
	parcelsMissed, roundsMissed = 3, 3
)

// contact follows whether an island that reports is in touch with the others.
// Only time in which it reports counts, so a freeze or an outage raises no alarm.
type contact struct {
	last   core.Report
	unseen time.Duration // for which gossip has lacked the island

	// Since migrants last reached it:
	parcels int           // that others have sent it
	rounds  int           // that it has evolved, once enough parcels were sent
	waited  time.Duration // likewise
}

// hear takes a running island's report, which came so long after its last.
// It returns whether the island has sent migrants in between.
func (k *contact) hear(r core.Report, after time.Duration, alive bool) (sent bool) {
	k.unseen += after
	if alive {
		k.unseen = 0
	}
	switch {
	case r.Received+r.Dropped != k.last.Received+k.last.Dropped:
		k.parcels, k.rounds, k.waited = 0, 0, 0
	case k.parcels >= parcelsMissed:
		k.waited += after
		if r.Generation > k.last.Generation {
			k.rounds++
		}
	}
	sent, k.last = r.Sent > k.last.Sent, r
	return sent
}

func (k *contact) cannotGossip() bool { return k.unseen >= apartLimit }
func (k *contact) cannotTrade() bool  { return k.rounds >= roundsMissed && k.waited >= apartLimit }

// followContact takes a running island's status, which came so long after its last.
func (c *Coordinator) followContact(s grid.Status, after time.Duration, alive bool) {
	topology := c.task.Run.Migration.Topology
	if topology == "none" {
		return
	}
	sent := c.holders[s.Slot].contact.hear(s.Report, min(after, c.reportEvery()+time.Second), alive)
	if !sent || len(s.SendsTo) == 0 {
		return
	}
	destinations := s.SendsTo
	if topology != "full" { // The others are those of earlier parcels.
		destinations = destinations[len(destinations)-1:]
	}
	for _, slot := range destinations {
		if h := c.holders[slot]; h != nil && c.tracker.State(slot) == spec.Running {
			h.contact.parcels++
		}
	}
}

// neighboursFor lists the running islands for one whose gossip has too few of them.
// Migrants travel by NATS, so that is all it needs to trade.
func (c *Coordinator) neighboursFor(s grid.Status, alive bool) []int {
	if s.Sees == 0 || c.task.Run.Migration.Topology == "none" {
		return nil
	}
	running := slices.DeleteFunc(c.tracker.AtWork(), func(slot int) bool { return c.tracker.State(slot) != spec.Running })
	if alive && s.Sees >= len(running) {
		return nil
	}
	slices.Sort(running)
	return running
}

// holderNotes names the islands that report, but are out of touch with the others.
func (c *Coordinator) holderNotes() (notes []string) {
	if slots := c.slotsWhere((*contact).cannotGossip); slots != "" {
		notes = append(notes, fmt.Sprintf("island(s) %s report but cannot gossip, so they find neighbours only while the coordinator answers; "+
			"check --advertise, and that --gossip-port is open for TCP and UDP (the coordinator's is at %s)", slots, c.self.Gossip))
	}
	if slots := c.slotsWhere((*contact).cannotTrade); slots != "" {
		notes = append(notes, fmt.Sprintf("island(s) %s report but cannot trade: no migrant that is sent to them arrives; "+
			"check that the NATS servers pass on %s.*", slots, grid.MigrantSubject(c.stored.Run)))
	}
	return notes
}

// slotsWhere lists the first few slots whose island has the trouble.
func (c *Coordinator) slotsWhere(trouble func(*contact) bool) string {
	var slots []string
	for _, slot := range slices.Sorted(maps.Keys(c.holders)) {
		if trouble(&c.holders[slot].contact) {
			slots = append(slots, strconv.Itoa(slot))
		}
	}
	return firstFew(slots)
}

func firstFew(slots []string) string {
	const most = 8
	if len(slots) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(slots[:most], ", "), len(slots)-most)
	}
	return strings.Join(slots, ", ")
}
