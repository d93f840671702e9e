// Package suggest finds the word that a user probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"
)

// Hint returns ` (did you mean "near"?)` for the known word nearest to word, or
// nothing if none is near: within one slip for about every four letters.
func Hint(word string, known []string) string {
	length := utf8.RuneCountInString(word)
	best, nearest := "", 1+(length+2)/4
	for _, candidate := range known {
		if gap := utf8.RuneCountInString(candidate) - length; max(gap, -gap) >= nearest+2 {
			continue
		}
		if d := slips(folded(word), folded(candidate)); d < nearest {
			best, nearest = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	// The two may look the same.
	for _, r := range word {
		if r >= utf8.RuneSelf && !strings.ContainsRune(best, r) {
			return fmt.Sprintf(" (did you mean %q? It has no %s)", best, Character(r))
		}
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

func folded(word string) string { return strings.ToLower(norm.NFKC.String(word)) }

// slips is the edit distance, but for two changes that count as one: letters that
// have changed places, and two more at the end of a whole word.
func slips(word, known string) int {
	d := levenshtein.ComputeDistance(word, known)
	letters := func(s string) []rune { return slices.Sorted(slices.Values([]rune(s))) }
	if d == 2 && (slices.Equal(letters(word), letters(known)) || len(known) >= 3 && strings.HasPrefix(word, known)) {
		return 1
	}
	return d
}

// Character quotes a character. One beyond ASCII may look like another or like
// nothing, so it is named too.
func Character(r rune) string {
	if r < utf8.RuneSelf {
		return fmt.Sprintf("%q", string(r))
	}
	return fmt.Sprintf("%q (%U %s)", string(r), r, runenames.Name(r))
}

// HintOrFew is HintOrList for words that are the user's own, and may be many.
func HintOrFew(word string, known []string) string {
	if hint := Hint(word, known); hint != "" {
		return hint
	}
	return " (known: " + Few(known) + ")"
}

// Few quotes the first few words.
func Few(words []string) string {
	const most = 8
	var quoted []string
	for _, word := range words[:min(most, len(words))] {
		quoted = append(quoted, fmt.Sprintf("%.60q", word))
	}
	if len(words) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(words)-most)
	}
	return strings.Join(quoted, ", ")
}

// HintOrList is Hint, or failing that the list of known words.
func HintOrList(word string, known []string) string {
	if hint := Hint(word, known); hint != "" {
		return hint
	}
	return " (known: " + strings.Join(known, ", ") + ")"
}
