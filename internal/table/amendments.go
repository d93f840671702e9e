package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// uncalculated stands for the 0 that a writer saved in place of a formula's value.
const uncalculated = "=uncalculated"

type position struct{ line, column int } // a column counts from 0

// merge is a range of cells that shows the value of its first.
type merge struct {
	from, to position
	value    string
}

// amendments correct a sheet's rows as they are streamed. Excelize reports
// merges and formulas only after loading a whole sheet, so they are read here.
type amendments struct {
	merges       []merge       // by their first lines
	placeholders []position    // formulas of the columns in which all were saved as 0, in the order of the sheet
	staleZeros   map[int]Lines // by column, formulas saved as 0 beside others that have values
	open         []merge       // those that reach the current row
}

// amend takes the rows in order, and uses up the amendments.
func (a *amendments) amend(line int, cells []string) ([]string, error) {
	for ; len(a.placeholders) > 0 && a.placeholders[0].line <= line; a.placeholders = a.placeholders[1:] {
		if at := a.placeholders[0]; at.line == line && at.column < len(cells) {
			cells[at.column] = uncalculated
		}
	}
	a.open = slices.DeleteFunc(a.open, func(m merge) bool { return m.to.line < line })
	for ; len(a.merges) > 0 && a.merges[0].from.line <= line; a.merges = a.merges[1:] {
		m := a.merges[0]
		m.value = cellAt(cells, m.from.column)
		a.open = append(a.open, m)
	}
	covered := 0
	for _, m := range a.open {
		covered += m.to.column - m.from.column + 1
		if covered > maxColumns {
			return nil, errors.New("its merged cells overlap")
		}
		hidden := m.from.column + one(m.from.line == line)
		clear(cells[min(hidden, len(cells)):min(m.to.column+1, len(cells))])
	}
	if len(a.open) == 0 || len(trim(cells)) == 0 {
		return cells, nil // A row with no cell of its own only makes the one above taller.
	}
	for _, m := range a.open {
		cells = append(cells, make([]string, max(0, m.from.column+1-len(cells)))...)
		cells[m.from.column] = m.value
	}
	return cells, nil
}

// amendmentsOf reads a sheet's part of the archive, unless a quick look finds no need.
func (w *workbook) amendmentsOf(sheet string) (amendments, error) {
	name, err := w.partOf(sheet)
	if err != nil {
		return amendments{}, err
	}
	stale := w.WorkBook.CalcPr != nil && w.WorkBook.CalcPr.FullCalcOnLoad != nil && *w.WorkBook.CalcPr.FullCalcOnLoad
	needed, err := readPart(w.archive, name, func(part io.Reader) (bool, error) { return needsAmending(part, stale), nil })
	if err != nil || !needed {
		return amendments{}, err
	}
	return readPart(w.archive, name, func(part io.Reader) (amendments, error) { return readAmendments(part, stale) })
}

func readPart[T any](archive *zip.Reader, name string, read func(io.Reader) (T, error)) (none T, err error) {
	at := slices.IndexFunc(archive.File, func(part *zip.File) bool {
		return strings.HasSuffix(strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/")), strings.ToLower(name))
	})
	if at < 0 {
		return none, errors.New("it lacks the part " + name)
	}
	part, err := archive.File[at].Open()
	if err != nil {
		return none, err
	}
	defer part.Close()
	return read(part)
}

// partOf returns the end of the name that a sheet has in the archive.
func (w *workbook) partOf(sheet string) (string, error) {
	return readPart(w.archive, "workbook.xml.rels", func(part io.Reader) (string, error) {
		var parts struct {
			Relationship []struct {
				ID     string `xml:"Id,attr"`
				Target string `xml:",attr"`
			}
		}
		err := xml.NewDecoder(part).Decode(&parts)
		for _, s := range w.WorkBook.Sheets.Sheet {
			for _, r := range parts.Relationship {
				if s.Name == sheet && s.ID == r.ID {
					return path.Clean("/" + strings.ReplaceAll(r.Target, `\`, "/"))[1:], nil
				}
			}
		}
		return "", cmp.Or(err, errors.New("it lacks the sheet "+sheet))
	})
}

// needsAmending looks for the tag of a merge or a stale formula, twenty times faster than a parser.
// Stale says that the workbook asks to be calculated when it is opened.
func needsAmending(part io.Reader, stale bool) bool {
	for tags := bufio.NewReader(part); ; {
		tag, err := tags.ReadSlice('>')
		if bytes.HasSuffix(tag, []byte("mergeCells>")) || stale && bytes.HasSuffix(tag, []byte("f>")) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
}

// readAmendments lists the merges. If the workbook asks to be calculated when it
// is opened, it also lists the formulas that were saved as 0.
func readAmendments(part io.Reader, stale bool) (a amendments, err error) {
	var at position
	var isFormula, inValue bool
	calculated := map[int]bool{}
	for decoder := xml.NewDecoder(part); err == nil; {
		var token xml.Token
		token, err = decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			inValue = token.Name.Local == "v"
			switch token.Name.Local {
			case "row":
				at = positionOf("A"+attribute(token, "r"), position{line: at.line + 1})
				at.column = -1
			case "c":
				at, isFormula = positionOf(attribute(token, "r"), position{at.line, at.column + 1}), false
			case "f":
				isFormula = stale
			case "mergeCell":
				a.addMerge(attribute(token, "ref"))
			}
		case xml.EndElement:
			inValue = false
		case xml.CharData:
			if inValue && isFormula && inEither(string(token)) == 0 {
				a.placeholders = append(a.placeholders, at)
			} else if inValue && isFormula {
				calculated[at.column] = true
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return a, err
	}
	a.staleZeros = map[int]Lines{}
	for _, at := range a.placeholders {
		if lines := a.staleZeros[at.column]; calculated[at.column] && at.line > lines.last {
			lines.Add(at.line)
			a.staleZeros[at.column] = lines
		}
	}
	a.placeholders = slices.DeleteFunc(a.placeholders, func(at position) bool { return calculated[at.column] })
	slices.SortFunc(a.merges, func(a, b merge) int { return a.from.line - b.from.line })
	return a, nil
}

func (a *amendments) addMerge(reference string) {
	from, to, _ := strings.Cut(reference, ":")
	m := merge{from: positionOf(from, position{}), to: positionOf(to, position{})}
	if m.from.line > 0 && m.from.line <= m.to.line && m.from.column <= m.to.column {
		a.merges = append(a.merges, m)
	}
}

// positionOf reads a reference such as B7, which a file may leave out.
func positionOf(reference string, otherwise position) position {
	column, line, err := excelize.CellNameToCoordinates(reference)
	if err != nil {
		return otherwise
	}
	return position{line, column - 1}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
