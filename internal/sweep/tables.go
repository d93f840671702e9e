package sweep

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// SummaryFile is the name of the table of all runs in their folder.
const SummaryFile = "summary.csv"

// tableNames are those of the tables that a single run may have.
func tableNames() []string { return append(task.FileNames(), trials.File) }

// Files are the summary, and each of the runs' own tables with the rows of all runs.
func (l *Ledger) Files() []answer.File {
	l.mu.Lock()
	outcomes := slices.Clone(l.outcomes)
	l.mu.Unlock()
	files := []answer.File{{Name: SummaryFile, Write: func(to io.Writer) error { return writeSummary(to, outcomes) }}}
	for _, name := range tableNames() {
		if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Tables[name] != "" }) {
			files = append(files, answer.File{Name: name, Write: func(to io.Writer) error { return writeJoined(to, outcomes, name) }})
		}
	}
	return files
}

// section is a group of columns. Within it, columns are in the order in which runs first have them.
type section int

const (
	ofEach section = iota
	ofState
	ofObjectives
	ofVariables
	ofOutputs
	ofReport
	ofAnswer
	ofSearch
)

type column struct {
	section
	heading string
}

// columns gives each a place. Runs need not have the same ones: their labels may differ, and one that failed has few.
type columns map[column]int

func (cs columns) add(c column) {
	if _, found := cs[c]; !found {
		cs[c] = len(cs)
	}
}

// header puts the columns in their final order, and gives them distinct headings.
func (cs columns) header() (headings []string) {
	byPlace := func(a, b column) int { return cmp.Or(cmp.Compare(a.section, b.section), cmp.Compare(cs[a], cs[b])) }
	taken := dataset.Headings{}
	for i, c := range slices.SortedFunc(maps.Keys(cs), byPlace) {
		cs[c], headings = i, append(headings, dataset.AsText(taken.Add(c.heading)))
	}
	return headings
}

// row takes the cells of one line.
type row func(c column, cell string)

func (add row) text(s section, heading, text string) { add(column{s, heading}, dataset.AsText(text)) }

func (add row) number(s section, heading string, x *float64) {
	cell := ""
	if x != nil && !math.IsNaN(*x) {
		cell = numberText(*x)
	}
	add.text(s, heading, cell)
}

func (add row) element(s section, v spec.Value, i int) {
	if v.IsText() {
		add.text(s, v.ElementName(i), v.Text(i))
	} else {
		add.number(s, v.ElementName(i), &v.Numbers[i])
	}
}

// values adds each number, followed by its standard error and its interval if it has those.
func (add row) values(s section, values, standardErrors spec.Values, intervals spec.Intervals) {
	byName := map[string]spec.Interval{}
	for _, interval := range intervals {
		byName[interval.Name] = interval
	}
	for _, v := range values {
		standardErrors := standardErrors.Array(v.Name)
		for i := range v.Numbers {
			name := v.ElementName(i)
			add.element(s, v, i)
			if i < len(standardErrors) {
				add.number(s, name+"_standard_error", &standardErrors[i])
			}
			if interval, found := byName[name]; found || i < len(standardErrors) && s == ofVariables {
				add.number(s, name+"_low", interval.Low)
				add.number(s, name+"_high", interval.High)
			}
		}
	}
}

// numberText writes a whole number, such as a seed, with all its digits.
func numberText(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func (add row) summarise(r *spec.Result) {
	add.values(ofEach, r.Each, nil, nil)
	add.text(ofState, "state", string(r.State))
	add.number(ofState, "objective", &r.Objective)
	if r.Feasible {
		add.answer(r)
	}
	add.text(ofSearch, "stop", string(r.Stop))
	add.text(ofSearch, "evaluations", strconv.FormatInt(r.Evaluations, 10))
	add.number(ofSearch, "seconds", &r.Seconds)
	add.text(ofSearch, "error", r.Error)
	add.text(ofSearch, "notes", strings.Join(r.Notes, " | "))
}

func (add row) answer(r *spec.Result) {
	fit := cmp.Or(r.Fit, &spec.FitStatistics{})
	if r.Estimate != nil {
		add.number(ofState, "objective_standard_error", r.Estimate.StandardError)
	}
	add.values(ofObjectives, r.Objectives, nil, nil)
	add.values(ofVariables, r.Variables, fit.StandardErrors, fit.Intervals)
	add.values(ofOutputs, r.Outputs, nil, nil)
	if r.Report != nil {
		add.values(ofReport, r.Report.Values, r.Report.StandardErrors, nil)
	}
	if r.Fit != nil {
		add.text(ofAnswer, "rows", strconv.Itoa(fit.Rows))
		add.number(ofAnswer, "r_squared", fit.RSquared)
		add.number(ofAnswer, "residual_deviation", fit.ResidualDeviation)
		add.number(ofAnswer, "aic", fit.AIC)
		add.number(ofAnswer, "bic", fit.BIC)
	}
	if r.Model != nil {
		add.text(ofAnswer, "model", r.Model.Line())
	}
}

func writeSummary(to io.Writer, outcomes []Outcome) error {
	all := columns{}
	for _, o := range outcomes {
		row(func(c column, _ string) { all.add(c) }).summarise(o.Result)
	}
	out := csv.NewWriter(to)
	_ = out.Write(all.header()) // The flush gives any error.
	for _, o := range outcomes {
		cells := make([]string, len(all))
		row(func(c column, cell string) { cells[all[c]] = cell }).summarise(o.Result)
		_ = out.Write(cells)
	}
	out.Flush()
	return out.Error()
}

// writeJoined writes the rows of each run's table of some name, each after the labels and numbers of its run.
func writeJoined(to io.Writer, outcomes []Outcome, name string) error {
	outcomes = slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Tables[name] == "" })
	all := columns{}
	for _, o := range outcomes {
		header, err := csv.NewReader(strings.NewReader(o.Tables[name])).Read()
		if err != nil {
			return err
		}
		row(func(c column, _ string) { all.add(c) }).values(ofEach, o.Result.Each, nil, nil)
		for _, heading := range header {
			all.add(column{ofAnswer, heading})
		}
	}
	out := csv.NewWriter(to)
	_ = out.Write(all.header()) // The flush gives any error.
	for _, o := range outcomes {
		cells, table := make([]string, len(all)), csv.NewReader(strings.NewReader(o.Tables[name]))
		row(func(c column, cell string) { cells[all[c]] = cell }).values(ofEach, o.Result.Each, nil, nil)
		header, _ := table.Read() // It was read above.
		for {
			record, err := table.Read()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return err
			}
			for i, cell := range record {
				cells[all[column{ofAnswer, header[i]}]] = cell
			}
			_ = out.Write(cells)
		}
	}
	out.Flush()
	return out.Error()
}
