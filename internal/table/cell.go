package table

import (
	"fmt"

	"github.com/xuri/excelize/v2"
)

// cell is a text and its place. A column counts from 0.
type cell struct {
	text         string
	line, column int
}

// errorIn returns an error that names and quotes a cell, and goes on as the format says.
func (t *Table) errorIn(c cell, format string, args ...any) error {
	place := fmt.Sprint("column ", c.column+1)
	if t.Sheet != "" {
		letters, _ := excelize.ColumnNumberToName(c.column + 1) // The column is one of a sheet.
		place = fmt.Sprintf("sheet %q, row %d, column %s", t.Sheet, c.line, letters)
	}
	return errorAt(c.line, "%s (%q): %.40q %s", place, t.Header[c.column], c.text, fmt.Sprintf(format, args...))
}

// refuse returns the error for a cell that cannot be read. It gives the fault, unless it knows a likelier cause.
func (t *Table) refuse(c cell, fault string) error {
	switch {
	case c.text == uncalculated:
		c.text = "0"
		return t.errorIn(c, "stands in for a formula that was never calculated; open the workbook in a spreadsheet, recalculate it and save it")
	case c.text == ditto:
		return t.errorIn(c, "is a ditto mark; write the value out")
	case isUndecoded(c.text):
		return t.errorIn(c, "cannot be decoded; %s", t.format.encodingAdvice())
	}
	return t.errorIn(c, "%s; if it marks a missing value, %s", fault, t.format.advise("list it under data.missing", "leave the cell empty"))
}
