package terminal

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/skerry-ea/skerry/internal/digits"
	"github.com/skerry-ea/skerry/spec"
)

// writeValue gives each number a line of its own, except that a plain array with no intervals is written as one list.
func writeValue(to io.Writer, v spec.Value, standardErrors []float64, intervals spec.Intervals, declared spec.Variable) {
	texts, hasIntervals := make([]string, min(len(v.Numbers), mostElements)), false
	for i := range texts {
		texts[i] = elementText(v, i, standardErrors, declared)
		if interval, found := intervals.Of(v.ElementName(i)); found && !v.IsText() {
			texts[i], hasIntervals = texts[i]+"\t95%: "+digits.Interval(interval, v.Numbers[i], standardErrorAt(standardErrors, i)), true
		}
	}
	if v.IsArray && !v.IsPerLabel() && !hasIntervals {
		fmt.Fprintf(to, "%s\t%s\n", Printable(v.Name), arrayText(texts, len(v.Numbers)))
		return
	}
	for i, text := range texts {
		fmt.Fprintf(to, "%s\t%s\n", Printable(v.ElementName(i)), text)
	}
	if left := len(v.Numbers) - len(texts); left > 0 {
		fmt.Fprintf(to, "\t… and %d more in result.json\n", left)
	}
}

const (
	mostElements = 100 // of an array that are shown
	columnWidth  = 66  // of an array or a formula, which leaves a terminal room for the columns before it
)

// arrayText wraps the first elements of an array of the given length. Each further line starts with a tab.
func arrayText(elements []string, length int) string {
	if left := length - len(elements); left > 0 {
		elements = append(elements, fmt.Sprintf("… and %d more in result.json", left))
	}
	var lines []string
	line := ""
	for _, element := range elements {
		switch {
		case line == "":
			line = element
		case utf8.RuneCountInString(line+", "+element) > columnWidth:
			lines, line = append(lines, line), element
		default:
			line += ", " + element
		}
	}
	return "[" + strings.Join(append(lines, line), ",\n\t ") + "]"
}

// elementText is the ith element of a value, with its standard error if it has one.
func elementText(v spec.Value, i int, standardErrors []float64, declared spec.Variable) string {
	if v.IsText() {
		return Printable(v.Text(i))
	}
	return digits.WithError(v.Numbers[i], standardErrorAt(standardErrors, i), declared)
}

// standardErrorAt is NaN for an element that has none.
func standardErrorAt(standardErrors []float64, i int) float64 {
	if i < len(standardErrors) {
		return standardErrors[i]
	}
	return math.NaN()
}

func byName(variables []spec.Variable) map[string]spec.Variable {
	declared := map[string]spec.Variable{}
	for _, v := range variables {
		declared[v.Name] = v
	}
	return declared
}
