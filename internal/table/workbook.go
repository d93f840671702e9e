package table

import (
	"archive/zip"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// workbook is an .xlsx file.
type workbook struct {
	*excelize.File
	archive    *zip.Reader
	hasDates   bool
	amendments map[string]amendments // of the sheets that have been looked at
}

func openWorkbook(file *io.SectionReader, wanted wantedNames, format Format) (*Table, error) {
	archive, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	f, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, ShortDatePattern: "yyyy-mm-dd"})
	var t *Table
	if err != nil {
		err = unreadable(err)
	} else {
		t, err = (&workbook{f, archive, showOnlyDates(f), map[string]amendments{}}).choose(wanted, format)
	}
	if err != nil && f != nil {
		f.Close()
	}
	return t, err
}

func unreadable(cause error) error {
	return errorAt(0, "cannot read it as a workbook (%v); save it as .xlsx or CSV", cause)
}

// choose finds the header in the given sheet, or else in the one visible sheet
// that has most of the wanted names.
func (w *workbook) choose(wanted wantedNames, format Format) (*Table, error) {
	sheets, given := w.GetSheetList(), format.Sheet
	if len(sheets) == 0 {
		return nil, unreadable(errors.New("it has no sheets"))
	} else if given != "" && !slices.ContainsFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, given) }) {
		return nil, errorAt(0, "%s.sheet: the workbook has no sheet %q%s", format.Key, given, suggest.HintOrList(given, sheets))
	}
	var best candidate
	var bestTop []candidate
	var rivals []string
	for _, sheet := range sheets {
		if visible, _ := w.GetSheetVisible(sheet); !strings.EqualFold(sheet, given) && (given != "" || !visible) {
			continue
		}
		top, err := w.top(sheet, wanted)
		if err != nil {
			return nil, err
		}
		header := likeliest(mayHoldHeader(top, format), false)
		if format.NoHeader {
			header = numberedHeader(top)
		}
		switch {
		case len(header.names) == 0:
		case rivals == nil || header.found > best.found:
			best, bestTop, rivals = header, top, []string{sheet}
		case header.found == best.found:
			rivals = append(rivals, sheet)
		}
	}
	if len(rivals) == 0 {
		return nil, errorAt(0, "%s is empty", cmp.Or(given, "the workbook"))
	} else if len(rivals) > 1 && best.found > 0 {
		return nil, errorAt(0, "the data could be on any of the sheets %q; %s", rivals, format.advise("name one as "+format.Key+".sheet", "save one in a file of its own"))
	}
	t := newTable(Layout{HeaderLine: best.line, Sheet: rivals[0]}, best, bestTop, w)
	t.staleZeros = w.amendments[t.Sheet].staleZeros
	return t, nil
}

// top returns the rows among which the header may be.
func (w *workbook) top(sheet string, wanted wantedNames) (top []candidate, err error) {
	if w.amendments[sheet], err = w.amendmentsOf(sheet); err != nil {
		return nil, unreadable(err)
	}
	cells := 0
	err = w.scan(sheet, func(line int, row []string) bool {
		top, cells = append(top, newCandidate(row, line, isRemark(row), wanted)), cells+len(row)
		return line <= maxPreamble && cells <= maxTopBytes
	})
	return top, err
}

func isRemark(row []string) bool { return len(trim(row)) == 1 && comment.MatchString(row[0]) }

// A sheet's rows are not counted ahead, which would take as long as reading them.
func (w *workbook) mostRows(columns int) int { return min(excelize.TotalRows, maxNumbers/columns) }

// No cell of a sheet can slip into another column, so a row may have any length.
func (w *workbook) eachRow(t *Table, _ []int, visit func(row) error) (err error) {
	cells := make([]string, len(t.Header))
	failure := w.scan(t.Sheet, func(line int, stored []string) bool {
		clear(cells[copy(cells, stored):])
		if line > t.HeaderLine && len(trim(cells)) > 0 && !isRemark(cells) {
			err = visit(row{line: line, cells: cells})
		}
		return err == nil
	})
	return cmp.Or(err, failure)
}

// scan yields each row of a sheet: a number as it is stored, whatever its
// format shows of it, a date as text, and a merged cell in each of its rows.
func (w *workbook) scan(sheet string, yield func(line int, row []string) bool) error {
	stored, err := w.Rows(sheet)
	if err != nil {
		return unreadable(err)
	}
	defer stored.Close()
	shown, err := w.Rows(sheet)
	if err != nil {
		return unreadable(err)
	}
	defer shown.Close()
	amendments := w.amendments[sheet]
	for line := 1; stored.Next(); line++ {
		row, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err == nil && w.hasDates && shown.Next() {
			err = w.takeDates(row, shown)
		}
		if err == nil {
			row, err = amendments.amend(line, row)
		}
		if err != nil {
			return unreadable(err)
		}
		if !yield(line, row) {
			return nil
		}
	}
	if err := stored.Error(); err != nil {
		return unreadable(err)
	}
	return nil
}
