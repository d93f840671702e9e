package problem

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// readData reads the named columns, in the rows that data.where picks. With
// gaps, a missing value reads as NaN.
func readData(run *spec.Run, names []formula.Use, gaps bool) (Data, error) {
	switch {
	case run.Data.File == "":
		return Data{}, nil
	case run.Data.Where == "":
		return readFile(run, names, gaps)
	}
	w, err := parseWhere(run)
	if err != nil {
		return Data{}, locate(run, err)
	}
	data, err := readFile(run, w.with(names), true)
	if err != nil {
		return Data{}, err
	}
	data, err = w.pick(data, names, gaps)
	return data, locate(run, err)
}

func readFile(run *spec.Run, names []formula.Use, gaps bool) (Data, error) {
	file, err := os.Open(run.Data.File)
	var content *io.SectionReader
	if err == nil {
		defer file.Close()
		content, err = rereadable(file)
	}
	if err != nil {
		return Data{}, run.ErrorAt("data", 0, "cannot read the data: "+err.Error())
	}
	data, err := parseData(run, content, names, gaps)
	if fault := (*table.Error)(nil); errors.As(err, &fault) {
		err = &spec.Error{File: run.Data.File, Line: fault.Line, Message: fault.Message}
	}
	return data, err
}

// rereadable holds what comes from a pipe in memory, since a table is read twice.
func rereadable(file *os.File) (*io.SectionReader, error) {
	const maxPipeBytes = 256 << 20
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		return io.NewSectionReader(file, 0, info.Size()), nil
	}
	content, err := io.ReadAll(io.LimitReader(file, maxPipeBytes+1))
	if len(content) > maxPipeBytes {
		err = fmt.Errorf("a pipe may carry %d MiB; save it as a file", maxPipeBytes>>20)
	}
	return io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), err
}

func parseData(run *spec.Run, file *io.SectionReader, names []formula.Use, gaps bool) (Data, error) {
	var wanted []string
	for _, use := range names {
		wanted = append(wanted, cmp.Or(run.Data.Columns[use.Name], use.Name))
	}
	t, err := table.Open(file, wanted, run.Data.Sheet)
	if err != nil {
		return Data{}, err
	}
	defer t.Close()
	if err := checkHeader(run, t); err != nil {
		return Data{}, err
	}
	data := Data{Reading: Reading{Layout: t.Layout}}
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
		data.Reading.Headers = append(data.Reading.Headers, Header{name, t.Header[at], at + 1})
	}
	numbers, err := t.Numbers(found, table.Options{Missing: run.Data.Missing, Decimal: run.Data.Decimal, Gaps: gaps})
	for i, column := range numbers.Columns {
		data.Columns[i].Numbers = column
	}
	data.Dropped, data.Reading.Decimal = numbers.Dropped, numbers.Decimal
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
	hint := cmp.Or(suggest.Hint(use.Name, known), fmt.Sprintf("; the header on %s of the data has %.200s, and data.columns can rename any of them",
		t.Place(), fmt.Sprintf("%q", t.Header)))
	return locate(run, use.Errorf("unknown name %q%s", use.Name, hint))
}
