package coordinator

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/spec"
)

// maxDeliveryBytes is the most parcels that an island takes from a meeting. They must fit in its orders.
const maxDeliveryBytes = 512 << 10

// meetings are where islands in lockstep wait for each other.
//
// A meeting's outcome follows from its arrivals alone, so nothing here is stored. If islands arrive at
// different meetings, as after a kill, those ahead go back to their checkpoints, and all make the same parcels again.
type meetings struct {
	waiting map[int]grid.Status // by slot, each with an Arrival
	last    []grid.Departure    // by slot, from the meeting that was held last
	summon  func()              // has the islands ask for their departures now
}

// meet takes the status of an island in lockstep. It returns the island's departure, or nil
// if it has none yet, and whether it was the last to arrive, so that the others' are ready too.
func (c *Coordinator) meet(s grid.Status) (_ *grid.Departure, held bool) {
	m, islands := &c.meetings, c.task.Run.Migration.Islands
	delete(m.waiting, s.Slot)
	if s.Arrival == nil || s.State != spec.Running || s.Slot >= islands {
		return nil, false
	}
	meeting := s.Arrival.Meeting
	if m.last != nil && m.last[s.Slot].Meeting == meeting {
		return &m.last[s.Slot], false
	}
	if c.over() {
		return nil, false
	}
	m.waiting[s.Slot] = s
	earliest, together := meeting, 0
	for _, other := range m.waiting {
		earliest = min(earliest, other.Arrival.Meeting)
		if other.Arrival.Meeting == meeting {
			together++
		}
	}
	switch {
	case earliest < meeting:
		return &grid.Departure{Meeting: meeting, BackTo: &earliest}, false
	case together < islands:
		return nil, false
	}
	c.holdMeeting()
	if c.over() {
		return nil, false
	}
	return &m.last[s.Slot], true
}

// holdMeeting ends the run, or gives each island its departure. All are waiting at one meeting.
func (c *Coordinator) holdMeeting() {
	m := &c.meetings
	var reports []core.Report
	var arrivals []*grid.Arrival
	for slot := range len(m.waiting) {
		reports, arrivals = append(reports, m.waiting[slot].Report), append(arrivals, m.waiting[slot].Arrival)
	}
	clear(m.waiting)
	c.tracker.Meet(reports)
	c.applyStopRules()
	if c.over() {
		return
	}
	searching := slices.ContainsFunc(arrivals, func(a *grid.Arrival) bool { return a.Searching })
	saveDue := slices.ContainsFunc(arrivals, func(a *grid.Arrival) bool { return a.SaveDue })
	canSave := !slices.ContainsFunc(reports, func(r core.Report) bool { return r.Generation == 0 })
	m.last = nil
	for _, parcels := range deliver(arrivals) {
		m.last = append(m.last, grid.Departure{Meeting: arrivals[0].Meeting, Searching: searching, Save: saveDue && canSave, Parcels: parcels})
	}
}

// deliver returns the parcels for each slot, as far as they fit. The sender that comes first changes from meeting to meeting.
func deliver(arrivals []*grid.Arrival) [][][]byte {
	n := len(arrivals)
	parcels, bytes := make([][][]byte, n), make([]int, n)
	for k := range n {
		sender := arrivals[(arrivals[0].Meeting+int64(k))%int64(n)]
		for _, to := range sender.To {
			for _, parcel := range sender.Parcels {
				if bytes[to]+len(parcel) <= maxDeliveryBytes {
					parcels[to], bytes[to] = append(parcels[to], parcel), bytes[to]+len(parcel)
				}
			}
		}
	}
	return parcels
}

// isSound reports whether an arrival, if there is one, is of a run with that many islands.
func isSound(a *grid.Arrival, islands int) bool {
	return a == nil || a.Meeting >= 0 && !slices.ContainsFunc(a.To, func(slot int) bool { return slot < 0 || slot >= islands })
}

// isSpare reports whether a slot is beyond those of a run in lockstep.
func (c *Coordinator) isSpare(slot int) bool {
	m := c.task.Run.Migration
	return m.Lockstep && slot >= m.Islands
}

// lockstepNotes says so if a clock has ended a run in lockstep.
func (c *Coordinator) lockstepNotes() []string {
	run := c.task.Run
	if run.Migration.Lockstep && (c.stop == spec.StopTime || c.stop == spec.StopStall && run.Stop.Stall.Time > 0) {
		return []string{"a rule of time has ended the run, so this result does not repeat"}
	}
	return nil
}
