package dataset

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// purpose is what rows are read for.
type purpose int

const (
	searching  purpose = iota
	picking            // some of them; a missing value reads as NaN
	predicting         // a missing value reads as NaN, and the table needs only the named columns
)

// Read reads the run's matrices, the columns that its formulas use, and its OpenCL C with the columns that that uses.
func Read(run *spec.Run, f symbols.Formulas) (Data, error) {
	notes, err := readMatrices(run)
	if err != nil {
		return Data{}, err
	}
	source, err := readSource(run)
	if err != nil {
		return Data{}, err
	}
	uses := usesOf(run, f, source)
	data, err := readData(run, uses, needsOf(run, f, uses))
	if !run.HasEach() {
		data.settle(run, f)
	}
	data.Source, data.remarks = source, append(data.remarks, notes...)
	return data, err
}

// settle records and notes what follows from the rows that a run has picked.
func (d *Data) settle(run *spec.Run, f symbols.Formulas) {
	d.recordFrom(run)
	if run.IsFit() {
		d.remarks = append(d.remarks, d.UnseenChanges(run.Variables, f.Let)...)
	}
}

// readData reads the columns that are used, in the rows that data.where picks and that have what they need.
func readData(run *spec.Run, uses []formula.Use, n needs) (data Data, err error) {
	switch {
	case !run.Data.IsSet():
		return Data{}, nil
	case run.HasEach():
		data, err = readForEach(run, uses)
		return data, symbols.Locate(run, err)
	case run.Data.Where == "" && n.responses == nil && len(groupings(run)) == 0:
		data, err = readTable(run, uses, searching)
	default:
		data, err = readAndPick(run, uses, n)
	}
	if err != nil {
		return Data{}, symbols.Locate(run, err)
	}
	data.dropUnusedLabels(run)
	return data, nil
}

func readTable(run *spec.Run, uses []formula.Use, why purpose) (data Data, err error) {
	err = withTable(run, namesOf(uses), func(t *table.Table, cells cells) (err error) {
		data, err = parseData(run, t, cells, uses, why)
		return err
	})
	return data, err
}

// cells is what lies below the header of a file, or of a table in memory.
type cells interface {
	Contents(table.Options) ([]table.Content, error)
	Numbers(columns []int, options table.Options) (table.Numbers, error)
}

// withTable opens the run's data. A file's header is the line that has most of the wanted names.
func withTable(run *spec.Run, wanted []string, use func(*table.Table, cells) error) error {
	var err error
	if run.Data.Table != nil {
		m := inMemory(run.Data.Table)
		err = use(m.header(), m)
	} else {
		err = withFile(run, wanted, use)
	}
	return inFile(run.Data.File, err)
}

func withFile(run *spec.Run, wanted []string, use func(*table.Table, cells) error) error {
	file, err := os.Open(run.Data.File)
	var content *io.SectionReader
	if err == nil {
		defer file.Close()
		content, err = rereadable(file)
	}
	if err != nil {
		return run.ErrorAt("data", 0, "cannot read the data: "+err.Error())
	}
	for i, name := range wanted {
		wanted[i] = cmp.Or(run.Data.Columns[name], name)
	}
	t, err := table.Open(content, wanted, table.Format{
		Sheet: run.Data.Sheet, Encoding: run.Data.Encoding, Decimal: run.Data.Decimal, Plain: run.Data.Plain,
		NoHeader: run.Data.Header != nil && !*run.Data.Header,
	})
	if err != nil {
		return err
	}
	defer t.Close()
	return use(t, t)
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

func parseData(run *spec.Run, t *table.Table, cells cells, uses []formula.Use, why purpose) (Data, error) {
	names := symbols.FirstUses(uses)
	if err := checkHeader(run, t, names, why); err != nil {
		return Data{}, err
	}
	headers, err := matchNames(run, t, cells, names, why)
	if err != nil {
		return Data{}, err
	}
	elapsed, err := elapsedColumns(run, t, why)
	if err != nil {
		return Data{}, err
	}
	options := table.Options{Missing: run.Data.Missing, Gaps: why != searching, Totals: run.Data.Totals, Elapsed: slices.Collect(maps.Values(elapsed))}
	if why == predicting {
		options.Totals = "keep" // Each row keeps its place, and none bears on another.
	}
	plan, err := planColumns(run, cells, options, headers, uses, why)
	if err != nil {
		return Data{}, err
	}
	options.Labels = plan.labels
	numbers, err := cells.Numbers(plan.places, options)
	if err != nil {
		return Data{}, err
	}
	recordOrigins(run, elapsed)
	data := Data{
		Dropped: numbers.Dropped.Len(), Reading: Reading{t.Layout, numbers.Decimal, headers},
		file: run.Data.File, lines: numbers.Lines, dropped: numbers.Dropped, remarks: numbers.Notes,
	}
	for i, cells := range numbers.Columns {
		column := Column{Name: plan.names[i], Numbers: cells}
		switch labels := plan.labels[i]; {
		case labels == nil:
		case labels.Classes:
			data.Labels = labels.Texts
		case len(labels.Texts) == 0:
			return Data{}, &table.Error{Line: t.HeaderLine, Message: fmt.Sprintf("the column %q has no label: it is empty or missing in every row", t.Header[plan.places[i]])}
		default:
			column.Labels = labels.Texts
		}
		data.Columns = append(data.Columns, column)
	}
	return data, nil
}
