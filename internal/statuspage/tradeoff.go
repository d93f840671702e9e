package statuspage

import (
	"slices"

	"github.com/skerry-ea/skerry/spec"
)

// The most numbers of each table for all the points together: in a view that is sent every second, and in the last.
const liveFrontElements, lastFrontElements = 20_000, 200_000

// tradeoff is the front of a run with several objectives.
type tradeoff struct {
	Objectives []tradeoffObjective `json:"objectives"`
	Points     []tradeoffPoint     `json:"points"`
	Compromise int                 `json:"compromise"` // its place among the points
}

type tradeoffObjective struct {
	Name      string `json:"name"`
	Maximized bool   `json:"maximized"`
}

// tradeoffPoint has a number for each objective, and a text for the first rows of the view's tables.
type tradeoffPoint struct {
	Objectives []float64 `json:"objectives"`
	Variables  []string  `json:"variables"`
	Outputs    []string  `json:"outputs,omitempty"`
	Report     []string  `json:"report,omitempty"`
}

// addTradeoff gives the view its front. It needs the view's tables of the answer.
func (v *view) addTradeoff() {
	r := &v.Result
	if r.Front == nil {
		return
	}
	t, most := &tradeoff{}, liveFrontElements/len(r.Front)
	if v.Last {
		most = lastFrontElements / len(r.Front)
	}
	texts := func(rows []estimate, point spec.Values) []string {
		share := fairShare(point, most)
		return mapped(rows[:min(len(rows), most)], func(row estimate) string { return row.textIn(point, share) })
	}
	for _, o := range r.Objectives {
		t.Objectives = append(t.Objectives, tradeoffObjective{o.Name, slices.Contains(r.Maximized, o.Name)})
	}
	for i, p := range r.Front {
		point := tradeoffPoint{Objectives: p.Objectives.Numbers(), Variables: texts(v.Variables, p.Variables), Outputs: texts(v.Outputs, p.Outputs)}
		if p.Report != nil {
			point.Report = texts(v.Report, p.Report.Values)
		}
		if slices.Equal(point.Objectives, r.Objectives.Numbers()) {
			t.Compromise = i
		}
		t.Points = append(t.Points, point)
	}
	v.Tradeoff = t
}
