package table

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// notation is a way to write numbers: 1,234.5 or 1.234,5.
type notation struct {
	mark, group string
	pattern     func() *regexp.Regexp // compiled at its first use
	plain       *strings.Replacer
}

func newNotation(mark, group string) notation {
	const gaps = " '\u2019\u00a0\u202f"
	whole := `(?:\d+|[1-9]\d{0,2}(?:[` + group + gaps + `]\d{3})+)`
	const sign = `[-+\x{2212}\x{2013}]`
	fraction := `(?:` + whole + `[` + mark + `]\d*|[` + mark + `]\d+)`
	ending := `(?:[eE]` + sign + `?\d+|[dD]` + sign + `\d+|[ \x{a0}\x{202f}]?%)?` // 3D1 is a label, but 3.0D1 is Fortran's.
	pairs := []string{mark, ".", group, "", "\u2212", "-", "\u2013", "-", "D", "e", "d", "e", "%", "e-2"}
	for _, gap := range gaps {
		pairs = append(pairs, string(gap), "")
	}
	return notation{
		mark:  mark,
		group: group,
		pattern: sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(`^` + sign + `?(?:(?:` + whole + `|` + fraction + `)` + ending + `|` + fraction + `[dD]\d+)$`)
		}),
		plain: strings.NewReplacer(pairs...),
	}
}

const point, comma = 0, 1

var notations = [2]notation{point: newNotation(".", ","), comma: newNotation(",", ".")}

// parse returns NaN for what is no finite number in this notation.
func (n notation) parse(text string) float64 {
	switch plain := n.isPlain(text); {
	case !plain && !n.pattern().MatchString(text):
		return math.NaN()
	case !plain:
		text = n.plain.Replace(text)
	case n.mark != ".":
		text = strings.Replace(text, n.mark, ".", 1)
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// isPlain reports whether text has only characters on which strconv agrees
// with the pattern, which is ten times slower.
func (n notation) isPlain(text string) bool {
	for _, c := range []byte(text) {
		if !isDigit(c) && c != n.mark[0] && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// couldBeThousands reports whether a number of this notation has the shape of 12.345.
func (n notation) couldBeThousands(text string) bool {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(text, "+-"), n.mark)
	return len(whole) >= 1 && len(whole) <= 3 && '1' <= whole[0] && whole[0] <= '9' && len(fraction) == 3 && isDigit(fraction[0]) && isDigit(fraction[1])
}

// inEither reads text with a decimal point if it can, and else with a comma.
func inEither(text string) float64 {
	if x := notations[point].parse(text); !math.IsNaN(x) {
		return x
	}
	return notations[comma].parse(text)
}

func isNumber(text string) bool { return !math.IsNaN(inEither(text)) }
