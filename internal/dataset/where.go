package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

const whereKey = "data.where"

// where is the formula that picks the rows of the data.
type where struct {
	run     *spec.Run
	formula *formula.Formula
	let     []symbols.Definition // those that it needs
	names   []formula.Use        // to look for among the columns
}

func parseWhere(run *spec.Run) (*where, error) {
	all, err := symbols.Parse(run)
	if err != nil {
		return nil, err
	}
	f, err := formula.Parse(whereKey, run.Data.Where)
	if err != nil {
		return nil, err
	}
	declared := slices.Sorted(maps.Keys(run.Data.Columns))
	for _, d := range all.Let {
		declared = append(declared, d.Name)
	}
	f.Respell(formula.NewSpellings(declared))
	let := symbols.NeededBy(f, all.Let)
	return &where{run, f, let, symbols.FreeNames(run.Variables, let, f)}, nil
}

// pick returns the named columns of data, in which a missing value is NaN, in
// the rows where w holds. A row that lacks a value which w needs is dropped; one
// that lacks another is dropped only if w holds.
func (w *where) pick(data Data, names []formula.Use) (Data, error) {
	verdicts, err := w.bind(data)
	if err != nil {
		return Data{}, err
	}
	needed, used := data.Only(w.names), data.Only(names)
	keep, dropped, kept := make([]bool, data.Rows()), make([]bool, data.Rows()), 0
	for from, to := range data.Blocks {
		for i, verdict := range verdicts.Rows(nil, from, to) {
			switch row := from + i; {
			case lacks(needed, row), verdict != 0 && lacks(used, row):
				data.Dropped, dropped[row] = data.Dropped+1, true
			case math.IsNaN(verdict):
				return Data{}, w.errorf("data.where is neither true nor false, but NaN, in %s", data.Place(row))
			case verdict == 0:
				data.Filtered++
			default:
				keep[row], kept = true, kept+1
			}
		}
	}
	if kept == 0 {
		return Data{}, w.errorf("no row of the data is left: data.where is false in %d, and %d have a missing value", data.Filtered, data.Dropped)
	}
	data.dropped = keepLines(data.lines, dropped)
	data.Columns, data.lines = keepRows(used, keep, kept), keepLines(data.lines, keep)
	return data, nil
}

// bind returns the value of w in each row.
func (w *where) bind(data Data) (formula.Series, error) {
	data, err := w.withoutCodes(data)
	if err != nil {
		return formula.Series{}, err
	}
	scope, err := data.RowScope(w.run.Variables, w.let)
	if err != nil {
		return formula.Series{}, err
	}
	verdict, err := scope.Bind(w.formula)
	switch {
	case err != nil:
	case verdict.Varies():
		err = w.errorf("data.where cannot depend on the variables: rows are picked before the search")
	case !verdict.UsesRows():
		err = w.errorf("data.where uses no column of the data")
	default:
		_, err = scope.Program(scope.Sum(verdict)) // It refuses stray indices and endless work.
	}
	if err != nil {
		return formula.Series{}, err
	}
	return scope.Series(verdict), nil
}

// withoutCodes gives w the numbers that a classifier's labels spell, in place of their codes.
func (w *where) withoutCodes(data Data) (Data, error) {
	if data.Labels == nil || !symbols.Used(w.names)[w.run.Discover.Target[0]] {
		return data, nil
	}
	at := slices.IndexFunc(data.Columns, func(c Column) bool { return c.Name == w.run.Discover.Target[0] })
	numbers := slices.Clone(data.Columns[at].Numbers)
	for row, code := range numbers {
		if math.IsNaN(code) {
			continue
		}
		label, err := strconv.ParseFloat(data.Labels[int(code)], 64)
		if err != nil {
			return Data{}, w.errorf("data.where compares numbers, and the class %q is not one", data.Labels[int(code)])
		}
		numbers[row] = label
	}
	data.Columns = slices.Clone(data.Columns)
	data.Columns[at].Numbers = numbers
	return data, nil
}

func (w *where) errorf(format string, args ...any) error {
	return w.run.ErrorAt(whereKey, 0, fmt.Sprintf(format, args...))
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

func keepLines(lines table.Lines, keep []bool) (kept table.Lines) {
	for row, line := range lines.All {
		if keep[row] {
			kept.Add(line)
		}
	}
	return kept
}
