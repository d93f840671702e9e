package discover

import (
	"cmp"
	"slices"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// liveFrontRows is the most rows for which a regression's front is printed and scored while it changes.
const liveFrontRows = 5000

// Explain gives what the page shows beside an answer, for a front as it stands.
func (d *Discovery) Explain(a *answer.Answer, front core.Front) *answer.Explanation {
	e := &answer.Explanation{Kind: d.Kind}
	switch {
	case d.Kind == spec.Circuit && a.Model != nil:
		e.TruthTable = d.truthTable(a.Model)
	case d.Kind == spec.Regression && a.Discovery == nil && d.rows <= liveFrontRows:
		e.Front = frontOf(d.candidates(front, false), nil)
	}
	return e
}

// truthTable is nil for a model that is too long for a formula.
func (d *Discovery) truthTable(model *spec.Model) *answer.TruthTable {
	rows := d.Training
	computed, err := evaluate(model, d.dataOf(rows))
	if err != nil {
		return nil
	}
	t := &answer.TruthTable{Inputs: d.Inputs, Outputs: d.Target, Rows: rows.Count()}
	isWrong := make([]bool, t.Rows)
	for i, wanted := range rows.Targets {
		for row, bit := range wanted {
			if computed[i][row] != bit {
				isWrong[row] = true
				t.WrongBits++
			}
		}
	}
	var first, rest []int
	for row := range t.Rows {
		if isWrong[row] {
			t.WrongRows++
		}
		if isWrong[row] && t.Rows > answer.TruthTableRows {
			first = append(first, row)
		} else {
			rest = append(rest, row)
		}
	}
	first = lowestRows(rows.Inputs, first, answer.TruthTableRows)
	for _, row := range append(first, lowestRows(rows.Inputs, rest, answer.TruthTableRows-len(first))...) {
		t.Shown = append(t.Shown, answer.TruthRow{Inputs: bitsOf(rows.Inputs, row), Wanted: bitsOf(rows.Targets, row), Computed: bitsOf(computed, row)})
	}
	return t
}

// lowestRows returns up to n of some rows, in the order of their columns.
func lowestRows(columns [][]float64, rows []int, n int) (lowest []int) {
	compare := func(a, b int) int {
		for _, column := range columns {
			if column[a] != column[b] {
				return cmp.Compare(column[a], column[b])
			}
		}
		return 0
	}
	for _, row := range rows {
		if at, _ := slices.BinarySearchFunc(lowest, row, compare); at < n {
			lowest = slices.Insert(lowest[:min(len(lowest), n-1)], at, row)
		}
	}
	return lowest
}

func bitsOf(columns [][]float64, row int) string {
	bits := make([]byte, len(columns))
	for i, column := range columns {
		bits[i] = '0' + byte(column[row])
	}
	return string(bits)
}
