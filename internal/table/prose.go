package table

import (
	"regexp"
	"slices"
	"sync"
)

// isText tells units, a logger's settings or a footer from a row of data with a fault.
func (p *pass) isText(r row) bool {
	first, values, filled := r.first(), r.values(), len(trim(r.cells))
	isSentence := r.fault != nil && p.table.Separator == ' ' && 2*values <= filled
	inPreamble := !p.started && p.text.lines.Len() > 0
	switch {
	case !p.started && (r.isUnits() || p.isCount(r)):
		return true
	case isValue(r.cells[first]):
		return isSentence && 2*values < filled && !p.hasAllValues(r)
	case values == 0:
		return slices.ContainsFunc(p.columns, func(c int) bool { return !quantity().MatchString(cellAt(r.cells, c)) && !p.isLabel(c) })
	case isSentence, namesSetting(r.cells[first]):
		return true
	case r.fault != nil, p.interruption != nil:
		return values < len(p.columns)
	}
	return slices.Contains(p.columns, first) && (inPreamble || filled < len(p.table.Header)) && values < len(p.columns)
}

// isKeyAndValue finds a line such as "Interval,10" or "2024-01-01 12:00,Stopped"
// in a file of two columns, where it is as wide as a row.
func (p *pass) isKeyAndValue(r row) bool {
	if len(p.table.Header) != 2 || len(r.cells) != 2 || !slices.Contains(p.columns, 0) || p.isLabel(0) {
		return false
	}
	return startsWithWord().MatchString(r.cells[0]) && !isValue(r.cells[0]) ||
		isMoment(r.cells[0]) && !isNumber(r.cells[0]) && p.elapsedIn(0) == nil && startsWithWord().MatchString(r.cells[1])
}

var startsWithWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\pL{3}`)
})

// quantity matches "4 kg", which is data with a fault, but not the units "1/s" and "10^3 m".
var quantity = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+<>]?\d[\d.,]*(?: ?[\pL°].*)?$`)
})

var siUnit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\[(]?[pnµμumckMG]?(?:[mgsAKNJWVLΩ%]|mol|Hz|Pa|°C)(?:[/^·*²³)\]].*)?$`)
})

// isUnits reports whether a line has only SI units and "1", the unit of a pure number.
func (r row) isUnits() bool {
	return r.fault == nil && !slices.ContainsFunc(r.cells, func(cell string) bool { return cell != "" && cell != "1" && !siUnit().MatchString(cell) })
}

// isCount reports whether a line is a lone cell in a file with no header, as the number of its rows is.
func (p *pass) isCount(r row) bool {
	return p.table.HeaderLine == 0 && r.fault != nil && len(r.cells) == 1
}

// passOverText allows text above the first row of data and below the last.
// Between rows it may start another table, or mark a missing value.
func (p *pass) passOverText(r row, fault error) {
	p.text.add(r)
	switch {
	case !p.started || p.interruption != nil:
	case slices.Equal(r.cells, p.table.Header):
		p.interruption = errorAt(r.line, `the header is repeated here, so another table may start; if the rows belong together, delete this line or start it with "# "`)
	case r.fault != nil:
		p.interruption = errorAt(r.line, `%.40q stands between rows of data; if they belong together, delete this line or start it with "# "`, r.text())
	default:
		p.interruption = fault
	}
}
