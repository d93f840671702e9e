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

// Hello is an island asking to join.
type Hello struct {
	Name string `json:"name"`           // of the process; a new one at each start
	Slot *int   `json:"slot,omitempty"` // nil for any
}

// Welcome is the coordinator's answer to a Hello.
type Welcome struct {
	Refusal  string `json:"refusal,omitempty"`
	Finished bool   `json:"finished,omitempty"` // there is nothing left to join

	Run     string `json:"run"`
	Slot    int    `json:"slot"`
	Gossip  string `json:"gossip"` // the coordinator's memberlist address
	Problem Blob   `json:"problem"`
}

// Status is what an island keeps telling the coordinator.
type Status struct {
	Name   string      `json:"name"`
	Slot   int         `json:"slot"`
	State  spec.State  `json:"state"`
	Error  string      `json:"error,omitempty"`
	Report core.Report `json:"report"`
}

// Orders are the coordinator's answer to a Status.
type Orders struct {
	Allowance   int64         `json:"allowance"` // the total of evaluations that the island may reach
	Alone       bool          `json:"alone,omitempty"`
	ReportEvery time.Duration `json:"report_every"`
	End         spec.State    `json:"end,omitempty"` // how the run has ended, if it has
}

// On the wire a message is a format byte, an HMAC of the rest, and JSON.
const messageFormat = 1

// sealer signs and checks the messages of one kind. The kind is part of the
// key, so a message cannot be passed off as another.
type sealer []byte

func (t Token) sealer(kind string) sealer { return t.derive("message " + kind) }

func (s sealer) seal(message any) ([]byte, error) {
	body, err := json.Marshal(message)
	return slices.Concat([]byte{messageFormat}, mac(s, body), body), err
}

func (s sealer) open(data []byte, message any) error {
	if len(data) <= 1+sha256.Size {
		return fmt.Errorf("a message of only %d bytes", len(data))
	}
	if data[0] != messageFormat {
		return fmt.Errorf("a message of format %d; this build reads format %d", data[0], messageFormat)
	}
	signature, body := data[1:1+sha256.Size], data[1+sha256.Size:]
	if !hmac.Equal(signature, mac(s, body)) {
		return errors.New("a message that was not signed with this token for this run")
	}
	return json.Unmarshal(body, message)
}
