package statuspage

import (
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/spec"
)

// view is what the page's script is given. Unlike the API, it may change with any release.
type view struct {
	Last      bool        `json:"last"`
	Made      time.Time   `json:"made"`
	Seed      uint64      `json:"seed,string"` // which a script could not hold as a number
	Statement Statement   `json:"statement,omitempty"`
	Result    spec.Result `json:"result"` // without the parts that may be large

	// The answer.
	Objective string          `json:"objective,omitempty"`
	Variables []estimate      `json:"variables,omitempty"`
	Outputs   []estimate      `json:"outputs,omitempty"`
	Report    []estimate      `json:"report,omitempty"`
	Fit       *statistics     `json:"fit,omitempty"`
	Discovery *discovery      `json:"discovery,omitempty"`
	Tradeoff  *tradeoff       `json:"tradeoff,omitempty"`
	Runs      *runsView       `json:"runs,omitempty"`
	Picture   *answer.Picture `json:"picture,omitempty"`

	// The search.
	Trials    *tally               `json:"trials,omitempty"`
	Listing   *listing             `json:"listing,omitempty"` // in a report; a live page gets it apart
	Rules     []convergence.Rule   `json:"rules"`
	History   []convergence.Sample `json:"history"`
	Diversity []convergence.Sample `json:"diversity"`
	Islands   []islandView         `json:"islands"`
	Events    []Event              `json:"events"`
}

type islandView struct {
	Island
	Heard *float64 `json:"heard,omitempty"` // seconds ago, by the coordinator's clock
	Saved *float64 `json:"saved,omitempty"`
}

// The most samples in a view: of the run, and of all its islands together.
const runSamples, islandSamples = 400, 2000

func viewOf(s Snapshot, last bool) view {
	v := view{
		Last: last, Made: time.Now(), Seed: s.Result.Seed, Statement: s.Statement, Result: s.Result, Fit: statisticsOf(s.Result.Fit), Discovery: discoveryOf(s),
		Rules: append([]convergence.Rule{}, s.Rules...), Islands: []islandView{},
		History: thinned(s.History, runSamples), Diversity: s.Diversity, Events: s.Events, Trials: tallyOf(s),
	}
	v.addEstimates(s.Variables)
	v.addTradeoff()
	v.addRuns(s.Sketches, s.Variables)
	r := &v.Result
	r.Variables, r.Outputs, r.Report, r.Fit, r.Front, r.Runs = nil, nil, nil, nil, nil, nil
	for _, i := range s.Islands {
		i.History = thinned(i.History, max(2, islandSamples/len(s.Islands)))
		v.Islands = append(v.Islands, islandView{i, ago(i.HeardAt), ago(i.SavedAt)})
	}
	if s.Picture != nil {
		v.Picture = s.Picture()
	}
	return v
}

func ago(at time.Time) *float64 {
	if at.IsZero() {
		return nil
	}
	return new(time.Since(at).Round(100 * time.Millisecond).Seconds())
}

// thinned keeps up to n samples, evenly spread, with both ends.
func thinned(samples []convergence.Sample, n int) []convergence.Sample {
	kept := make([]convergence.Sample, min(n, len(samples)))
	for i := range kept {
		kept[i] = samples[i*(len(samples)-1)/max(1, len(kept)-1)]
	}
	return kept
}
