package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Options settle what a file leaves open.
type Options struct {
	Missing []string        // markers of a missing value, beside "", NA, N/A and NaN
	Gaps    bool            // keep a row with a missing value, which reads as NaN
	Totals  string          // "skip" or "keep" for a row that may sum up others; empty to go by its numbers
	Labels  map[int]*Labels // for those that hold labels, by their places among the columns that are asked for
	Elapsed []*Elapsed      // for the columns of dates or times
	Texts   []int           // further columns of the table, whose cells are wanted as they stand
}

var usualMarkers = []string{"", "NA", "N/A", "NaN"}

func (o Options) marksMissing(text string) bool {
	return isAmong(text, usualMarkers) || isAmong(text, o.Missing)
}

func (o Options) elapsedIn(column int) *Elapsed {
	if i := slices.IndexFunc(o.Elapsed, func(e *Elapsed) bool { return e.Column == column }); i >= 0 {
		return o.Elapsed[i]
	}
	return nil
}

// Numbers are some columns of a table.
type Numbers struct {
	Columns [][]float64 // end to end in one array
	Texts   [][]string  // for each of Options.Texts
	Lines   Lines       // of each row
	Dropped Lines       // of the rows with a missing value
	Decimal string      // the mark that they were read with
	Notes   []string    // on the other lines that were left out, and on what was assumed
}

// Numbers reads the given columns. It drops the rows in which one of them is missing.
func (t *Table) Numbers(columns []int, options Options) (Numbers, error) {
	if len(columns) == 0 {
		return Numbers{}, nil
	}
	room := t.mostRows(len(columns))
	if room > maxNumbers/len(columns) {
		return Numbers{}, tooManyNumbers()
	}
	r := newReading(t, columns, options, room)
	p, err := r.pass()
	again := false
	if err == nil {
		again, err = r.settle()
	}
	if err == nil && again {
		p, err = r.pass()
	}
	if err != nil {
		return Numbers{}, err
	}
	if p.lines.Len() == 0 && p.keyFault != nil {
		return Numbers{}, p.keyFault
	}
	if p.lines.Len() == 0 {
		return Numbers{}, errorAt(t.HeaderLine, "%s", strings.Join(append([]string{
			fmt.Sprintf("no complete row follows the header (%d have a missing value)", p.dropped.Len())}, p.notes()...), "; "))
	}
	decimal := notations[r.numbers.notation].mark
	for _, labels := range options.Labels {
		labels.finish(decimal)
	}
	return Numbers{closeUp(r.all, len(columns), p.lines.Len()), p.texts, p.lines, p.dropped, decimal, append(p.notes(), r.assumptions()...)}, nil
}

func tooManyNumbers() error {
	return errorAt(0, "the columns that are used are over the limit of %s numbers", humanize.Comma(maxNumbers))
}

// reading is what lasts from one pass over the rows to the next. A second pass is
// needed if the first has learnt the decimal mark late, or has found dates, rows
// that sum up others or a logger's settings.
type reading struct {
	Options
	table     *Table
	columns   []int
	all       []float64 // an equal share for each column
	labels    []*Labels // for each column, or nil
	codes     []float64 // such as -999, which a file may write as -999.00
	numbers   *numberReader
	totals    *totals
	settings  settings
	timelines []*timeline // for each column, or nil
}

func newReading(t *Table, columns []int, options Options, room int) *reading {
	r := &reading{
		Options: options, table: t, columns: columns, all: make([]float64, room*len(columns)), labels: make([]*Labels, len(columns)),
		numbers: newNumberReader(t), totals: newTotals(t, columns, options.Totals), timelines: make([]*timeline, len(columns)),
	}
	for _, marker := range options.Missing {
		r.codes = append(r.codes, inEither(marker))
	}
	for i, c := range columns {
		r.labels[i] = options.Labels[i]
		if e := options.elapsedIn(c); e != nil && r.labels[i] == nil {
			r.timelines[i] = newTimeline(t, e)
		}
	}
	return r
}

// isLabel reports whether a column of the table is read only as labels.
func (r *reading) isLabel(column int) bool {
	for i, c := range r.columns {
		if c == column && r.labels[i] == nil {
			return false
		}
	}
	return slices.Contains(r.columns, column)
}

func (r *reading) pass() (*pass, error) {
	for _, labels := range r.Labels {
		labels.restart()
	}
	p := &pass{reading: r, values: make([]float64, len(r.columns)), texts: make([][]string, len(r.Texts))}
	return p, r.table.eachRow(r.table, r.columns, p.visit)
}

// settle ends the first pass, and reports whether a second is needed.
func (r *reading) settle() (again bool, err error) {
	if err := r.numbers.doubt(); err != nil {
		return false, err
	}
	for _, l := range r.timelines {
		if l == nil {
			continue
		}
		if err := l.settle(); err != nil {
			return false, err
		}
		again = true
	}
	hasTotals, err := r.totals.settle()
	hasSettings := !r.table.format.Plain && r.settings.settle()
	return again || hasTotals || hasSettings || r.numbers.misread, err
}

func (r *reading) assumptions() []string {
	notes := r.totals.notes()
	for _, c := range r.columns {
		if zeros := r.table.staleZeros[c]; zeros.Len() > 0 {
			notes = append(notes, fmt.Sprintf("%d formula(s) in the column %q were saved as 0, in a workbook that asks to be recalculated; if 0 is not their value, recalculate it and save it: %s",
				zeros.Len(), r.table.Header[c], r.table.Name(zeros)))
		}
	}
	for _, l := range r.timelines {
		if l != nil {
			notes = append(notes, l.notes()...)
		}
	}
	for _, labels := range r.labels {
		if labels != nil {
			notes = append(notes, labels.notes...)
		}
	}
	return notes
}

func isAmong(text string, markers []string) bool {
	return slices.ContainsFunc(markers, func(marker string) bool { return len(marker) == len(text) && strings.EqualFold(text, marker) })
}

// closeUp moves the columns together, and to a smaller array if they leave much room.
func closeUp(all []float64, columns, rows int) (closed [][]float64) {
	room, to := len(all)/columns, all
	if rows < room/2 {
		to = make([]float64, rows*columns)
	}
	for i := range columns {
		closed = append(closed, to[i*rows:][:rows])
		copy(closed[i], all[i*room:])
	}
	return closed
}
