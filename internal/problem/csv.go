package problem

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/formula"
)

// WriteResiduals writes a fit's rows as CSV: the columns that it uses, the
// response, the model and their difference.
func (p *Problem) WriteResiduals(to io.Writer, values []float64) error {
	return writeCSV(to, p.Data,
		seriesColumn("observed", p.fit.response, values), seriesColumn("fitted", p.fit.model, values), seriesColumn("residual", p.fit.residual, values))
}

// computed is a column that is written beside the data.
type computed struct {
	heading string
	rows    func(from, to int) []float64
	labels  []string // if the numbers count through them; each is a cell already
}

func seriesColumn(heading string, s formula.Series, values []float64) computed {
	return computed{heading: heading, rows: func(from, to int) []float64 { return s.Rows(values, from, to) }}
}

func numberColumn(heading string, numbers []float64) computed {
	return computed{heading: heading, rows: func(from, to int) []float64 { return numbers[from:to] }}
}

func (c computed) appendCell(line []byte, x float64) []byte {
	if c.labels != nil {
		return append(line, c.labels[int(x)]...)
	}
	return strconv.AppendFloat(line, x, 'g', -1, 64)
}

// writeCSV writes the data and further columns, which are empty in a row that lacks a value.
func writeCSV(to io.Writer, data Data, further ...computed) error {
	var columns []computed
	for _, c := range data.Columns {
		columns = append(columns, numberColumn(c.Name, c.Numbers))
	}
	columns = append(columns, further...)
	out, block := bufio.NewWriter(to), make([][]float64, len(columns))
	fmt.Fprintln(out, headerOf(columns))
	for from, to := range data.blocks {
		for k, c := range columns {
			block[k] = c.rows(from, to)
		}
		for row := range to - from {
			line, complete := out.AvailableBuffer(), true
			for k, c := range columns {
				if isData := k < len(data.Columns); isData && math.IsNaN(block[k][row]) {
					complete = false
				} else if isData || complete {
					line = c.appendCell(line, block[k][row])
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

// headerOf adds underscores to a heading until it is unlike those before it.
func headerOf(columns []computed) string {
	var cells []string
	for _, c := range columns {
		for slices.Contains(cells, textCell(c.heading)) {
			c.heading += "_"
		}
		cells = append(cells, textCell(c.heading))
	}
	return strings.Join(cells, ",")
}

// textCell quotes a label if need be, and keeps a spreadsheet from taking it for a formula of its own.
func textCell(label string) string {
	if _, notNumber := strconv.ParseFloat(label, 64); notNumber != nil && strings.IndexAny(label, "=+-@") == 0 {
		label = "'" + label
	}
	var cell strings.Builder
	_ = csv.NewWriter(&cell).WriteAll([][]string{{label}}) // A builder takes anything.
	return strings.TrimSuffix(cell.String(), "\n")
}
