package statuspage

import (
	"slices"

	"github.com/skerry-ea/skerry/spec"
)

// mostTradeoffNumbers bounds the variables of all the points in a view, which is sent every second.
const mostTradeoffNumbers = 60_000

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

// tradeoffPoint has a number for each objective, and a value for the first rows of the view's tables.
type tradeoffPoint struct {
	Objectives []float64 `json:"objectives"`
	Variables  []any     `json:"variables"`
	Outputs    []any     `json:"outputs,omitempty"`
	Report     []any     `json:"report,omitempty"`
}

// addTradeoff gives the view its front, in place of the result's, which may be large.
func (v *view) addTradeoff() {
	r := &v.Result
	if r.Front == nil {
		return
	}
	t, most := &tradeoff{}, min(mostEstimates, mostTradeoffNumbers/len(r.Front))
	first := func(values spec.Values) (elements []any) {
		for _, value := range values {
			for i := range min(len(value.Numbers), most-len(elements)) {
				elements = append(elements, elementOf(value, i))
			}
		}
		return elements
	}
	for _, o := range r.Objectives {
		t.Objectives = append(t.Objectives, tradeoffObjective{o.Name, slices.Contains(r.Maximized, o.Name)})
	}
	for i, p := range r.Front {
		point := tradeoffPoint{Objectives: p.Objectives.Numbers(), Variables: first(p.Variables), Outputs: first(p.Outputs)}
		if p.Report != nil {
			point.Report = first(p.Report.Values)
		}
		if slices.Equal(point.Objectives, r.Objectives.Numbers()) {
			t.Compromise = i
		}
		t.Points = append(t.Points, point)
	}
	v.Tradeoff, r.Front = t, nil
}
