package dataset

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
)

// Computed is a column that is written beside the data.
type Computed struct {
	heading string
	rows    func(from, to int) []float64
	labels  []string // if the numbers count through them; each is a cell already
	needs   []Column
	hasGaps bool // NaN is no value, and not a fault
}

// BlockColumn has the numbers that rows gives for each block.
func BlockColumn(heading string, rows func(from, to int) []float64) Computed {
	return Computed{heading: heading, rows: rows}
}

// SeriesColumn is a formula in each row, at these values of the variables.
func SeriesColumn(heading string, s formula.Series, values []float64) Computed {
	return BlockColumn(heading, func(from, to int) []float64 { return s.Rows(values, from, to) })
}

// NumberColumn has a number for each row.
func NumberColumn(heading string, numbers []float64) Computed {
	return BlockColumn(heading, func(from, to int) []float64 { return numbers[from:to] })
}

// LabelColumn has the label that each row's number counts to.
func LabelColumn(heading string, numbers []float64, labels []string) Computed {
	c := NumberColumn(heading, numbers)
	for _, label := range labels {
		c.labels = append(c.labels, textCell(label))
	}
	return c
}

// Needing makes the column empty in each row that lacks a value in one of some columns.
func (c Computed) Needing(columns []Column) Computed {
	c.needs = columns
	return c
}

// WithGaps makes the column empty wherever it is NaN.
func (c Computed) WithGaps() Computed {
	c.hasGaps = true
	return c
}

func (c Computed) appendCell(line []byte, x float64) []byte {
	if c.hasGaps && math.IsNaN(x) {
		return line
	}
	if c.labels != nil {
		return append(line, c.labels[int(x)]...)
	}
	return strconv.AppendFloat(line, x, 'g', -1, 64)
}

// WriteCSV writes the data and further columns. In a row that lacks a value, NaN is an empty cell.
func WriteCSV(to io.Writer, data Data, further ...Computed) error {
	var columns []Computed
	for i, c := range data.Columns {
		if i == 0 || data.Columns[i-1].Name != c.Name { // Otherwise these are the labels that the numbers before also are.
			columns = append(columns, LabelColumn(c.Name, c.Numbers, c.Labels))
		}
	}
	columns = append(columns, further...)
	out, block := bufio.NewWriter(to), make([][]float64, len(columns))
	fmt.Fprintln(out, headerOf(columns))
	for from, to := range data.Blocks {
		for k, c := range columns {
			block[k] = c.rows(from, to)
		}
		for row := range to - from {
			line, incomplete := out.AvailableBuffer(), lacks(data.Columns, from+row)
			for k, c := range columns {
				if x := block[k][row]; !incomplete || !math.IsNaN(x) && !lacks(c.needs, from+row) {
					line = c.appendCell(line, x)
				}
				line = append(line, ',')
			}
			line[len(line)-1] = '\n'
			if _, err := out.Write(line); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

func headerOf(columns []Computed) string {
	var cells []string
	taken := Headings{}
	for _, c := range columns {
		cells = append(cells, textCell(taken.Add(c.heading)))
	}
	return strings.Join(cells, ",")
}

// Headings are those that a file has so far.
type Headings map[string]bool

// Add returns a heading with as many underscores at its end as make it unlike those before it.
func (h Headings) Add(heading string) string {
	for h[AsText(heading)] {
		heading += "_"
	}
	h[AsText(heading)] = true
	return heading
}

// AsText keeps a spreadsheet from taking a cell for a formula of its own.
func AsText(cell string) string {
	if strings.IndexAny(cell, "=+-@\t\r") != 0 {
		return cell
	}
	_, err := strconv.ParseFloat(cell, 64)
	if err == nil && strings.Trim(cell, "0123456789+-.eE") == "" { // To a spreadsheet, -inf is a formula.
		return cell
	}
	return "'" + cell
}

// textCell is AsText, quoted if need be.
func textCell(label string) string {
	var cell strings.Builder
	_ = csv.NewWriter(&cell).WriteAll([][]string{{AsText(label)}}) // A builder takes anything.
	return strings.TrimSuffix(cell.String(), "\n")
}
