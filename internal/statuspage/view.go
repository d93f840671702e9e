package statuspage

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// view is what the page's script is given. Unlike the API, it may change with any release.
type view struct {
	Last         bool                  `json:"last"`
	Result       spec.Result           `json:"result"`
	Variables    estimates             `json:"variables"`
	Outputs      *estimates            `json:"outputs,omitempty"`
	Report       *estimates            `json:"report,omitempty"`
	Correlations []spec.CorrelatedPair `json:"correlations,omitempty"`
	Model        string                `json:"model,omitempty"`
	Classes      []string              `json:"classes,omitempty"`
	Rules        []convergence.Rule    `json:"rules"`
	History      []convergence.Sample  `json:"history"`
	Diversity    []convergence.Sample  `json:"diversity"`
	Islands      []islandView          `json:"islands"`
	Events       []Event               `json:"events"`
	Front        core.Front            `json:"front,omitempty"`
	Tradeoff     *tradeoff             `json:"tradeoff,omitempty"`
	Picture      *answer.Picture       `json:"picture,omitempty"`
	Runs         *runsView             `json:"runs,omitempty"`
	Trials       *tally                `json:"trials,omitempty"`
	Listing      *listing              `json:"listing,omitempty"` // in a report; a live page gets it apart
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
		Last: last, Result: s.Result, Rules: append([]convergence.Rule{}, s.Rules...), Islands: []islandView{},
		History: thinned(s.History, runSamples), Diversity: s.Diversity, Events: s.Events, Trials: tallyOf(s),
	}
	v.addEstimates(s.Variables)
	v.addTradeoff()
	v.addRuns(s.Sketches)
	for _, i := range s.Islands {
		i.History = thinned(i.History, max(2, islandSamples/len(s.Islands)))
		v.Islands = append(v.Islands, islandView{i, ago(i.HeardAt), ago(i.SavedAt)})
	}
	for _, entry := range s.Front {
		v.Front = append(v.Front, core.Entry{Size: entry.Size, Error: entry.Error})
	}
	if m := s.Result.Model; m != nil {
		var text strings.Builder
		for _, d := range slices.Concat(m.Let, m.Outputs) {
			fmt.Fprintf(&text, "%s = %s\n", d.Name, d.Formula)
		}
		for _, d := range m.Outputs {
			v.Classes = append(v.Classes, d.Name)
		}
		v.Model = text.String()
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
