package formula

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind int

const (
	endToken tokenKind = iota
	numberToken
	nameToken
	symbolToken // punctuation and keywords
)

type token struct {
	place
	kind   tokenKind
	text   string
	number float64
}

func (t token) String() string {
	if t.kind == endToken {
		return "the end of the formula"
	}
	return strconv.Quote(t.text)
}

const digits = `\d+(?:_\d+)*`

var (
	numberPattern  = regexp.MustCompile(`^(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][-+]?\d+)?`)
	namePattern    = regexp.MustCompile(`^[\pL_][\pL\p{Nd}\pM_]*`)
	keywordPattern = regexp.MustCompile(`^(?:and|or|not|if|else|for|in)$`)
	symbolPattern  = regexp.MustCompile(`^(?:\*\*|//|[<>=!]=|[-+*/%^<>()\[\],~])`)
)

// IsName reports whether a formula can refer to text as a name.
func IsName(text string) bool {
	return text != "" && namePattern.FindString(text) == text && !keywordPattern.MatchString(text)
}

// scan returns the first token of text at or after from.
func scan(text string, from place) token {
	rest := strings.TrimLeftFunc(text[from.offset:], unicode.IsSpace)
	t := token{place: place{from.key, len(text) - len(rest)}}
	if rest == "" {
		return t
	}
	if t.text = symbolPattern.FindString(rest); t.text != "" {
		t.kind = symbolToken
	} else if t.text = numberPattern.FindString(rest); t.text != "" {
		number, err := strconv.ParseFloat(strings.ReplaceAll(t.text, "_", ""), 64)
		if err != nil {
			t.fail("%s is too large a number", t.text)
		}
		t.kind, t.number = numberToken, number
	} else if t.text = namePattern.FindString(rest); IsName(t.text) {
		t.kind = nameToken
	} else if t.text != "" {
		t.kind = symbolToken
	} else {
		stray, _ := utf8.DecodeRuneInString(rest)
		t.fail("unexpected %q%s", string(stray), adviceOn(stray))
	}
	return t
}

// adviceOn translates habits from other languages and from typeset text.
func adviceOn(stray rune) string {
	switch stray {
	case '=':
		return `; to compare, write "=="`
	case '&', '|', '!':
		return `; write "and", "or" and "not"`
	case '?':
		return `; write "a if condition else b"`
	case ':':
		return `; there are no slices: write "x[i] for i in range(a, b)"`
	case '.':
		return `; functions have no prefix, as in "exp(x)"`
	case '−', '–':
		return `; write a plain "-"`
	case '×', '·', '⋅':
		return `; write "*"`
	case '²', '³':
		return `; write a power with "^"`
	}
	return ""
}
