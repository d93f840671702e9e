package grid

import (
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Hello is an island asking to join, or anyone asking who is there.
type Hello struct {
	Look bool `json:"look,omitempty"` // only asking

	Name  string `json:"name"`            // of the island; a new one each time that it joins
	Slot  *int   `json:"slot,omitempty"`  // nil for any
	Local bool   `json:"local,omitempty"` // the coordinator started it
	Avoid string `json:"avoid,omitempty"` // a coordinator that it has done with
}

// Welcome is the coordinator's answer to a Hello.
type Welcome struct {
	Run         string      `json:"run"`
	Coordinator Coordinator `json:"coordinator"`

	Queue   bool       `json:"queue,omitempty"` // a server of many runs answers; an island that knows of those passes over the refusal
	Refusal string     `json:"refusal,omitempty"`
	End     spec.State `json:"end,omitempty"` // set if there is nothing to join

	Slot    int         `json:"slot"`
	Epoch   int64       `json:"epoch"`             // the least to claim the slot with
	Leaders [][]float64 `json:"leaders,omitempty"` // the best known points

	// Only a run in lockstep heeds these.
	Spare        bool `json:"spare,omitempty"`         // it has all its islands, so this one asks again
	ComputeUnits int  `json:"compute_units,omitempty"` // that the slot's earlier islands planned for
}

// Coordinator describes a coordinator process.
type Coordinator struct {
	Name    string `json:"name"`
	Epoch   int64  `json:"epoch"`  // a later coordinator of the run has a higher one
	Gossip  string `json:"gossip"` // its memberlist address; empty under a server, whose runs have no gossip
	Problem Blob   `json:"problem"`

	Store StoreAccess `json:"store"`
}

// Status is what an island keeps telling the coordinator.
type Status struct {
	Name   string `json:"name"`
	Slot   int    `json:"slot"`
	Epoch  int64  `json:"epoch"`
	Serial int64  `json:"serial"` // counts the island's statuses

	State    spec.State  `json:"state"`
	Idle     bool        `json:"idle,omitempty"`      // its orders leave it nothing to do
	Error    string      `json:"error,omitempty"`     // why it failed, or declined the run
	BadInput bool        `json:"bad_input,omitempty"` // and that the fault is in what the user wrote
	Unsaved  string      `json:"unsaved,omitempty"`   // why its last checkpoint failed
	Full     bool        `json:"full,omitempty"`      // and that the store has no room for it
	Flushed  int64       `json:"flushed,omitempty"`   // the last coordinator whose Flush it has met
	Restored int64       `json:"restored,omitempty"`  // the generation that it started from
	SendsTo  []int       `json:"sends_to,omitempty"`  // the slots of its latest migrants
	Sees     int         `json:"sees,omitempty"`      // how many islands its gossip has, itself included
	Report   core.Report `json:"report"`
	Arrival  *Arrival    `json:"arrival,omitempty"`
}

// Orders are the coordinator's answer to a Status.
type Orders struct {
	Coordinator Coordinator `json:"coordinator"`

	Allowance       int64         `json:"allowance"`      // the total of evaluations that the island may reach
	More            bool          `json:"more,omitempty"` // can be granted
	Alone           bool          `json:"alone,omitempty"`
	ReportEvery     time.Duration `json:"report_every"`
	CheckpointEvery time.Duration `json:"checkpoint_every"`

	Neighbours []int      `json:"neighbours,omitempty"` // the slots of the running islands, if its gossip lacks some
	Unseen     bool       `json:"unseen,omitempty"`     // the coordinator's gossip lacks the island
	Flush      bool       `json:"flush,omitempty"`      // checkpoint now: the coordinator is going, the run is not over
	StandDown  bool       `json:"stand_down,omitempty"` // another holds the slot
	End        spec.State `json:"end,omitempty"`        // how the run has ended, if it has

	Departure *Departure `json:"departure,omitempty"`
}
