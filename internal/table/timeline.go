package table

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Elapsed reads a column of dates or times as the time since an origin.
// Reading fills in the origin and the order where they are empty.
type Elapsed struct {
	Column int
	Unit   time.Duration
	Origin string // by default the earliest in the column
	Order  string // of a date such as 01/02/03, if the column has any
}

// timeline reads an Elapsed. A first pass over the rows shows it the order of
// the dates, the earliest, and whether times pass midnight; the second gives numbers.
type timeline struct {
	*Elapsed
	table  *Table
	parser momentParser

	first    *cell
	like     moment // the first, which the others must resemble
	possible []int  // orders
	doubtful *cell  // a date that needs an order
	agrees   bool   // that date is the same under each possible order, as are all so far
	earliest [len(orders)]time.Time
	steps    steps

	settled  bool
	origin   time.Time
	previous time.Duration // the clock in the last row
	days     time.Duration // since that of the origin
}

// steps are the changes from row to row of times that have no date.
type steps struct {
	midnight              *cell         // the first time that is on a new day
	longest, overMidnight time.Duration // forwards, in a day and into the next
	back                  bool          // by less than half a day
	leap                  *cell         // the first of over half a day, either way
	stopwatch             bool          // some time is past 24:00
}

func newTimeline(t *Table, e *Elapsed) *timeline {
	l := &timeline{Elapsed: e, table: t, possible: []int{dayFirst, monthFirst, yearFirst}}
	if given := slices.Index(orders[:], e.Order); given >= 0 {
		l.possible = []int{given}
	}
	return l
}

const noMoment = "is not a date or a time such as 2024-01-31, 14:30:00 or 2024-01-31 14:30+01:00"

func (l *timeline) read(c cell) (float64, error) {
	m, ok := l.parser.parse(c.text)
	switch {
	case !ok && isNumber(c.text):
		return 0, l.table.errorIn(c, "is a plain number, not a date or a time; take the column out of data.elapsed")
	case !ok:
		return 0, l.table.refuse(c, noMoment)
	case !l.settled:
		return 0, l.survey(c, m)
	}
	if !m.hasDate && !l.steps.stopwatch && m.clock < l.previous-day/2 {
		l.days += day
	}
	l.previous = m.clock
	at := m.in(l.possible[0]).Add(l.days)
	return (float64(at.Unix()-l.origin.Unix()) + float64(at.Nanosecond()-l.origin.Nanosecond())/1e9) / l.Unit.Seconds(), nil
}

func (l *timeline) survey(c cell, m moment) error {
	isFirst := l.first == nil
	if isFirst {
		l.first, l.like, l.previous = new(c), m, m.clock
	}
	if lack := l.like.difference(m); lack != "" {
		return l.table.errorIn(c, "and %q on line %d cannot be compared: only one has %s", l.first.text, l.first.line, lack)
	}
	for order := range orders {
		if at := m.in(order); isFirst || at.Before(l.earliest[order]) {
			l.earliest[order] = at
		}
	}
	if !m.hasDate {
		l.steps.add(c, l.previous, m.clock)
		l.previous = m.clock
		return nil
	}
	return l.narrowOrders(c, m)
}

// difference names what only one of two moments has, or is empty.
func (m moment) difference(other moment) string {
	switch {
	case m.hasDate != other.hasDate:
		return "a date"
	case m.hasZone != other.hasZone:
		return "a time zone"
	}
	return ""
}

func (l *timeline) narrowOrders(c cell, m moment) error {
	if m.dates[dayFirst].Equal(m.dates[monthFirst]) && m.dates[dayFirst].Equal(m.dates[yearFirst]) {
		return nil
	}
	l.possible = slices.DeleteFunc(l.possible, func(order int) bool {
		return m.dates[order].IsZero() || l.Order == "" && !slices.Contains(customaryOrders(c.text), order)
	})
	switch {
	case len(l.possible) == 0 && l.Order != "":
		return l.table.errorIn(c, "is no %s date, which data.dates asks for", l.Order)
	case len(l.possible) == 0:
		return l.table.errorIn(c, "does not have its day and month in the order of the dates above, or in the usual one; mend it, or set data.dates")
	case l.doubtful == nil || l.agrees:
		l.doubtful = new(c)
		l.agrees = !slices.ContainsFunc(l.possible, func(order int) bool { return !m.dates[order].Equal(m.dates[l.possible[0]]) })
	}
	return nil
}

