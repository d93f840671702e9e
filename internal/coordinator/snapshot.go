package coordinator

import (
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// Snapshot is a run at one moment. Nothing in it changes afterwards.
type Snapshot struct {
	Result   spec.Result
	Final    bool // the result has had its last reports and its polish
	Rules    []convergence.Rule
	History  []convergence.Sample
	Front    core.Front
	Trials   *trials.Listing        // nil unless the objective is a program
	Sketches []*sweep.Sketch        // of the first of the result's runs
	Picture  func() *answer.Picture // may be nil, and may give nil

	Explanation func() *answer.Explanation // nil unless a discovery has an answer

	// These start afresh with each coordinator.
	Diversity []convergence.Sample // with a spread in place of the objective
	Islands   []Activity           // as in the result
	Events    []Event
}

// Activity is what an island has been doing lately.
type Activity struct {
	Slot    int
	Rate    float64 // evaluations a second
	SendsTo []int
	History []convergence.Sample

	HeardAt time.Time
	SavedAt time.Time
}

// Event is something that has happened in a run.
type Event struct {
	At   time.Time
	Kind string // an island's state, "best" or "restored"
	Text string
}
