package formula

import (
	"fmt"
	"regexp"
	"strings"
)

// CommaAdvice is for a user who may have written a comma inside a number.
const CommaAdvice = "a number has no thousands separator, and its decimal mark is a point"

var (
	// oneNumber matches thousands, as in 1,000.5 or 1,00,000, and a decimal comma, as in 0,5 or 1.000,5.
	oneNumber = regexp.MustCompile(`^[-+−–]?(?:[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d*)?|(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+),\d+(?:[eE][-+−–]?\d+)?)$`)
	// padded matches a number that starts with a needless zero.
	padded = regexp.MustCompile(`^[-+−–]?0\d[\d.eE+-]*$`)
)

// CheckCommas refuses a list in which a comma may be part of a number, and says
// at which item. The items are as typed, with any space after the comma before.
//
// [1,2,3] and [0,100] are plain lists. A list is suspect if a comma is followed by
// a needless zero, as in [1,000]; or, bySpacing, if some of its commas have a space
// after them and all the others could be inside a number, as in [0,5, 1,5].
func CheckCommas(items []string, bySpacing bool) (at int, err error) {
	var runs []int // where each run of items with no space between them starts
	for i, item := range items {
		if i == 0 || item == "" || item[0] < '0' || item[0] > '9' {
			runs = append(runs, i)
		}
	}
	spaced := false
	for _, i := range runs[min(1, len(runs)):] {
		// A line break after a comma is no sign of how the list is spaced.
		spaced = spaced || strings.HasPrefix(items[i], " ") && !strings.HasPrefix(strings.TrimLeft(items[i], " "), "\n")
	}
	suspect, allSuspect := "", true
	for k, from := range runs {
		to := len(items)
		if k+1 < len(runs) {
			to = runs[k+1]
		}
		if to == from+1 {
			continue
		}
		for i := from + 1; i < to && !padded.MatchString(strings.TrimSpace(items[from])); i++ {
			if padded.MatchString(strings.TrimSpace(items[i])) {
				return i - 1, commaError(items[i-1] + "," + items[i])
			}
		}
		switch run := strings.TrimSpace(strings.Join(items[from:to], ",")); {
		case !oneNumber.MatchString(run):
			allSuspect = false
		case suspect == "":
			suspect, at = run, from
		}
	}
	if bySpacing && spaced && allSuspect && suspect != "" {
		return at, commaError(suspect)
	}
	return 0, nil
}

func commaError(text string) error {
	return fmt.Errorf("%.40q may be one number or several: %s; between numbers, put a space after the comma", strings.TrimSpace(text), CommaAdvice)
}
