package simulator

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/skerry-ea/skerry/internal/suggest"
	"github.com/skerry-ea/skerry/spec"
)

// braces matches {word} and {word[index]}, with any dollar sign before them.
// They are a placeholder if the word is a variable, and they are not a shell's ${word}.
var braces = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\$?)\{([\pL_][\pL\p{Nd}\pM_]*)(?:\[(-?\d+)\])?\}`)
})

// braced is a match of braces.
type braced struct{ text, word, index string }

func bracedIn(arguments ...string) (all []braced) {
	for _, argument := range arguments {
		for _, m := range braces().FindAllStringSubmatch(argument, -1) {
			if m[1] == "" {
				all = append(all, braced{m[0], m[2], m[3]})
			}
		}
	}
	return all
}

// HasPlaceholder reports whether a program's arguments hold {name} or {name[index]} for one of the names.
func HasPlaceholder(arguments, names []string) bool {
	return slices.ContainsFunc(bracedIn(arguments...), func(b braced) bool { return slices.Contains(names, b.word) })
}

// CheckPlaceholders refuses a {word} that seems meant as a placeholder, and cannot be
// filled. Unlike the rest of Find, that does not depend on the machine.
func CheckPlaceholders(c Config) error {
	arguments, known := c.Command[1:], slices.Concat(c.Names, namesOf(c.Let))
	unpassed := slices.IndexFunc(c.Names, func(name string) bool { return !HasPlaceholder(arguments, []string{name}) })
	for _, argument := range arguments {
		isScript := strings.ContainsAny(argument, " \t\n;()") // Its braces may be its own.
		for _, b := range bracedIn(argument) {
			hint := suggest.Hint(b.word, known)
			switch {
			case slices.Contains(c.Names, b.word), len(c.Let.Array(b.word)) > 0:
			case slices.Contains(known, b.word):
				return fmt.Errorf("%s in the command is from let, and only an entry that is one constant number can stand there; "+
					"pass the variables, and compute it in the program", b.text)
			case !isScript && slices.Contains(c.Outputs, b.word):
				return fmt.Errorf("%s in the command is an output, which is known only once the program has run", b.text)
			case hint != "":
				return fmt.Errorf("%s in the command names no variable%s", b.text, hint)
			case !isScript && unpassed >= 0:
				return fmt.Errorf("%s in the command names no variable, and no argument holds {%s}", b.text, c.Names[unpassed])
			}
		}
	}
	_, err := fillConstants(c)
	return err
}

// fillConstants returns the command's arguments with the numbers of let for their placeholders.
func fillConstants(c Config) ([]string, error) { return fill(c.Command[1:], namesOf(c.Let), c.Let) }

func namesOf(values spec.Values) (names []string) {
	for _, v := range values {
		names = append(names, v.Name)
	}
	return names
}

// fill returns the arguments with the point's values for their placeholders.
func fill(arguments, names []string, point spec.Values) (filled []string, err error) {
	for _, argument := range arguments {
		filled = append(filled, braces().ReplaceAllStringFunc(argument, func(text string) string {
			if !HasPlaceholder([]string{text}, names) {
				return text
			}
			value, failure := bracedIn(text)[0].valueIn(point)
			err = cmp.Or(err, failure)
			return value
		}))
	}
	return filled, err
}

// valueIn returns what the placeholder stands for. Several elements are one line of CSV.
func (b braced) valueIn(point spec.Values) (string, error) {
	elements := point.Texts(b.word)
	if elements == nil {
		elements = formatNumbers(point.Array(b.word))
	}
	switch {
	case len(elements) == 0:
		return "", fmt.Errorf("the point has no value for %s in the command", b.text)
	case b.index != "":
		i, err := strconv.Atoi(b.index)
		if err != nil || i < 0 || i >= len(elements) {
			return "", fmt.Errorf("%s in the command is outside %s, whose indices run from 0 to %d", b.text, b.word, len(elements)-1)
		}
		return elements[i], nil
	case len(elements) == 1:
		return elements[0], nil
	}
	var line strings.Builder
	err := csv.NewWriter(&line).WriteAll([][]string{elements})
	return strings.TrimSuffix(line.String(), "\n"), err
}

// formatNumbers writes numbers so that they read back exactly, and whole ones as integers.
func formatNumbers(numbers []float64) []string {
	texts := make([]string, len(numbers))
	for i, x := range numbers {
		switch {
		case x == 0: // Of either sign.
			texts[i] = "0"
		case math.Abs(x) < 1e-6:
			texts[i] = strconv.FormatFloat(x, 'e', -1, 64)
		default:
			texts[i] = strconv.FormatFloat(x, 'f', -1, 64)
		}
	}
	return texts
}
