package core

// Report is what an island has done so far. Every count is cumulative, so a
// lost, repeated or late report does no harm.
type Report struct {
	Progress
	Device    string `json:"device"`
	Precision string `json:"precision"`
	Layout    string `json:"layout,omitempty"`
	Sizes

	Finds
	Gained int64 `json:"gained"` // the generation at which Best last gained
	Saved  int64 `json:"saved"`  // the generation of the newest checkpoint
	Tally  Tally `json:"tally"`

	// OnHost is the searches that came before the first generation.
	OnHost HostSearches `json:"on_host,omitzero"`

	// Building says that the island is waiting for its driver to compile kernels.
	Building bool `json:"building,omitempty"`

	// Retracted says that the island has found its objective faulty, so that any cost that it has reported may be wrong.
	Retracted bool `json:"retracted,omitempty"`

	// Evaluations in which a program or a Go function gave no answer, and why the last did not.
	Failures int64  `json:"failures,omitempty"`
	Failure  string `json:"failure,omitempty"`

	// Migrants to and from other islands.
	Sent     int64 `json:"sent"`
	Received int64 `json:"received"`
	Dropped  int64 `json:"dropped"`
}

// Sizes are what an island has taken from its machine. With the seed, they decide its search.
type Sizes struct {
	ComputeUnits int `json:"compute_units,omitempty"` // that its engines were planned for
	Demes        int `json:"demes,omitempty"`         // of all its engines
	Workers      int `json:"workers,omitempty"`       // of an objective on the host
}

// LongestRound is the most generations between two reports.
const LongestRound = 512

// Progress is an engine's part of a report.
type Progress struct {
	Generation  int64 `json:"generation"`
	Evaluations int64 `json:"evaluations"`
	Next        int64 `json:"next"` // the evaluations that one more generation takes
	Restarts    int64 `json:"restarts"`

	Nodes float64 `json:"nodes,omitempty"` // that a discovery has evaluated, each times its rows

	// Spread is the standard deviation of the costs in the deme that holds the
	// best individual; nil while one of them is not finite.
	Spread *float64 `json:"spread,omitempty"`
}
