package table

import (
	"errors"
	"slices"
	"strings"
)

// maxLabels is the most different texts in a column of labels.
const maxLabels = 64

// Labels reads a column of text as the numbers 0, 1, 2… Texts that differ only
// in letter case, or that spell the same number, are one label.
type Labels struct {
	Column int
	Texts  []string // as each was first written
}

func (l *Labels) read(text string, line int) (float64, error) {
	at := slices.IndexFunc(l.Texts, func(known string) bool { return strings.EqualFold(known, text) })
	if at < 0 {
		at = slices.IndexFunc(l.Texts, func(known string) bool { return inEither(known) == inEither(text) })
	}
	if at >= 0 {
		return float64(at), nil
	}
	if len(l.Texts) == maxLabels {
		return 0, errorAt(line, "column %d has more than %d different labels, which is too many classes", l.Column+1, maxLabels)
	}
	l.Texts = append(l.Texts, strings.Clone(text))
	return float64(len(l.Texts) - 1), nil
}

// Numeric reports, for each column, whether most of its first cells are numbers,
// leaving out those that are missing.
func (t *Table) Numeric(options Options) ([]bool, error) {
	const sample = 1000
	enough, lead, rows := errors.New("enough"), make([]int, len(t.Header)), 0
	markers := options.markers()
	err := t.eachRow(t, nil, func(_ int, row []string) error {
		for c := range lead {
			if isNumber(row[c]) {
				lead[c]++
			} else if !isAmong(row[c], markers) {
				lead[c]--
			}
		}
		if rows++; rows == sample {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	}
	numeric := make([]bool, len(lead))
	for c := range lead {
		numeric[c] = lead[c] > 0
	}
	return numeric, nil
}
