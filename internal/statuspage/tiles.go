package statuspage

import (
	"cmp"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/spec"
)

// What a run's tile has room for.
const tileValues, tileNotes, tileLetters = 8, 3, 400

// runsView is the runs of each: their counts, and tiles for the first of them and for further ones that have failed.
type runsView struct {
	Total    int    `json:"total"`
	Finished int    `json:"finished"`
	Failed   int    `json:"failed"`
	Tiles    []tile `json:"tiles"`
}

type tile struct {
	Each      [][2]any      `json:"each"` // names and values
	State     spec.State    `json:"state"`
	Objective *float64      `json:"objective,omitempty"`
	RSquared  *float64      `json:"r_squared,omitempty"`
	Values    []estimate    `json:"values,omitempty"`
	Error     string        `json:"error,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	Sketch    *sweep.Sketch `json:"sketch,omitempty"`
}

// addRuns takes the runs out of the view's result, which would be far too large with them.
func (v *view) addRuns(sketches []*sweep.Sketch) {
	const mostTiles = sweep.MostSketches + 100
	runs := v.Result.Runs
	if runs == nil {
		return
	}
	v.Runs = &runsView{Total: len(runs)}
	v.Runs.Finished, v.Runs.Failed = v.Result.CountRuns()
	v.Result.Runs = nil
	for i, r := range runs {
		if i < sweep.MostSketches || r.State == spec.Failed && len(v.Runs.Tiles) < mostTiles {
			v.Runs.Tiles = append(v.Runs.Tiles, tileOf(r))
		}
		if i < len(sketches) {
			v.Runs.Tiles[i].Sketch = sketches[i]
		}
	}
}

func tileOf(r *spec.Result) tile {
	t := tile{State: r.State, Error: shortened(r.Error)}
	for _, v := range r.Each {
		t.Each = append(t.Each, [2]any{v.Name, elementOf(v, 0)})
	}
	notes := r.Notes
	if r.Stop == spec.StopInterrupted {
		notes = slices.Concat([]string{"it was interrupted; this is its best so far"}, notes)
	}
	for _, note := range notes[:min(len(notes), tileNotes)] {
		t.Notes = append(t.Notes, shortened(note))
	}
	if !r.Feasible {
		return t
	}
	fit := cmp.Or(r.Fit, &spec.FitStatistics{})
	t.Objective, t.RSquared = core.IfFinite(r.Objective), fit.RSquared
	all, standardErrors := slices.Concat(r.Objectives, r.Variables), fit.StandardErrors
	if r.Report != nil {
		all, standardErrors = append(all, r.Report.Values...), slices.Concat(standardErrors, r.Report.StandardErrors)
	}
	t.Values = estimatesOf(append(all, r.Outputs...), standardErrors, nil, nil).Rows
	t.Values = t.Values[:min(len(t.Values), tileValues)]
	if r.Model != nil {
		t.Values = append(t.Values, estimate{Name: "model", Value: shortened(r.Model.Line())})
	}
	return t
}

func shortened(text string) string {
	if letters := []rune(text); len(letters) > tileLetters {
		return string(letters[:tileLetters]) + "…"
	}
	return text
}
