package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// row is a line below the header, or several that a quoted cell joins.
type row struct {
	line      int
	cells     []string // trimmed; one for each column, unless it has a fault or is commented
	fault     error    // why its cells cannot be matched with the columns
	commented bool
	quotedRow *row // a line that looks like a row, but ends a quoted cell of this one
}

func (r row) isEmpty() bool { return r.first() < 0 }

// first is the first column that is not empty, or -1.
func (r row) first() int {
	return slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
}

func (r row) values() (count int) {
	for _, cell := range r.cells {
		count += one(isValue(cell))
	}
	return count
}

func (r row) text() string { return strings.Join(trim(r.cells), " ") }

// isValue reports whether a cell holds a number, a date or a time.
func isValue(cell string) bool { return isNumber(cell) || isMoment(cell) || cell == uncalculated }

// omission is the lines that were left out for one reason.
type omission struct {
	lines   Lines
	example string // from the first
}

func (o *omission) add(r row) {
	if o.lines.Len() == 0 {
		o.example = r.text()
	}
	o.lines.Add(r.line)
}

// pass is one reading of a table's rows into columns.
type pass struct {
	*reading
	lines, dropped                    Lines
	text, commented, quoted, summedUp omission
	values                            []float64  // of the current row
	texts                             [][]string // of the rows that are kept
	started                           bool       // a row with a value has been read
	interruption                      error      // of text below such a row; it is an error if another follows, and else a footer
	keyFault                          error      // of the first line that was taken for a key and a value, in case all are
}

func (p *pass) visit(r row) error {
	if r.quotedRow != nil {
		p.quoted.add(*r.quotedRow)
	}
	switch {
	case r.commented:
		if p.hasValue(r) && (len(r.cells) >= len(p.table.Header) || p.hasAllValues(r)) {
			p.commented.add(r)
		}
		return nil
	case p.totals.leavesOut(r.line):
		p.summedUp.add(r)
		return nil
	case p.settings.leavesOut(r):
		p.text.add(r)
		return nil
	}
	err := r.fault
	if err == nil {
		err = p.readValues(r)
	}
	switch {
	case err == nil:
		return p.keep(r)
	case p.table.format.Plain:
		return err
	case p.totals.isLabelled(r):
		p.summedUp.add(r)
	case p.isText(r):
		p.passOverText(r, err)
	case p.isKeyAndValue(r):
		p.passOverText(r, err)
		p.keyFault = cmp.Or(p.keyFault, err)
	default:
		return err
	}
	return nil
}

func (p *pass) hasValue(r row) bool {
	return slices.ContainsFunc(p.columns, func(c int) bool { return isValue(cellAt(r.cells, c)) })
}

func (p *pass) hasAllValues(r row) bool {
	return !slices.ContainsFunc(p.columns, func(c int) bool { return !isValue(cellAt(r.cells, c)) && !p.isLabel(c) })
}

// readValues reads the used cells, except labels: keep reads those, so that a line of text adds no label.
func (p *pass) readValues(r row) (err error) {
	for i, c := range p.columns {
		x := math.NaN()
		switch {
		case p.labels[i] != nil || p.marksMissing(r.cells[c]):
		case p.timelines[i] != nil:
			x, err = p.timelines[i].read(cell{r.cells[c], r.line, c})
		default:
			x, err = p.numbers.read(cell{r.cells[c], r.line, c})
			if slices.Contains(p.codes, x) {
				x = math.NaN()
			}
		}
		if err != nil {
			return err
		}
		p.values[i] = x
	}
	return nil
}

func (p *pass) keep(r row) (err error) {
	rows, room, present := p.lines.Len(), len(p.all)/len(p.columns), 0
	if rows == room {
		return tooManyNumbers()
	}
	for i, c := range p.columns {
		x := p.values[i]
		if labels := p.labels[i]; labels != nil && !labels.isMissing(r.cells[c], p.Options) {
			if x, err = labels.read(p.table, cell{r.cells[c], r.line, c}); err != nil {
				return err
			}
		}
		p.all[i*room+rows] = x
		present += one(!math.IsNaN(x))
	}
	if present > 0 && p.interruption != nil {
		return p.interruption
	}
	p.started = p.started || present > 0
	p.settings.watch(r)
	p.totals.watch(r, p.values, present == len(p.columns))
	if present == len(p.columns) || p.Gaps {
		p.lines.Add(r.line)
		for i, c := range p.Texts {
			p.texts[i] = append(p.texts[i], strings.Clone(r.cells[c]))
		}
	} else {
		p.dropped.Add(r.line)
	}
	return nil
}

// notes names the lines that were left out, but for those with a missing value.
func (p *pass) notes() (notes []string) {
	var above omission
	for _, r := range p.table.above {
		if p.hasAllValues(r) {
			above.add(r)
		}
	}
	for _, kind := range []struct {
		omission
		what string
	}{
		{above, "row(s) of numbers above the data's header"},
		{p.text, "line(s) of text in the data"},
		{p.commented, `row(s) of the data that start with "#"`},
		{p.quoted, "line(s) that look like rows, but end a quoted cell,"},
		{p.summedUp, "row(s) of the data that sum up others"},
	} {
		if kind.lines.Len() > 0 {
			notes = append(notes, fmt.Sprintf("%d %s were left out: %s, starting %.40q", kind.lines.Len(), kind.what, p.table.Name(kind.lines), kind.example))
		}
	}
	return notes
}
