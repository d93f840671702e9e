package dataset

import (
	"bufio"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/skerry-ea/skerry/internal/table"
	"github.com/skerry-ea/skerry/spec"
)

// readMatrices gives each matrix of the run the numbers of its file, unless it has
// them already. It returns notes on the lines that it left out.
func readMatrices(run *spec.Run) (notes []string, err error) {
	room := spec.MaxMatrixNumbers
	for _, d := range run.Matrices() {
		if len(d.Matrix.Numbers) == 0 {
			m, err := readMatrix(run, d, room)
			if err != nil {
				return nil, err
			}
			d.Matrix.Numbers, d.Matrix.Columns, notes = m.Numbers, m.Columns, append(notes, m.Notes...)
			if m.Columns == 1 || m.Columns == len(m.Numbers) {
				d.Matrix.Columns = 0
			}
		}
		room -= len(d.Matrix.Numbers)
	}
	return notes, nil
}

func readMatrix(run *spec.Run, d spec.Definition, limit int) (table.Matrix, error) {
	key, m := "let."+d.Name, d.Matrix
	file, err := os.Open(m.File)
	var content *io.SectionReader
	if err == nil {
		defer file.Close()
		content, err = rereadable(file)
	}
	if err != nil {
		return table.Matrix{}, run.ErrorAt(key+".file", 0, "cannot read the matrix: "+err.Error())
	}
	matrix, err := table.ReadMatrix(content, table.Format{Key: key, Sheet: m.Sheet, Encoding: m.Encoding, Decimal: m.Decimal}, m.Header, limit)
	return matrix, inFile(m.File, err)
}

// inFile says which file a table's error is in.
func inFile(path string, err error) error {
	if fault, ok := errors.AsType[*table.Error](err); ok {
		return &spec.Error{File: path, Line: fault.Line, Message: fault.Message}
	}
	return err
}

// WriteMatrix writes a matrix as CSV, and an array as one column.
func WriteMatrix(to io.Writer, m *spec.Matrix) error {
	out := bufio.NewWriter(to)
	for row := range slices.Chunk(m.Numbers, max(1, m.Columns)) {
		line := out.AvailableBuffer()
		for _, x := range row {
			line = append(strconv.AppendFloat(line, x, 'g', -1, 64), ',')
		}
		line[len(line)-1] = '\n'
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}
