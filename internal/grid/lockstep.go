package grid

// Arrival says that an island in lockstep waits at a meeting. The report beside it has all of its finds.
type Arrival struct {
	Meeting   int64 `json:"meeting"`
	Searching bool  `json:"searching,omitempty"` // it has more to do on the host
	SaveDue   bool  `json:"save_due,omitempty"`  // it is time for a checkpoint

	Parcels [][]byte `json:"parcels,omitempty"`
	To      []int    `json:"to,omitempty"` // the slots that each get them
}

// Departure is the coordinator's answer to an Arrival, once it has one.
type Departure struct {
	Meeting int64 `json:"meeting"`

	// BackTo, unless it is nil, is an earlier meeting at which another island waits.
	// This one goes back to a checkpoint that is no later.
	BackTo *int64 `json:"back_to,omitempty"`

	Searching bool     `json:"searching,omitempty"` // some island has more to do on the host
	Save      bool     `json:"save,omitempty"`      // all islands checkpoint before they go on
	Parcels   [][]byte `json:"parcels,omitempty"`
}
