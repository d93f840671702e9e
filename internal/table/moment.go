package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The orders of a date such as 01/02/03, as data.dates names them.
var orders = [...]string{"day-first", "month-first", "year-first"}

const dayFirst, monthFirst, yearFirst = 0, 1, 2

// moment is a date, a time or both, as a cell gives it.
type moment struct {
	dates   [len(orders)]time.Time // under each order, or zero where that makes no date
	clock   time.Duration
	offset  time.Duration // from UTC
	hasDate bool
	hasZone bool
}

// in returns the moment under an order. A time alone falls on the zero time's day.
func (m moment) in(order int) time.Time { return m.dates[order].Add(m.clock - m.offset) }

func isMoment(text string) bool {
	if !strings.ContainsAny(text, "0123456789") {
		return false
	}
	_, ok := new(momentParser).parse(text)
	return ok
}

// momentParser remembers the last date, which a logger's next row mostly has too.
type momentParser struct {
	text  string
	dates [len(orders)]time.Time
}

var compactMoment = regexp.MustCompile(`^(\d{8})[T_ ]?(\d\d)(\d\d)(\d\d)`)

func (p *momentParser) parse(text string) (m moment, ok bool) {
	if !strings.Contains(text, ":") && len(text) >= len("20060102150405") {
		text = compactMoment.ReplaceAllString(text, "$1 $2:$3:$4")
	}
	date := text
	if colon := strings.IndexByte(text, ':'); colon >= 0 {
		date = strings.TrimRight(text[:colon], "0123456789")
		m, ok = parseClock(text[len(date):])
		if !ok || date == "" {
			return m, ok
		}
		date = strings.TrimRight(date, "T_, ")
	}
	if date != p.text {
		p.text, p.dates = date, parseDate(date)
	}
	m.dates, m.hasDate = p.dates, true
	return m, m.dates != [len(orders)]time.Time{} && m.clock <= day
}

const day = 24 * time.Hour

var (
	// Dates that every order reads alike, with their parts separated by spaces.
	plainLayouts = []string{
		"2006 1 2", "2006 1", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2006 Jan 2",
		"2 Jan 06", "2Jan2006", "Jan 2006", "January 2006", "Mon 2 Jan 2006", "Monday 2 January 2006", "Monday January 2 2006",
	}
	orderedLayouts = [len(orders)][]string{{"2 1 2006", "2 1 06"}, {"1 2 2006", "1 2 06"}, {"06 1 2"}}
)

func parseDate(text string) (dates [len(orders)]time.Time) {
	parts := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("-/., ", c) })
	if len(parts) == 2 && isNumber(text) {
		return dates // 2024.5 is no month.
	}
	if len(parts) == 1 && !strings.ContainsAny(parts[0][:1], "0123456789") {
		return dates // No layout is one word that starts with a letter, and a column of labels would try them all.
	}
	spaced := strings.Join(parts, " ")
	under := func(layouts []string) time.Time {
		for _, layout := range layouts {
			if date, err := time.Parse(layout, spaced); err == nil {
				return date
			}
		}
		return time.Time{}
	}
	if date := under(plainLayouts); !date.IsZero() {
		return [...]time.Time{date, date, date}
	}
	for order, layouts := range orderedLayouts {
		dates[order] = under(layouts)
	}
	return dates
}

// customaryOrders are those in which people write a date with such separators.
func customaryOrders(text string) []int {
	switch separator := strings.TrimLeft(text, "0123456789"); {
	case strings.HasPrefix(separator, "."):
		return []int{dayFirst}
	case strings.HasPrefix(separator, "/"):
		return []int{dayFirst, monthFirst}
	}
	return []int{dayFirst, monthFirst, yearFirst}
}

var (
	clockPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\d{1,5}):([0-5]\d)(?::([0-5]\d))?(?:[.,](\d+))?[ \x{a0}\x{202f}]*(?i:([ap])\.?m\.?)? *([A-Z]*) *(?:([-+]\d\d?):?(\d\d)?)?$`)
	})

	// Hours ahead of UTC. Names that several zones have, such as CST and IST, are not here.
	zones = map[string]int{
		"": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11,
		"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
	}
)

// parseClock reads 9:05, 9:05:30.25 PM +01:00, a stopwatch's 05:30.2, or 36:00:00.
func parseClock(text string) (m moment, ok bool) {
	if plain, err := time.Parse(time.TimeOnly, text); err == nil { // The pattern is ten times slower.
		return moment{clock: plain.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC))}, true
	}
	parts := clockPattern().FindStringSubmatch(text)
	if parts == nil {
		return m, false
	}
	count := func(digits string, unit time.Duration) time.Duration {
		n, _ := strconv.Atoi(digits) // A part that is left out is 0.
		return time.Duration(n) * unit
	}
	hours, minutes, seconds, fraction, half, zone, zoneHours, zoneMinutes := parts[1], parts[2], parts[3], parts[4], parts[5], parts[6], parts[7], parts[8]
	if seconds == "" && fraction != "" {
		hours, minutes, seconds = "", hours, minutes
	}
	m.clock = count(hours, time.Hour) + count(minutes, time.Minute) + count(seconds, time.Second) + count((fraction + "000000000")[:9], 1)
	if half != "" && m.clock >= 13*time.Hour || seconds == "" && m.clock > day { // 45:30 may be minutes and seconds.
		return m, false
	}
	if half != "" {
		m.clock = m.clock%(day/2) + day/2*time.Duration(one(slices.Contains([]string{"p", "P"}, half)))
	}
	if strings.HasPrefix(zoneHours, "-") {
		zoneMinutes = "-" + zoneMinutes
	}
	ahead, ok := zones[zone]
	m.offset, m.hasZone = time.Duration(ahead)*time.Hour, zone != "" || zoneHours != ""
	if zoneHours != "" {
		m.offset, ok = count(zoneHours, time.Hour)+count(zoneMinutes, time.Minute), true
	}
	return m, ok
}
