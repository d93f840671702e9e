package trials

import (
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Writer writes trials as CSV, each on one line.
type Writer struct {
	to      *csv.Writer
	problem *problem.Problem
	columns columns
}

// NewWriter returns a writer of a run's trials.
func NewWriter(to io.Writer, run *spec.Run, p *problem.Problem) *Writer {
	return &Writer{to: csv.NewWriter(to), problem: p, columns: columnsOf(run, p)}
}

// WriteTable writes a header, and a row for each of the trials that has ended.
func WriteTable(to io.Writer, run *spec.Run, p *problem.Problem, all []Trial) error {
	rows := NewWriter(to, run, p)
	return cmp.Or(rows.Header(), rows.Write(Ended(all)...))
}

// Ended leaves out the trials that are under way, or were never made.
func Ended(all []Trial) []Trial {
	return slices.DeleteFunc(slices.Clone(all), func(t Trial) bool { return !t.State.HasEnded() || t.State == Withdrawn })
}

// Header writes the names of the columns.
func (w *Writer) Header() error {
	w.line(w.columns.all())
	w.to.Flush()
	return w.to.Error()
}

// Write writes a row for each trial, and flushes them.
func (w *Writer) Write(trials ...Trial) error {
	for _, t := range trials {
		w.line(w.row(t))
	}
	w.to.Flush()
	return w.to.Error()
}

// line leaves any error to the next flush.
func (w *Writer) line(cells []string) {
	for i, cell := range cells {
		cells[i] = dataset.AsText(cell)
	}
	_ = w.to.Write(cells)
}

func (w *Writer) row(t Trial) []string {
	c := w.columns
	var reply spec.Evaluation
	var objectives []float64
	feasible := ""
	if t.State == Answered {
		reply, objectives, feasible = t.Reply, t.Objectives(w.problem), strconv.FormatBool(t.Feasible())
	}
	cells := slices.Concat([]string{strconv.FormatInt(t.Number, 10)}, w.variableCells(t.Values),
		numberCells(reply.Outputs, len(c.outputs)), numberCells(objectives, len(c.objectives)))
	if c.constraints != "" {
		cells = append(cells, listCell(reply.Constraints))
	}
	island := strconv.Itoa(t.Island)
	if t.Island == Earlier {
		island = "earlier"
	}
	return append(cells, feasible, numberCell(t.Seconds), island, string(t.Purpose), string(t.State), oneLine(t.Failure))
}

func (w *Writer) variableCells(values []float64) (cells []string) {
	for _, v := range w.problem.Values(values) {
		if v.IsText() {
			cells = append(cells, v.Texts()...)
		} else {
			cells = append(cells, numberCells(v.Numbers, len(v.Numbers))...)
		}
	}
	return cells
}

// Objectives are those of an answered trial, with the user's signs. Named outputs that give no finite fitness give NaN.
func (t Trial) Objectives(p *problem.Problem) []float64 {
	switch {
	case t.Reply.Outputs == nil:
		return []float64{t.Reply.Cost}
	case !t.Finite():
		return slices.Repeat([]float64{math.NaN()}, max(1, len(p.Objectives)))
	case p.Objectives != nil:
		return p.ObjectivesOf(t.Costs).Numbers()
	}
	return []float64{p.Sign * t.Cost}
}

// numberCells returns count cells, which are empty if there are no numbers.
func numberCells(numbers []float64, count int) []string {
	cells := make([]string, count)
	for i, x := range numbers[:min(count, len(numbers))] {
		cells[i] = numberCell(x)
	}
	return cells
}

// numberCell has the fewest digits that read back as x. A whole number below 1e15 has no exponent.
func numberCell(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strings.TrimPrefix(strconv.FormatFloat(x, 'g', -1, 64), "+")
}

// listCell holds any count of numbers, as in [-0.2, 0.1]. The brackets keep a spreadsheet from converting it.
func listCell(numbers []float64) string {
	if len(numbers) == 0 {
		return ""
	}
	return "[" + strings.Join(numberCells(numbers, len(numbers)), ", ") + "]"
}

// oneLine makes valid UTF-8 of a program's text, with one space for each run of spaces and control characters.
func oneLine(text string) string {
	text = strings.ReplaceAll(text, ";", "; ") // A spreadsheet that parts cells at semicolons must find no formula after one.
	isGap := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), isGap), " ")
}
