package table

import (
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
	hasDates bool
}

func openWorkbook(file *io.SectionReader, wanted []string, sheet string) (*Table, error) {
	if err := checkArchive(file); err != nil {
		return nil, err
	}
	f, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxUnzippedBytes, ShortDatePattern: "yyyy-mm-dd"})
	var t *Table
	if err != nil {
		err = unreadable(err)
	} else {
		t, err = (&workbook{f, showOnlyDates(f)}).choose(wanted, sheet)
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
func (w *workbook) choose(wanted []string, given string) (*Table, error) {
	sheets := w.GetSheetList()
	if len(sheets) == 0 {
		return nil, unreadable(errors.New("it has no sheets"))
	} else if given != "" && !slices.ContainsFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, given) }) {
		return nil, errorAt(0, "data.sheet: the workbook has no sheet %q%s", given, suggest.HintOrList(given, sheets))
	}
	var best candidate
	var rivals []string
	for _, sheet := range sheets {
		if visible, _ := w.GetSheetVisible(sheet); !strings.EqualFold(sheet, given) && (given != "" || !visible) {
			continue
		}
		switch header, err := w.findHeader(sheet, wanted); {
		case err != nil:
			return nil, err
		case len(header.names) == 0:
		case rivals == nil || header.found > best.found:
			best, rivals = header, []string{sheet}
		case header.found == best.found:
			rivals = append(rivals, sheet)
		}
	}
	if len(rivals) == 0 {
		return nil, errorAt(0, "%s is empty", cmp.Or(given, "the workbook"))
	} else if len(rivals) > 1 && best.found > 0 {
		return nil, errorAt(0, "the data could be on any of the sheets %q; name one as data.sheet", rivals)
	}
	return &Table{Layout{HeaderLine: best.line, Sheet: rivals[0]}, best.names, w}, nil
}

func (w *workbook) findHeader(sheet string, wanted []string) (candidate, error) {
	var top []candidate
	cells := 0
	err := w.scan(sheet, func(line int, row []string) bool {
		top, cells = append(top, newCandidate(row, line, isRemark(row), wanted)), cells+len(row)
		return line <= maxPreamble && cells <= maxTopBytes
	})
	return likeliest(top, true), err
}

func isRemark(row []string) bool { return len(trim(row)) == 1 && comment.MatchString(row[0]) }

// A sheet's rows are not counted ahead, which would take as long as reading them.
func (w *workbook) mostRows(columns int) int { return min(excelize.TotalRows, maxNumbers/columns) }

// No cell of a sheet can slip into another column, so a row may have any length.
func (w *workbook) eachRow(t *Table, _ []int, visit func(line int, row []string) error) (err error) {
	cells := make([]string, len(t.Header))
	failure := w.scan(t.Sheet, func(line int, row []string) bool {
		clear(cells[copy(cells, row):])
		if line > t.HeaderLine && len(trim(cells)) > 0 && !isRemark(cells) {
			err = visit(line, cells)
		}
		return err == nil
	})
	return cmp.Or(err, failure)
}

// scan yields each row of a sheet: a number as it is stored, whatever its
// format shows of it, and a date as text.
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
	for line := 1; stored.Next(); line++ {
		row, err := stored.Columns(excelize.Options{RawCellValue: true})
		if err == nil && w.hasDates && shown.Next() {
			err = takeDates(row, shown)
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
