package grid

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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

	Refusal string     `json:"refusal,omitempty"`
	End     spec.State `json:"end,omitempty"` // set if there is nothing to join

	Slot    int         `json:"slot"`
	Epoch   int64       `json:"epoch"`             // the least to claim the slot with
	Leaders [][]float64 `json:"leaders,omitempty"` // the best known points
}

// Coordinator describes a coordinator process.
type Coordinator struct {
	Name    string `json:"name"`
	Epoch   int64  `json:"epoch"`  // a later coordinator of the run has a higher one
	Gossip  string `json:"gossip"` // its memberlist address
	Problem Blob   `json:"problem"`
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
	Report   core.Report `json:"report"`
}

// Orders are the coordinator's answer to a Status.
type Orders struct {
	Coordinator Coordinator `json:"coordinator"`

	Allowance       int64         `json:"allowance"`      // the total of evaluations that the island may reach
	More            bool          `json:"more,omitempty"` // can be granted
	Alone           bool          `json:"alone,omitempty"`
	ReportEvery     time.Duration `json:"report_every"`
	CheckpointEvery time.Duration `json:"checkpoint_every"`

	Unseen    bool       `json:"unseen,omitempty"`     // the coordinator's gossip lacks the island
	Flush     bool       `json:"flush,omitempty"`      // checkpoint now: the coordinator is going, the run is not over
	StandDown bool       `json:"stand_down,omitempty"` // another holds the slot
	End       spec.State `json:"end,omitempty"`        // how the run has ended, if it has
}

// On the wire a message is a format byte, an HMAC of the rest, and JSON.
const (
	messageFormat   = 1
	maxMessageBytes = 1000 << 10
)

// sealer signs and checks the messages of one kind. The kind is part of the
// key, so a message cannot be passed off as another.
type sealer []byte

func (t Token) sealer(kind string) sealer { return t.derive("message " + kind) }

// answering is the sealer of answers to one message, and to no other.
func (s sealer) answering(message []byte) sealer {
	return mac(s, slices.Concat([]byte("answer "), message[1:1+sha256.Size]))
}

func (s sealer) seal(message any) ([]byte, error) {
	body, err := json.Marshal(message)
	return slices.Concat([]byte{messageFormat}, mac(s, body), body), err
}

func (s sealer) open(data []byte, message any) error {
	if len(data) <= 1+sha256.Size || len(data) > maxMessageBytes {
		return fmt.Errorf("a message of %d bytes", len(data))
	}
	if err := core.CheckFormat("a message", data, messageFormat); err != nil {
		return err
	}
	signature, body := data[1:1+sha256.Size], data[1+sha256.Size:]
	if !hmac.Equal(signature, mac(s, body)) {
		return errors.New("a message that was not signed with this token for this run")
	}
	return json.Unmarshal(body, message)
}
