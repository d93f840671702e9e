package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// matchNames finds the column of each name that is no constant.
func matchNames(run *spec.Run, t *table.Table, cells cells, names []formula.Use, why purpose) (headers []Header, err error) {
	namesOfColumn := map[int][]string{}
	for _, use := range names {
		isConstant, err := meansConstant(run, t, cells, use)
		if err != nil {
			return nil, err
		}
		if isConstant {
			continue
		}
		wanted := cmp.Or(run.Data.Columns[use.Name], use.Name)
		at, err := t.Find(wanted)
		if err != nil {
			return nil, err
		}
		if at < 0 && why == predicting {
			return nil, &table.Error{Line: t.HeaderLine, Message: fmt.Sprintf("the model needs a column %q%s%s", wanted, suggest.HintOrList(wanted, t.Header), t.Advice())}
		} else if at < 0 {
			return nil, unknownName(run, use, t)
		}
		if j := slices.IndexFunc(namesOfColumn[at], func(name string) bool { return strings.EqualFold(use.Name, name) }); j >= 0 {
			return nil, &table.Error{Line: t.HeaderLine, Message: fmt.Sprintf(
				"the formulas use both %q and %q, and there is only the column %q", namesOfColumn[at][j], use.Name, t.Header[at])}
		}
		if formula.IsConstant(use.Name) && run.IsFit() { // New rows that lack the column must not get the number.
			run.Data.Columns = withEntry(run.Data.Columns, use.Name, wanted)
		}
		headers, namesOfColumn[at] = append(headers, Header{use.Name, t.Header[at], at + 1}), append(namesOfColumn[at], use.Name)
	}
	return headers, nil
}

// checkHeader refuses a renamed column that is not there, and a name that
// could mean either a variable or a column.
func checkHeader(run *spec.Run, t *table.Table, names []formula.Use, why purpose) error {
	used := symbols.Used(names)
	for _, name := range slices.Sorted(maps.Keys(run.Data.Columns)) {
		if why == predicting && !used[name] {
			continue
		}
		header := run.Data.Columns[name]
		if at, err := t.Find(header); err != nil {
			return err
		} else if at < 0 {
			return run.ErrorAt("data.columns."+name, 0, fmt.Sprintf("the data has no column %q%s%s", header, suggest.HintOrList(header, t.Header), t.Advice()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(run.Data.Labels)) {
		if at, _ := t.Find(cmp.Or(run.Data.Columns[name], name)); at < 0 && why != predicting && !used[name] {
			return run.ErrorAt("data.labels."+name, 0, fmt.Sprintf("the data has no column %q%s%s", name, suggest.HintOrList(name, t.Header), t.Advice()))
		}
	}
	inHeader := map[string]bool{}
	for _, header := range t.Header {
		inHeader[header] = true
	}
	for _, renamed := range run.Data.Columns {
		delete(inHeader, renamed)
	}
	for _, v := range run.Variables {
		if _, given := run.Data.Columns[v.Name]; given || inHeader[v.Name] {
			return run.ErrorAt("variables."+v.Name, 0, fmt.Sprintf(
				"%q names both a variable and a column of the data; rename the variable, or the column under data.columns", v.Name))
		}
	}
	for _, s := range run.ODE.States {
		if _, given := run.Data.Columns[s.Name]; why != predicting && (given || inHeader[s.Name]) {
			return run.ErrorAt("ode.states."+s.Name, 0, fmt.Sprintf(
				"%q names both a state and a column of the data; rename the state, or the column under data.columns", s.Name))
		}
	}
	return nil
}

// unknownName is the error for a name that is no variable, entry of let or column.
func unknownName(run *spec.Run, use formula.Use, t *table.Table) error {
	if err := symbols.MisplacedLet(run, use); err != nil {
		return symbols.Locate(run, err)
	}
	known := append(slices.Sorted(maps.Keys(run.Data.Columns)), t.Header...)
	for _, v := range run.Variables {
		known = append(known, v.Name)
	}
	for _, d := range run.Let {
		known = append(known, d.Name)
	}
	for _, s := range run.ODE.States {
		known = append(known, s.Name)
	}
	columns := "the data has the columns"
	if t.HeaderLine > 0 {
		columns = fmt.Sprintf("the header on %s of the data has", t.Place())
	}
	hint := cmp.Or(suggest.Hint(use.Name, known), fmt.Sprintf("; %s %.200s, and data.columns can rename any of them", columns, fmt.Sprintf("%q", t.Header)))
	return symbols.Locate(run, use.Errorf("unknown name %q%s%s", use.Name, hint, t.Advice()))
}
