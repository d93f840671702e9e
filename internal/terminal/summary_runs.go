package terminal

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

const (
	mostRuns    = 400 // in the table
	mostColumns = 8   // of values in it
	mostRemarks = 20  // failures and notes below it
)

// EachText names one of many runs, as in "compound A7, seed 2".
func EachText(each spec.Values) string {
	var parts []string
	for _, v := range each {
		parts = append(parts, Printable(v.Name)+" "+factorText(v))
	}
	return strings.Join(parts, ", ")
}

func factorText(v spec.Value) string {
	if v.IsText() {
		return Printable(v.Text(0))
	}
	return digits.Exact(v.Numbers[0])
}

// runsAnswer is Answer for a result that has Runs.
func runsAnswer(r *spec.Result, variables []spec.Variable) string {
	var text strings.Builder
	writeRuns(&text, r.Runs, variables)
	fmt.Fprintln(&text)
	writeRemarks(&text, r.Runs)
	if r.Stop != "" {
		fmt.Fprintf(&text, "stopped: %s, with %s, after %s evaluations in %.2f s on %d island(s)\n",
			r.Stop, runsText(r), humanize.Comma(r.Evaluations), r.Seconds, len(r.Islands))
	}
	for _, note := range r.Notes {
		WriteNote(&text, note)
	}
	return text.String()
}

// runsText counts the runs that have ended.
func runsText(r *spec.Result) string {
	finished, failed := r.CountRuns()
	text := fmt.Sprintf("%d of %d runs finished", finished, len(r.Runs))
	if failed > 0 {
		text += fmt.Sprintf(" and %d failed", failed)
	}
	return text
}

func writeRuns(to io.Writer, runs []*spec.Result, variables []spec.Variable) {
	declared, shown := byName(variables), runs[:min(len(runs), mostRuns)]
	var headings []string
	rows, isCut := make([]map[string]string, len(shown)), len(shown) < len(runs)
	for i, r := range shown {
		rows[i] = map[string]string{}
		for _, c := range cellsOf(r, declared) {
			rows[i][c.heading] = c.text
			switch {
			case slices.Contains(headings, c.heading):
			case len(headings) < mostColumns:
				headings = append(headings, c.heading)
			default:
				isCut = true
			}
		}
	}
	var lines strings.Builder
	table := tabwriter.NewWriter(&lines, 0, 0, 2, ' ', 0)
	for _, v := range runs[0].Each {
		fmt.Fprint(table, Printable(v.Name), "\t")
	}
	fmt.Fprintln(table, strings.Join(append([]string{"objective"}, headings...), "\t"))
	for i, r := range shown {
		for _, v := range r.Each {
			fmt.Fprint(table, factorText(v), "\t")
		}
		fmt.Fprint(table, outcomeText(r))
		for _, heading := range headings {
			fmt.Fprint(table, "\t", rows[i][heading])
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // A builder takes anything.
	for line := range strings.Lines(lines.String()) {
		fmt.Fprintln(to, strings.TrimRight(line, " \n"))
	}
	if isCut {
		fmt.Fprintln(to, "… and more in summary.csv")
	}
}

// outcomeText is a run's objective, or why it has none.
func outcomeText(r *spec.Result) string {
	switch {
	case !r.Feasible:
		return string(r.State)
	case r.Stop == spec.StopInterrupted:
		return digits.Objective(r.Objective) + " so far"
	default:
		return digits.Objective(r.Objective)
	}
}

type cell struct{ heading, text string }

// cellsOf lists the first values of a run's answer: one more than the table has room for.
func cellsOf(r *spec.Result, declared map[string]spec.Variable) (cells []cell) {
	if !r.Feasible {
		return nil
	}
	add := func(values, standardErrors spec.Values, declared map[string]spec.Variable) {
		for _, v := range values {
			for i := 0; i < len(v.Numbers) && len(cells) <= mostColumns; i++ {
				cells = append(cells, cell{Printable(v.ElementName(i)), elementText(v, i, standardErrors.Array(v.Name), declared[v.Name])})
			}
		}
	}
	add(r.Objectives[min(1, len(r.Objectives)):], nil, nil)
	add(r.Variables, cmp.Or(r.Fit, &spec.FitStatistics{}).StandardErrors, declared)
	if r.Report != nil {
		add(r.Report.Values, r.Report.StandardErrors, nil)
	}
	add(r.Outputs, nil, nil)
	if r.Model != nil {
		cells = append(cells, cell{"model", fmt.Sprintf("%.200s", Printable(r.Model.Line()))})
	}
	return cells
}

// writeRemarks writes the runs' failures and then their notes. One that several runs have is written once.
func writeRemarks(to io.Writer, runs []*spec.Result) {
	var remarks []string
	runsOf := map[string][]*spec.Result{}
	add := func(r *spec.Result, remark string) {
		if runsOf[remark] == nil {
			remarks = append(remarks, remark)
		}
		runsOf[remark] = append(runsOf[remark], r)
	}
	for _, r := range runs {
		if r.Error != "" {
			add(r, "failed: "+r.Error)
		}
	}
	for _, r := range runs {
		for _, note := range r.Notes {
			add(r, note)
		}
	}
	for _, remark := range remarks[:min(len(remarks), mostRemarks)] {
		who := EachText(runsOf[remark][0].Each)
		if others := len(runsOf[remark]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		WriteNote(to, who+": "+remark)
	}
	if left := len(remarks) - mostRemarks; left > 0 {
		WriteNote(to, fmt.Sprintf("%d more failures and notes are in summary.csv", left))
	}
}
