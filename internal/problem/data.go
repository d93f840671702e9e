package problem

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// Data is the part of a data file that the formulas use.
type Data struct {
	Columns []Column
	Dropped int // rows with a missing value

	Source string // of an objective in OpenCL C
}

// Column is a column under the name that formulas know it by.
type Column struct {
	Name    string
	Numbers []float64
}

// Rows is the length of each column.
func (d Data) Rows() int {
	if len(d.Columns) == 0 {
		return 0
	}
	return len(d.Columns[0].Numbers)
}

func (d Data) check() error {
	for _, column := range d.Columns {
		if len(column.Numbers) == 0 || len(column.Numbers) != d.Rows() {
			return errors.New("the columns of the data are empty or differ in length")
		}
	}
	return nil
}

// readData reads the named columns. With gaps, a missing value reads as NaN.
func readData(run *spec.Run, names []formula.Use, gaps bool) (Data, error) {
	if run.Data.File == "" {
		return Data{}, nil
	}
	if info, err := os.Stat(run.Data.File); err == nil && info.Size() > table.MaxBytes {
		return Data{}, run.ErrorAt("data", 0, fmt.Sprintf("%s is over the limit of %d MiB", run.Data.File, table.MaxBytes>>20))
	}
	file, err := os.ReadFile(run.Data.File)
	if err != nil {
		return Data{}, run.ErrorAt("data", 0, "cannot read the data: "+err.Error())
	}
	data, err := parseData(run, file, names, gaps)
	if fault := (*table.Error)(nil); errors.As(err, &fault) {
		err = &spec.Error{File: run.Data.File, Line: fault.Line, Message: fault.Message}
	}
	return data, err
}

func parseData(run *spec.Run, file []byte, names []formula.Use, gaps bool) (Data, error) {
	var wanted []string
	for _, use := range names {
		wanted = append(wanted, cmp.Or(run.Data.Columns[use.Name], use.Name))
	}
	t, err := table.Open(file, wanted)
	if err != nil {
		return Data{}, err
	}
	if err := checkHeader(run, t); err != nil {
		return Data{}, err
	}
	var data Data
	var found []int
	for i, use := range names {
		name := use.Name
		if formula.IsConstant(wanted[i]) && !slices.Contains(t.Header, wanted[i]) {
			continue // A column "E" is not what "e" means.
		}
		at, err := t.Find(wanted[i])
		if err != nil {
			return Data{}, err
		}
		if at < 0 {
			return Data{}, unknownName(run, use, t)
		}
		if j := slices.Index(found, at); j >= 0 && strings.EqualFold(name, data.Columns[j].Name) {
			return Data{}, &table.Error{Line: t.HeaderLine, Message: fmt.Sprintf(
				"the formulas use both %q and %q, and there is only the column %q", data.Columns[j].Name, name, t.Header[at])}
		}
		found, data.Columns = append(found, at), append(data.Columns, Column{Name: name})
	}
	numbers, dropped, err := t.Numbers(found, table.Options{Missing: run.Data.Missing, Decimal: run.Data.Decimal, Gaps: gaps})
	for i := range numbers {
		data.Columns[i].Numbers = numbers[i]
	}
	data.Dropped = dropped
	return data, err
}

// checkHeader refuses a renamed column that is not there, and a name that
// could mean either a variable or a column.
func checkHeader(run *spec.Run, t *table.Table) error {
	for _, name := range slices.Sorted(maps.Keys(run.Data.Columns)) {
		header := run.Data.Columns[name]
		if at, err := t.Find(header); err != nil {
			return err
		} else if at < 0 {
			return run.ErrorAt("data.columns."+name, 0, fmt.Sprintf("the data has no column %q%s", header, suggest.HintOrList(header, t.Header)))
		}
	}
	renamed := slices.Collect(maps.Values(run.Data.Columns))
	for _, v := range run.Variables {
		if _, given := run.Data.Columns[v.Name]; given || slices.Contains(t.Header, v.Name) && !slices.Contains(renamed, v.Name) {
			return run.ErrorAt("variables."+v.Name, 0, fmt.Sprintf(
				"%q names both a variable and a column of the data; rename the variable, or the column under data.columns", v.Name))
		}
	}
	return nil
}

// unknownName is the error for a name that the data was the last hope for.
func unknownName(run *spec.Run, use formula.Use, t *table.Table) error {
	known := append(slices.Sorted(maps.Keys(run.Data.Columns)), t.Header...)
	for _, v := range run.Variables {
		known = append(known, v.Name)
	}
	for _, d := range run.Let {
		known = append(known, d.Name)
	}
	hint := cmp.Or(suggest.Hint(use.Name, known), fmt.Sprintf("; the header on line %d of the data has %.200s, and data.columns can rename any of them",
		t.HeaderLine, fmt.Sprintf("%q", t.Header)))
	return locate(run, use.Errorf("unknown name %q%s", use.Name, hint))
}
