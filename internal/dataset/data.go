// Package dataset binds a table to the names that a run's formulas use, and writes rows back as CSV.
package dataset

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/table"
)

// Data is the part of a table that the formulas use.
type Data struct {
	Columns  []Column // best end to end in one array, which formulas then share
	Dropped  int      // rows with a missing value
	Filtered int      // rows that data.where left out
	Reading  Reading

	Labels  []string // that a classification's target counts through
	Skipped []string // headers of the columns that a discovery passed over
	Source  string   // of an objective in OpenCL C

	// These stay in the process that read the file.
	file    string      // "" for a table in memory, whose lines are its rows, from 1
	lines   table.Lines // of each row
	dropped table.Lines // of the rows with a missing value
	remarks []string    // on other lines that were left out, and on what was assumed
}

// Column is a column under the name that formulas know it by.
type Column struct {
	Name    string
	Numbers []float64

	// Labels, in the order of their first rows, make it a column of labels: each number is then an index into them.
	// A table's column that serves both as labels and as numbers is two of these, under one name.
	Labels []string
}

// Reading is how a data file was understood.
type Reading struct {
	table.Layout
	Decimal string
	Headers []Header // also of the columns that only data.where uses
}

// Header is what a name was matched with.
type Header struct {
	Name, Text string
	Column     int // from 1
}

// Rows is the length of each column.
func (d Data) Rows() int {
	if len(d.Columns) == 0 {
		return 0
	}
	return len(d.Columns[0].Numbers)
}

// Place says where a row, counted from 0, is in the data file, for a message.
func (d Data) Place(row int) string {
	if lines := d.lines.Len(); lines > 0 {
		row %= lines // ForEachLabel repeats them.
	}
	switch line := d.lines.At(row); {
	case line == 0:
		return fmt.Sprintf("row %d of the data", row+1)
	case d.file == "":
		return fmt.Sprintf("row %d of the data", line)
	case d.Reading.Sheet != "":
		return fmt.Sprintf("row %d of sheet %q in %s", line, d.Reading.Sheet, filepath.Base(d.file))
	default:
		return fmt.Sprintf("line %d of %s", line, filepath.Base(d.file))
	}
}

// Bytes yields the numbers as little-endian float64, at most 512 KiB at a time.
// Each part overwrites the last.
func (c Column) Bytes(yield func([]byte) bool) {
	var part []byte
	for numbers := range slices.Chunk(c.Numbers, 64<<10) {
		part = part[:0]
		for _, x := range numbers {
			part = binary.LittleEndian.AppendUint64(part, math.Float64bits(x))
		}
		if !yield(part) {
			return
		}
	}
}

// Check refuses columns that are empty or differ in length.
func (d Data) Check() error {
	for _, column := range d.Columns {
		if len(column.Numbers) == 0 || len(column.Numbers) != d.Rows() {
			return errors.New("the columns of the data are empty or differ in length")
		}
	}
	return nil
}

// Notes says what was left out of the file, and what was assumed of it.
func (d Data) Notes() (notes []string) {
	if len(d.Skipped) > 0 {
		notes = append(notes, fmt.Sprintf("columns of text, or with no name, are no inputs: %.200s", fmt.Sprintf("%q", d.Skipped)))
	}
	if d.Filtered > 0 {
		notes = append(notes, fmt.Sprintf("data.where left out %d row(s) of the data; %d were used", d.Filtered, d.Rows()))
	}
	if d.Dropped > 0 {
		notes = append(notes, fmt.Sprintf("%d row(s) of the data have a missing value and were left out%s; %d were used", d.Dropped, d.nameLines(d.dropped), d.Rows()))
	}
	return append(notes, d.remarks...)
}

// nameLines names some rows in brackets, to follow a note.
func (d Data) nameLines(lines table.Lines) string {
	switch {
	case lines.Len() == 0:
		return ""
	case d.file == "":
		return fmt.Sprintf(" (row %v)", lines)
	}
	return " (" + d.Reading.Name(lines) + ")"
}

// blockRows is how many rows of a computed column are in memory at a time.
const blockRows = 4096

// Blocks yields the ends of each block of rows.
func (d Data) Blocks(yield func(from, to int) bool) {
	for from := 0; from < d.Rows(); from += blockRows {
		if !yield(from, min(from+blockRows, d.Rows())) {
			return
		}
	}
}

// Only returns the columns that are used. Of one that is there both as numbers and as labels, it has the forms that are used.
func (d Data) Only(uses []formula.Use) []Column {
	type form struct {
		name     string
		isLabels bool
	}
	present, used := map[form]bool{}, map[form]bool{}
	for _, c := range d.Columns {
		present[form{c.Name, c.Labels != nil}] = true
	}
	for _, use := range uses {
		numbers, labels := form{use.Name, false}, form{use.Name, true}
		used[numbers] = used[numbers] || use.As != formula.AsText || !present[labels]
		used[labels] = used[labels] || use.As != formula.AsNumber || !present[numbers]
	}
	return slices.DeleteFunc(slices.Clone(d.Columns), func(c Column) bool { return !used[form{c.Name, c.Labels != nil}] })
}
