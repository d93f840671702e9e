package table

import "errors"

// Content is what most of a column's first cells are, leaving out those that are missing.
type Content int

// The contents.
const (
	Unclear Content = iota
	Numeric
	Textual
)

// Contents has the content of each column.
func (t *Table) Contents(options Options) ([]Content, error) {
	const sample = 1000
	enough, lead, rows := errors.New("enough"), make([]int, len(t.Header)), 0
	err := t.eachRow(t, nil, func(r row) error {
		if r.fault != nil || r.commented {
			return nil
		}
		for c := range lead {
			if isNumber(r.cells[c]) || r.cells[c] == uncalculated {
				lead[c]++
			} else if !options.marksMissing(r.cells[c]) {
				lead[c]--
			}
		}
		rows++
		if rows == sample {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	contents := make([]Content, len(lead))
	for c := range lead {
		switch {
		case lead[c] > 0 || options.elapsedIn(c) != nil:
			contents[c] = Numeric
		case lead[c] < 0:
			contents[c] = Textual
		}
	}
	return contents, nil
}
