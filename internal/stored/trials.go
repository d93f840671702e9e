package stored

import "github.com/skerry-ea/skerry/internal/core"

// A journal of trials is lines of JSON: a JournalHead, and then a Trial whenever one begins or ends.

// JournalFormat is the version of that.
const JournalFormat = 1

// JournalHead is the first line of a journal.
type JournalHead struct {
	Format int    `json:"format"`
	Digest string `json:"digest"`

	// Unrecorded counts each slot's calls from before the run kept a journal.
	Unrecorded map[int]Calls `json:"unrecorded,omitempty"`
	Notes      []string      `json:"notes,omitempty"` // on the trials of start_from
}

// Calls counts an island's calls, and those of them that failed.
type Calls struct {
	Count    int64 `json:"count"`
	Failures int64 `json:"failures,omitempty"`
}

// Trial is a call of a program. The last line with its number says how it stands.
type Trial struct {
	Number     int64     `json:"number"`
	State      string    `json:"state"`
	Values     []float64 `json:"values"`
	Purpose    string    `json:"purpose"`
	Nomination int64     `json:"nomination,omitempty"`
	Island     int       `json:"island"`
	Holder     string    `json:"holder,omitempty"`
	Reply      Reply     `json:"reply,omitzero"`
	Failure    string    `json:"failure,omitempty"`
	Seconds    float64   `json:"seconds,omitempty"`
}

// Reply is a program's answer.
type Reply struct {
	Cost        core.Numbers `json:"cost"` // one, which may not be finite
	Constraints core.Numbers `json:"constraints,omitempty"`
	Outputs     core.Numbers `json:"outputs,omitempty"`
}
