package statuspage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/spec"
)

// What a run's tile has room for.
const tileValues, tileNotes, tileConstraints, tileLetters = 16, 3, 3, 400

// runsView is the runs that "each" makes: their counts, and tiles for the first of them and for further ones that have failed.
type runsView struct {
	Total    int    `json:"total"`
	Finished int    `json:"finished"`
	Failed   int    `json:"failed"`
	Tiles    []tile `json:"tiles"`
}

type tile struct {
	Title     string        `json:"title"`
	State     spec.State    `json:"state"`
	Objective string        `json:"objective,omitempty"`
	RSquared  *float64      `json:"r_squared,omitempty"`
	Values    []estimate    `json:"values,omitempty"`
	Error     string        `json:"error,omitempty"`
	Notes     []string      `json:"notes,omitempty"`
	Sketch    *sweep.Sketch `json:"sketch,omitempty"`

	Broken []spec.ConstraintResult `json:"broken,omitempty"` // the first few
}

// addRuns gives the view the runs that "each" makes.
func (v *view) addRuns(sketches []*sweep.Sketch, variables []spec.Variable) {
	const mostTiles = sweep.MostSketches + 100
	runs := v.Result.Runs
	if runs == nil {
		return
	}
	v.Runs = &runsView{Total: len(runs)}
	v.Runs.Finished, v.Runs.Failed = v.Result.CountRuns()
	for i, r := range runs {
		if i < sweep.MostSketches || r.State == spec.Failed && len(v.Runs.Tiles) < mostTiles {
			v.Runs.Tiles = append(v.Runs.Tiles, tileOf(r, variables))
		}
		if i < len(sketches) {
			v.Runs.Tiles[i].Sketch = sketches[i]
		}
	}
}

func tileOf(r *spec.Result, variables []spec.Variable) tile {
	t := tile{Title: titleOf(r.Each), State: r.State, Error: shortened(r.Error, tileLetters)}
	notes := r.Notes
	if r.Stop == spec.StopInterrupted {
		notes = slices.Concat([]string{"it was interrupted; this is its best so far"}, notes)
	}
	for _, note := range notes[:min(len(notes), tileNotes)] {
		t.Notes = append(t.Notes, shortened(note, tileLetters))
	}
	for _, c := range r.Constraints {
		if !c.Satisfied && len(t.Broken) < tileConstraints {
			c.Constraint = shortened(c.Constraint, tileLetters)
			t.Broken = append(t.Broken, c)
		}
	}
	if !r.Feasible {
		return t
	}
	fit := cmp.Or(r.Fit, &spec.FitStatistics{})
	t.Objective, t.RSquared = objectiveText(r), fit.RSquared
	all, standardErrors := slices.Concat(r.Objectives, r.Variables), fit.StandardErrors
	if r.Report != nil {
		all, standardErrors = append(all, r.Report.Values...), slices.Concat(standardErrors, r.Report.StandardErrors)
	}
	t.Values = estimator{variables: variables, errors: standardErrors}.rows(append(all, r.Outputs...), tileValues)
	t.Values = append(t.Values, scoreRows(r.Discovery)...)
	if r.Model != nil {
		t.Values = append(t.Values, estimate{Name: "model", Text: shortened(r.Model.Line(), tileLetters)})
	}
	return t
}

// titleOf is a run's label, or else each of its labels and numbers after its name.
func titleOf(each spec.Values) string {
	if len(each) == 1 && each[0].IsText() {
		return each[0].Text(0)
	}
	return strings.Join(mapped(each, func(v spec.Value) string {
		if v.IsText() {
			return v.Name + " " + v.Text(0)
		}
		return v.Name + " " + digits.Exact(v.Numbers[0])
	}), ", ")
}
