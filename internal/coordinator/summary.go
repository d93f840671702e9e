package coordinator

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Status is how a run stands, for a person.
func Status(r *spec.Result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s is %s: %s\n\n", printable(r.Name), r.State, progressLine(*r))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, i := range r.Islands {
		fmt.Fprintf(table, "island %d\t%s\t%s evaluations\t%s\n", i.Slot, i.State, brief(float64(i.Evaluations)), printable(i.Device))
	}
	_ = table.Flush() // A builder takes anything.
	return text.String() + "\n" + Summary(r)
}

// Summary is the answer, for a person.
func Summary(r *spec.Result) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if r.Variables != nil {
		writePoint(table, r)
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
			r.Stop, humanize.Comma(r.Evaluations), r.Seconds, len(r.Islands), layoutsOf(r), r.Seed)
	}
	switch {
	case r.Restarts == nil || r.Variables == nil:
	case r.Restarts.Agreeing == 0:
		fmt.Fprintf(&text, "no independent restart has confirmed this best (%d finished)\n", r.Restarts.Finished)
	default:
		fmt.Fprintf(&text, "%d of %d independent restarts found the same best\n", r.Restarts.Agreeing, r.Restarts.Finished)
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "note: %s\n", note)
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
	return " in the " + strings.Join(layouts, " and the ") + " layout"
}

func writePoint(to io.Writer, r *spec.Result) {
	if !r.Feasible {
		fmt.Fprintln(to, "No point met the constraints. This one breaks them least:")
	}
	fmt.Fprintf(to, "objective\t%s\n", exact(r.Objective))
	for _, v := range r.Variables {
		var errors []float64
		if r.Fit != nil {
			errors = r.Fit.StandardErrors.Array(v.Name)
		}
		numbers := make([]string, len(v.Numbers))
		for i, x := range v.Numbers {
			if numbers[i] = exact(x); errors != nil && !math.IsNaN(errors[i]) {
				numbers[i] += fmt.Sprintf(" ± %.5g", errors[i])
			}
		}
		if line := strings.Join(numbers, ", "); v.IsArray {
			fmt.Fprintf(to, "%s\t[%s]\n", v.Name, line)
		} else {
			fmt.Fprintf(to, "%s\t%s\n", v.Name, line)
		}
	}
}

// exact writes a number with all its digits, and a whole one without an exponent.
func exact(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) <= 1e15 {
		return fmt.Sprint(int64(x))
	}
	return fmt.Sprint(x)
}

// WriteConstraints writes a line for each constraint, with a tab after its slack.
func WriteConstraints(to io.Writer, constraints []spec.ConstraintResult) {
	if len(constraints) > 0 {
		fmt.Fprintln(to)
	}
	for _, c := range constraints {
		standing := fmt.Sprintf("slack %.4g", max(0, c.Slack))
		if !core.IsFinite(c.Slack) {
			standing = "BROKEN: not finite"
		} else if !c.Satisfied {
			standing = fmt.Sprintf("BROKEN by %.4g", -c.Slack)
		}
		fmt.Fprintf(to, "%s\t%s\n", standing, strings.Join(strings.Fields(c.Constraint), " "))
	}
}

func writeFit(to io.Writer, fit *spec.FitStatistics) {
	if fit == nil {
		return
	}
	fmt.Fprintf(to, "\n%d rows, %d degrees of freedom", fit.Rows, fit.DegreesOfFreedom)
	if fit.RSquared != nil {
		fmt.Fprintf(to, ", R² %.8g", *fit.RSquared)
	}
	if fit.ResidualDeviation != nil {
		fmt.Fprintf(to, ", residual deviation %.5g", *fit.ResidualDeviation)
	}
	fmt.Fprintln(to)
}

// printable quotes a label that holds what a terminal would act on.
func printable(label string) string {
	if strings.ContainsFunc(label, unicode.IsControl) {
		return strconv.Quote(label)
	}
	return label
}
