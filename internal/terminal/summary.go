package terminal

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// Status is how a run stands, for a person.
func Status(r *spec.Result, variables []spec.Variable) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s is %s: %s\n\n", Printable(r.Name), r.State, progressLine(*r))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, i := range r.Islands {
		fmt.Fprintf(table, "island %d\t%s\t%s evaluations\t%s\n", i.Slot, i.State, brief(float64(i.Evaluations)), Printable(i.Device))
	}
	_ = table.Flush() // A builder takes anything.
	return text.String() + "\n" + Answer(r, variables)
}

// Answer is a result, for a person. The run's variables say how far each value may be rounded.
func Answer(r *spec.Result, variables []spec.Variable) string {
	if len(r.Runs) > 0 {
		return runsAnswer(r, variables)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if r.Front != nil {
		writeEnds(table, r)
	}
	if r.Variables != nil {
		writePoint(table, r, variables)
		WriteOutputs(table, r.Outputs)
		writeReport(table, r.Report)
		WriteConstraints(table, r.Constraints)
		writeFit(table, r.Fit)
		fmt.Fprintln(table)
	}
	if r.Model != nil {
		writeDiscovery(table, r)
	}
	_ = table.Flush() // A builder takes anything.
	if r.Stop != "" {
		fmt.Fprintf(&text, "stopped: %s, after %s evaluations in %.2f s on %d island(s)%s, with seed %d\n",
			stopText(r.Stop), humanize.Comma(r.Evaluations), r.Seconds, len(r.Islands), layoutsOf(r), r.Seed)
	}
	switch {
	case r.Restarts == nil || r.Variables == nil || r.Stop == spec.StopExhausted:
	case r.Restarts.Agreeing == 0:
		fmt.Fprintf(&text, "no independent restart has confirmed this best (%d finished)\n", r.Restarts.Finished)
	default:
		fmt.Fprintf(&text, "%d of %d independent restarts found the same best\n", r.Restarts.Agreeing, r.Restarts.Finished)
	}
	for _, note := range r.Notes {
		WriteNote(&text, note)
	}
	return text.String()
}

func layoutsOf(r *spec.Result) string {
	var layouts []string
	for _, island := range r.Islands {
		if island.Layout != "" && !slices.Contains(layouts, island.Layout) {
			layouts = append(layouts, island.Layout)
		}
	}
	if layouts == nil {
		return ""
	}
	return " in the " + Printable(strings.Join(layouts, " and the ")) + " layout"
}

func writePoint(to io.Writer, r *spec.Result, variables []spec.Variable) {
	if !r.Feasible {
		fmt.Fprintln(to, "No point met the constraints. This one breaks them least:")
	}
	if r.Objectives == nil {
		fmt.Fprintf(to, "objective\t%s\n", estimateText(r.Objective, r.Estimate))
	} else if r.Front == nil {
		writeObjectives(to, r.Objectives)
	}
	declared, fit := byName(variables), cmp.Or(r.Fit, &spec.FitStatistics{})
	for _, v := range r.Variables {
		writeValue(to, v, fit.StandardErrors.Array(v.Name), fit.Intervals, declared[v.Name])
	}
}

// estimateText is the objective, and for a noisy one how well it is known.
func estimateText(objective float64, e *spec.Estimate) string {
	switch {
	case e == nil:
		return digits.Objective(objective)
	case e.StandardError == nil:
		return fmt.Sprintf("%s (%d repeat(s), too few for a standard error)", digits.Objective(objective), e.Repeats)
	default:
		return fmt.Sprintf("%s (%d repeats)", digits.WithError(objective, *e.StandardError, spec.Variable{}), e.Repeats)
	}
}

// WriteOutputs writes a line for each output of a simulator, with a tab after its name.
func WriteOutputs(to io.Writer, outputs spec.Values) {
	if len(outputs) > 0 {
		fmt.Fprintln(to)
	}
	for _, v := range outputs[:min(len(outputs), mostElements)] {
		if slices.ContainsFunc(v.Numbers, math.IsNaN) {
			fmt.Fprintf(to, "%s\tnot finite\n", Printable(v.Name))
		} else {
			writeValue(to, v, nil, nil, spec.Variable{})
		}
	}
	if left := len(outputs) - mostElements; left > 0 {
		fmt.Fprintf(to, "\t… and %d more outputs\n", left)
	}
}

// stopText explains a reason that is named after no rule of the run file.
func stopText(reason spec.StopReason) string {
	if reason == spec.StopExhausted {
		return "exhausted (every point has been tried)"
	}
	return string(reason)
}

// writeReport writes a line for each entry of a report, with a tab after its name.
func writeReport(to io.Writer, report *spec.Report) {
	if report == nil {
		return
	}
	fmt.Fprintln(to)
	for _, v := range report.Values {
		writeValue(to, v, report.StandardErrors.Array(v.Name), nil, spec.Variable{})
	}
}

// WriteConstraints writes a line for each constraint, with a tab after its slack.
func WriteConstraints(to io.Writer, constraints []spec.ConstraintResult) {
	if len(constraints) > 0 {
		fmt.Fprintln(to)
	}
	for _, c := range constraints {
		fmt.Fprintf(to, "%s\t%s\n", slackText(c), Printable(strings.Join(strings.Fields(c.Constraint), " ")))
	}
}

// slackText says how a point stands to a constraint.
func slackText(c spec.ConstraintResult) string {
	switch {
	case !core.IsFinite(c.Slack):
		return "BROKEN: not finite"
	case !c.Satisfied:
		return fmt.Sprintf("BROKEN by %.4g", -c.Slack)
	case !c.Equality:
		return fmt.Sprintf("slack %.4g", max(0, c.Slack))
	case c.Slack < 0:
		return fmt.Sprintf("met within %.2g", -c.Slack)
	default:
		return "met"
	}
}
