package stored

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
)

// stateFormat is that of a state file. Format 1 lacks the fields that are marked as of format 2.
const stateFormat = 2

// State is all that a coordinator needs to take up a run.
type State struct {
	Serial int64 `json:"serial"`
	Identity
	Epoch int64 `json:"epoch"` // of the coordinator
	Port  int   `json:"port"`  // of the embedded server, where islands will look for it again

	Stop     string `json:"stop,omitempty"` // if the run has finished
	Settings string `json:"settings"`       // a digest of those that it finished under

	// Retracted says that an island found the objective faulty, so that the best may be wrong. It is of format 2.
	Retracted bool `json:"retracted,omitempty"`

	// Lockstep is the number of islands, if the run is in lockstep. It is of format 2.
	Lockstep int `json:"lockstep,omitempty"`

	Holders map[int]Holder `json:"holders"`
	Tracker Tracker        `json:"tracker"`
}

// Identity is what never changes about a run.
type Identity struct {
	Run    string `json:"run"`
	Digest string `json:"digest"` // of its problem
	Seed   uint64 `json:"seed"`
}

// Holder is the island process in a slot.
type Holder struct {
	Name  string `json:"name"`
	Epoch int64  `json:"epoch"`
	Local bool   `json:"local,omitempty"`
}

// Tracker is what a run has found and spent.
type Tracker struct {
	Elapsed  time.Duration `json:"elapsed"`
	Best     *Individual   `json:"best"`
	Record   *Fitness      `json:"record"` // the best at the last gain
	GainedAt time.Duration `json:"gained_at"`
	History  []Sample      `json:"history"`
	Front    Front         `json:"front,omitempty"`
	Budget   int64         `json:"budget"` // that the grants are parts of
	Islands  map[int]Slot  `json:"islands"`

	Undominated []Individual `json:"undominated,omitempty"` // of format 2
}

// Sample is the best objective at a moment of a run.
type Sample struct {
	Seconds     float64 `json:"seconds"`
	Evaluations int64   `json:"evaluations"`
	Objective   float64 `json:"objective"`
}

// Slot is what the islands in one slot have reported.
type Slot struct {
	Progress
	Device    string `json:"device"`
	Precision string `json:"precision"`
	Layout    string `json:"layout,omitempty"`

	Best   *Individual `json:"best,omitempty"` // without its genes, which are in the slot's checkpoint
	Gained int64       `json:"gained"`
	Saved  int64       `json:"saved"`
	Tally  Tally       `json:"tally"`

	Failures int64  `json:"failures,omitempty"`
	Failure  string `json:"failure,omitempty"`
	Sent     int64  `json:"sent"`
	Received int64  `json:"received"`
	Dropped  int64  `json:"dropped"`

	State   string `json:"state"`
	Granted int64  `json:"granted"`

	// Of format 2.
	Sizes
	Forfeited int64        `json:"forfeited,omitempty"` // evaluations whose checkpoints were lost
	Earlier   int64        `json:"earlier,omitempty"`   // evaluations on the host, in a run that ended there and was resumed
	OnHost    HostSearches `json:"on_host,omitzero"`
}

// Sizes is a core.Sizes, and converts to one.
type Sizes struct {
	ComputeUnits int `json:"compute_units,omitempty"`
	Demes        int `json:"demes,omitempty"`
	Workers      int `json:"workers,omitempty"`
}

// stateFile is a State with its format and checksum.
type stateFile struct {
	Format int             `json:"format"`
	SHA256 string          `json:"sha256"`
	State  json.RawMessage `json:"state"`
}

// ErrDamaged says that a state file is not as it was written.
var ErrDamaged = errors.New("the state is damaged")

// Encode returns the state as a file.
func (s State) Encode() ([]byte, error) {
	body, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	return json.Marshal(stateFile{stateFormat, core.Checksum(body), body})
}

// ReadState decodes a file. An error is ErrDamaged, or a core.FormatError that names the file.
func ReadState(name string, data []byte) (s State, err error) {
	var file stateFile
	err = json.Unmarshal(data, &file)
	if err == nil && file.Format > stateFormat {
		return s, core.FormatError{What: name, Found: file.Format, Known: stateFormat}
	}
	if err != nil || core.Checksum(file.State) != file.SHA256 {
		return s, ErrDamaged
	}
	if err := json.Unmarshal(file.State, &s); err != nil {
		return s, ErrDamaged
	}
	return s, nil
}