func (s *steps) add(c cell, from, to time.Duration) {
	step := to - from
	if s.leap == nil && step.Abs() > day/2 {
		s.leap = new(c)
	}
	s.stopwatch = s.stopwatch || to > day
	switch {
	case step < -day/2:
		if s.midnight == nil {
			s.midnight = new(c)
		}
		s.overMidnight = max(s.overMidnight, step+day)
	case step < 0:
		s.back = true
	default:
		s.longest = max(s.longest, step)
	}
}

// inDoubt reports whether a leap may or may not cross midnight. It does in
// rising times, if the step is then much like the others.
func (s steps) inDoubt() bool {
	return s.leap != nil && !s.stopwatch && (s.back || s.overMidnight > max(time.Hour, 2*s.longest))
}

func (s steps) passMidnight() bool { return s.overMidnight > 0 && !s.stopwatch }

// settle ends the first pass.
func (l *timeline) settle() error {
	l.settled = true
	switch {
	case l.first == nil:
		return nil
	case l.doubtful != nil && len(l.possible) > 1 && !l.agrees:
		var choices []string
		for _, order := range l.possible {
			choices = append(choices, orders[order])
		}
		return l.table.errorIn(*l.doubtful, "could have the day or the month first, and no other date tells; set data.dates to %s", strings.Join(choices, " or "))
	case l.steps.inDoubt():
		return l.table.errorIn(*l.steps.leap, "may or may not be on the same day as the time above; give each time its date")
	case l.doubtful != nil && len(l.possible) == 1:
		l.Order = orders[l.possible[0]]
	}
	if l.Origin == "" {
		l.Origin = l.earliestText()
	}
	origin, ok := l.parser.parse(l.Origin)
	if !ok || origin.hasDate && (origin.dates[dayFirst].IsZero() || !origin.dates[dayFirst].Equal(origin.dates[monthFirst])) {
		return errorAt(0, "data.origin: %q %s", l.Origin, noMoment)
	}
	if lack := l.like.difference(origin); lack != "" {
		return l.table.errorIn(*l.first, "and its data.origin, %q, cannot be compared: only one has %s", l.Origin, lack)
	}
	l.origin, l.previous = origin.in(dayFirst), origin.clock
	return nil
}

func (l *timeline) earliestText() string {
	earliest := l.earliest[l.possible[0]]
	if l.steps.passMidnight() {
		earliest = l.like.in(dayFirst)
	}
	switch {
	case l.like.hasDate && l.like.hasZone:
		return earliest.Format(time.RFC3339Nano)
	case l.like.hasDate:
		return earliest.Format(dateAndClock)
	case l.like.hasZone:
		return clockText(earliest.Sub(time.Time{})+l.like.offset) + earliest.In(time.FixedZone("", int(l.like.offset.Seconds()))).Format("Z07:00")
	}
	return clockText(earliest.Sub(time.Time{}))
}

const dateAndClock = "2006-01-02 15:04:05.999999999"

// clockText writes a time of day, or a longer time with its hours past 24.
func clockText(d time.Duration) string {
	return fmt.Sprintf("%02d:%s", d/time.Hour, time.Time{}.Add(d).Format("04:05.999999999"))
}

func (l *timeline) notes() []string {
	if !l.steps.passMidnight() {
		return nil
	}
	return []string{fmt.Sprintf("the times in the column %q pass midnight, first at %q on line %d", l.table.Header[l.Column], l.steps.midnight.text, l.steps.midnight.line)}
}
