package fit

import (
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/minimum"
	"github.com/skerry-ea/skerry/internal/symbols"
)

const (
	// mostSuspects is how many rows that are not finite are looked into.
	mostSuspects = 64
	// finiteTrials is the number of points at which they are tried.
	finiteTrials = 200
)

// CheckRows refuses a fit with a row that is proved not to be finite anywhere in
// the box. A row that was only not finite wherever it was tried may be so in a
// small part of the box, which the search must look for. doubt names such rows,
// for the case that the search finds no finite point either.
func (f *Fit) CheckRows() (doubt string, err error) {
	values := f.RandomPoint(0)
	suspects, trialWork := f.nonFinite(values), f.Work()
	if !f.Residuals.Integrates {
		trialWork *= mostSuspects / float64(f.Data.Rows())
	}
	for trial := 1; trial < finiteTrials && len(suspects) > 0 && float64(trial)*trialWork < local.CheckWork; trial++ {
		values = f.RandomPoint(trial)
		there := f.observationsIn(values, rowsOf(suspects))
		suspects = slices.DeleteFunc(suspects, func(suspect observation) bool {
			return slices.ContainsFunc(there, func(o observation) bool {
				return o.row == suspect.row && o.response == suspect.response && f.isFinite(o)
			})
		})
	}
	if len(suspects) == 0 {
		return "", nil
	}
	if failure := f.Failure(values); failure != "" {
		return minimum.FailsEverywhere(failure), nil
	}
	var lower, upper []float64
	for _, c := range f.Codings {
		lower, upper = append(lower, c.Min), append(upper, c.Max)
	}
	const advice = minimum.NonFiniteAdvice
	proved := slices.DeleteFunc(slices.Clone(suspects), func(o observation) bool {
		return !f.responses[o.response].residuals.NeverFinite(lower, upper, o.row)
	})
	if len(proved) == 0 {
		return fmt.Sprintf("at every point that was tried, the model is %s in %s; %s", faultOf(suspects[0]), f.Data.DescribeRows(rowsOf(suspects)), advice), nil
	}
	r, where := f.responses[proved[0].response], f.Data.DescribeRows(rowsOf(proved))
	if r.observations.NeverFinite(lower, upper, proved[0].row) {
		return "", symbols.Errorf(r.ModelKey, "the response is not finite in %s; %s", where, advice)
	}
	return "", symbols.Errorf(r.ModelKey, "whatever the variables are within their bounds, the model is not finite in %s; %s", where, advice)
}

// isFinite reports whether an observation has a finite part in the objective.
func (f *Fit) isFinite(o observation) bool {
	if f.responses[o.response].isCount() && (o.model < -countRounding || o.model <= 0 && o.observed > 0) {
		return false
	}
	return core.IsFinite(o.observed - o.model)
}

// faultOf says what is wrong with an observation that is not finite.
func faultOf(o observation) string {
	if core.IsFinite(o.observed - o.model) {
		return "not above 0, as loss: poisson needs it to be,"
	}
	return "not finite"
}

// nonFinite lists the first observations that are not finite.
func (f *Fit) nonFinite(values []float64) (found []observation) {
	for o := range f.observations(values) {
		if !f.isFinite(o) {
			found = append(found, o)
		}
		if len(found) == mostSuspects {
			break
		}
	}
	return found
}

func rowsOf(observations []observation) (rows []int) {
	for _, o := range observations {
		rows = append(rows, o.row)
	}
	return slices.Compact(rows)
}

// NotesAt names the rows of a fit that are not finite at a point.
func (f *Fit) NotesAt(values []float64) []string {
	found := f.nonFinite(values)
	if len(found) == 0 {
		return nil
	}
	if failure := f.Failure(values); failure != "" {
		return []string{"at this point, " + failure}
	}
	return []string{fmt.Sprintf("at this point the fit is %s in %s", faultOf(found[0]), f.Data.DescribeRows(rowsOf(found)))}
}
