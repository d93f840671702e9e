package table

import (
	"slices"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// A workbook stores a date or a time as a number of days, which only the cell's
// format tells from any other number. A stream of rows gives no formats, so a
// workbook that has such a format is also read as it is shown.

// showOnlyDates changes the formats in memory, so that all dates and times look
// alike and nothing else looks like them. It reports whether there are any.
func showOnlyDates(f *excelize.File) (found bool) {
	const general, dateAndTime = 0, 22
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return false
	}
	custom := map[int]string{}
	if f.Styles.NumFmts != nil {
		for _, format := range f.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = format.FormatCode
		}
		f.Styles.NumFmts = nil
	}
	for _, style := range f.Styles.CellXfs.Xf {
		if id := style.NumFmtID; id != nil && isDateFormat(*id, custom) {
			*id, found = dateAndTime, true
		} else if id != nil {
			*id = general
		}
	}
	return found
}

// isDateFormat knows the built-in formats from ECMA-376, part 1, 18.8.30.
func isDateFormat(id int, custom map[int]string) bool {
	code, isCustom := custom[id]
	if !isCustom {
		return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
	}
	parser := nfp.NumberFormatParser()
	return slices.ContainsFunc(parser.Parse(code), func(section nfp.Section) bool {
		return slices.ContainsFunc(section.Items, func(token nfp.Token) bool {
			return token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes
		})
	})
}

// takeDates puts the dates of the row that is shown in place of their numbers.
func takeDates(row []string, shown *excelize.Rows) error {
	cells, err := shown.Columns()
	for i, text := range cells[:min(len(cells), len(row))] {
		if text != row[i] && dateOrTime.MatchString(text) {
			row[i] = text
		}
	}
	return err
}
