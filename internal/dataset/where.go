package dataset

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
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

// whereOf has no formula if the run has no data.where.
func whereOf(run *spec.Run) (*where, error) {
	if run.Data.Where == "" {
		return &where{run: run}, nil
	}
	return parseWhere(run)
}

// NeededByWhere picks the entries of let that data.where uses, directly or through others.
func NeededByWhere(run *spec.Run) ([]symbols.Definition, error) {
	w, err := whereOf(run)
	if err != nil {
		return nil, err
	}
	return w.let, nil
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
	return &where{run, f, let, symbols.FreeUses(run.Variables, let, f)}, nil
}

// judge leaves out the rows in which w is false, and those that lack a value which it needs.
func (w *where) judge(data Data, fates []fate) error {
	verdicts, err := w.bind(data)
	if err != nil {
		return err
	}
	needed := data.Only(w.names)
	for from, to := range data.Blocks {
		for i, verdict := range verdicts.Rows(nil, from, to) {
			switch row := from + i; {
			case lacks(needed, row):
				fates[row] = incomplete
			case math.IsNaN(verdict):
				fates[row] = undecided
			case verdict == 0:
				fates[row] = filtered
			}
		}
	}
	return nil
}

// bind returns the value of w in each row.
func (w *where) bind(data Data) (formula.Series, error) {
	data, err := w.withoutCodes(data)
	if err != nil {
		return formula.Series{}, err
	}
	scope, err := data.RowScope(variablesWithLabels(w.run, data), w.let)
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
	isTargetAsNumber := func(use formula.Use) bool { return use.Name == w.run.Discover.Target[0] && use.As != formula.AsText }
	if data.Labels == nil || !slices.ContainsFunc(w.names, isTargetAsNumber) {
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
			return Data{}, w.errorf("data.where compares numbers, and the class %q is not one; put it in quotes", data.Labels[int(code)])
		}
		numbers[row] = label
	}
	data.Columns = slices.Clone(data.Columns)
	data.Columns[at].Numbers = numbers
	return data, nil
}

func (w *where) undecidedIn(data Data, row int) error {
	return w.errorf("data.where is neither true nor false, but NaN, in %s", data.Place(row))
}

func (w *where) errorf(format string, args ...any) error {
	return w.run.ErrorAt(whereKey, 0, fmt.Sprintf(format, args...))
}
