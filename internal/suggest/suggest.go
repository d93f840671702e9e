// Package suggest finds the word that a user probably meant.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Hint returns ` (did you mean "near"?)` for the known word nearest to word,
// or nothing if none is near.
func Hint(word string, known []string) string {
	length := utf8.RuneCountInString(word)
	best, nearest := "", min(length, 2+length/3)
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) >= nearest {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); d < nearest {
			best, nearest = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// HintOrList is Hint, or failing that the list of known words.
func HintOrList(word string, known []string) string {
	if hint := Hint(word, known); hint != "" {
		return hint
	}
	return " (known: " + strings.Join(known, ", ") + ")"
}
