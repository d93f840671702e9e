package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// needs are the columns in which a row must have a value.
type needs struct {
	always    []formula.Use
	responses []responseNeeds // if there are any, a row must also have all that one of them needs
	ode       *symbols.ODE    // or nil
}

type responseNeeds struct {
	symbols.Response
	uses []formula.Use
}

func needsOf(run *spec.Run, f symbols.Formulas, all []formula.Use) (n needs) {
	if len(f.Responses) == 0 || len(f.Responses) == 1 && !run.ODE.IsSet() {
		return needs{always: all}
	}
	if o := symbols.ODEOf(f.Let); o != nil {
		n.ode, n.always = o, o.Columns()
	}
	for _, c := range f.Constraints {
		n.always = append(n.always, symbols.ColumnUses(symbols.Inputs(run), f.Let, c.Formula)...)
	}
	for _, r := range f.Responses {
		n.responses = append(n.responses, responseNeeds{r, symbols.ColumnUses(run.Variables, f.Let, r.Roots()...)})
	}
	return n
}

// fate is what becomes of a row.
type fate uint8

const (
	kept       fate = iota
	unobserved      // it counts for no response
	incomplete      // it lacks a value that it needs
	filtered        // data.where is false
	undecided       // data.where is NaN
)

// readAndPick reads every row, and then leaves some out.
func readAndPick(run *spec.Run, uses []formula.Use, n needs) (Data, error) {
	w, err := whereOf(run)
	if err != nil {
		return Data{}, err
	}
	data, err := readEveryRow(run, slices.Concat(uses, w.names))
	if err != nil {
		return Data{}, err
	}
	return data.pick(w, uses, n)
}

func readEveryRow(run *spec.Run, uses []formula.Use) (Data, error) {
	data, err := readTable(run, uses, picking)
	if err != nil {
		return Data{}, err
	}
	return data, data.checkFilledDown(run)
}

// pick keeps the columns that are used, in the rows that count. A row that lacks a value which
// data.where needs is incomplete; one that lacks another is so only if data.where holds.
func (d Data) pick(w *where, uses []formula.Use, n needs) (Data, error) {
	fates := make([]fate, d.Rows())
	if w.formula != nil {
		if err := w.judge(d, fates); err != nil {
			return Data{}, err
		}
	}
	d.Columns = d.Only(uses)
	if err := n.judge(&d, fates); err != nil {
		return Data{}, err
	}
	if row := slices.Index(fates, undecided); row >= 0 {
		return Data{}, w.undecidedIn(d, row)
	}
	return d.keep(w.run, fates)
}

// judge marks the rows that lack what they need, and notes those that count for only some responses.
func (n needs) judge(data *Data, fates []fate) error {
	always, columns, gaps := data.Only(n.always), make([][]Column, len(n.responses)), make([]table.Lines, len(n.responses))
	for i, r := range n.responses {
		columns[i] = data.Only(r.uses)
	}
	used := 0
	for row, line := range data.lines.All {
		counts := func(needed []Column) bool { return !lacks(needed, row) }
		switch {
		case fates[row] == incomplete || fates[row] == filtered:
		case !counts(always):
			fates[row] = incomplete
		case n.responses != nil && !slices.ContainsFunc(columns, counts):
			fates[row] = unobserved
		default:
			used++
			for i := range columns {
				if !counts(columns[i]) {
					gaps[i].Add(line)
				}
			}
		}
	}
	if n.ode != nil {
		data.keepStarts(n.ode, fates)
	}
	for i, r := range n.responses {
		switch missing := gaps[i].Len(); missing {
		case 0:
		case used:
			return symbols.Errorf(r.ModelKey, "no row of the data has every value that the fit of %s needs", r.Name)
		default:
			data.remarks = append(data.remarks, fmt.Sprintf("%d row(s) of the data have a missing value in the fit of %s, and count only for the others%s",
				missing, r.Name, data.nameLines(gaps[i])))
		}
	}
	return nil
}

// keep returns the rows whose fate is that.
func (d Data) keep(run *spec.Run, fates []fate) (Data, error) {
	var lines, dropped table.Lines
	keep := make([]bool, len(fates))
	for row, line := range d.lines.All {
		switch fates[row] {
		case kept:
			lines.Add(line)
			keep[row] = true
		case incomplete, unobserved:
			dropped.Add(line)
		default:
			d.Filtered++
		}
	}
	switch {
	case lines.Len() == 0 && run.Data.Where != "":
		return Data{}, run.ErrorAt(whereKey, 0, fmt.Sprintf("no row of the data is left: data.where is false in %d, and %d have a missing value", d.Filtered, dropped.Len()))
	case lines.Len() == 0 && len(fates) > 0:
		return Data{}, run.ErrorAt("data", 0, fmt.Sprintf("each of the %d rows of the data has a missing value", len(fates)))
	}
	d.Columns, d.lines, d.dropped, d.Dropped = keepRows(d.Columns, keep, lines.Len()), lines, dropped, dropped.Len()
	return d, nil
}

// Complete is 1 in the rows that have every value which some formulas need, and 0 in the others. The scope is d's RowScope.
func (d Data) Complete(scope *formula.Scope, let []symbols.Definition, variables []spec.Variable, roots ...*formula.Formula) formula.Value {
	complete, needed := scope.Number(1), symbols.Used(symbols.ColumnUses(variables, let, roots...))
	for i, c := range d.Columns {
		if needed[c.Name] && slices.ContainsFunc(c.Numbers, math.IsNaN) {
			complete = scope.Derive("a and b == b", complete, scope.Cell(i*d.Rows(), d.Rows()))
		}
	}
	return complete
}

func lacks(columns []Column, row int) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return math.IsNaN(c.Numbers[row]) })
}

// keepRows copies the rows to keep, of which there are count, into one array.
func keepRows(columns []Column, keep []bool, count int) (kept []Column) {
	all := make([]float64, 0, count*len(columns))
	for _, column := range columns {
		for row, x := range column.Numbers {
			if keep[row] {
				all = append(all, x)
			}
		}
		kept = append(kept, Column{column.Name, all[len(all)-count:], column.Labels})
	}
	return kept
}
