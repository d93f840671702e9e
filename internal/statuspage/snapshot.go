package statuspage

import (
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Snapshot is a run at one moment. Nothing in it changes afterwards.
type Snapshot struct {
	Result    spec.Result
	Final     bool // the result has had its last reports and its polish
	Statement Statement
	Variables []spec.Variable
	Rules     []convergence.Rule
	History   []convergence.Sample
	Diversity []convergence.Sample // with a spread in place of the objective
	Islands   []Island             // in the result's order; nil for a server's run that has ended
	Events    []Event
	Front     core.Front
	Picture   func() *answer.Picture // may be nil, and may give nil
	Sketches  []*sweep.Sketch        // of the first of the result's runs

	Explanation func() *answer.Explanation // of a discovery; may be nil

	Trials  *trials.Listing  // nil unless the objective is a program
	Problem *problem.Problem // of which those are trials
}

// Island is what the page shows of an island beyond its result.
type Island struct {
	Slot    int                  `json:"slot"`
	Rate    float64              `json:"rate"` // evaluations a second, lately
	SendsTo []int                `json:"sends_to,omitempty"`
	History []convergence.Sample `json:"history,omitempty"`

	HeardAt time.Time `json:"-"`
	SavedAt time.Time `json:"-"`
}

// Event is a line of the page's log.
type Event struct {
	At   time.Time `json:"at"`
	Kind string    `json:"kind"` // an island's state, "best" or "restored"
	Text string    `json:"text"`
}
