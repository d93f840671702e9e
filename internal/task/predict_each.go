package task

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/spec"
)

// WriteOne is Write for the one run of each that some assignments, such as "compound=A7", choose.
// It reads the run's own data, which decide its labels and where its trajectories start.
func (p Prediction) WriteOne(to io.Writer, stored *spec.Run, result spec.Result, assignments []string) error {
	i, err := chooseRun(result.Runs, assignments)
	if err != nil {
		return err
	}
	whole, err := New(stored)
	switch {
	case err != nil:
		return err
	case whole.Digest != p.Digest || whole.Sweep == nil || whole.Sweep.Len() != len(result.Runs):
		return stored.ErrorAt("data", 0, "the data or the formulas have changed since the run")
	}
	t, err := whole.Sweep.Task(i)
	if err != nil {
		return err
	}
	p.Folder = "" // Its residuals are those of all the runs.
	if t.Run.IsFit() || t.Run.Discovers() || p.Bands {
		return p.Write(to, t.Run, *result.Runs[i])
	}
	return symbols.Locate(t.Run, fit.Prediction(p).WriteStates(to, t.Run, t.Data, *result.Runs[i]))
}

// chooseRun returns the place of the one run that has the assigned values, which must have an answer.
func chooseRun(runs []*spec.Result, assignments []string) (int, error) {
	var chosen []int
	for i, r := range runs {
		if !slices.ContainsFunc(assignments, func(a string) bool { return !hasAssignment(r.Each, a) }) {
			chosen = append(chosen, i)
		}
	}
	switch {
	case len(runs) == 0:
		return 0, &spec.Error{Message: "the folder has a single run, so there is none to choose"}
	case len(chosen) != 1:
		return 0, &spec.Error{Message: fmt.Sprintf("%d of the %d runs match; choose one after the table, as in: %s", len(chosen), len(runs), assignmentsOf(runs[0].Each))}
	case !runs[chosen[0]].Feasible:
		return 0, &spec.Error{Message: fmt.Sprintf("that run has no answer; its state is %q", runs[chosen[0]].State)}
	}
	return chosen[0], nil
}

func hasAssignment(each spec.Values, assignment string) bool {
	name, text, _ := strings.Cut(assignment, "=")
	x, err := strconv.ParseFloat(text, 64)
	return text != "" && each.Text(name) == text || err == nil && each.Number(name) == x
}

func assignmentsOf(each spec.Values) string {
	var texts []string
	for _, v := range each {
		if v.IsText() {
			texts = append(texts, fmt.Sprintf("%s=%q", v.Name, v.Text(0)))
		} else {
			texts = append(texts, fmt.Sprintf("%s=%v", v.Name, v.Numbers[0]))
		}
	}
	return strings.Join(texts, " ")
}
