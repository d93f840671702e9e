package formula

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skerry-ea/skerry/internal/suggest"
)

type tokenKind int

const (
	endToken tokenKind = iota
	numberToken
	nameToken
	textToken   // in quotes
	symbolToken // punctuation and keywords
)

type token struct {
	place
	kind   tokenKind
	text   string // of a symbol, in its plain form; of text, without its quotes
	end    int    // the offset just after it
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
	numberPattern  = regexp.MustCompile(`^(?:` + digits + `(?:\.(?:` + digits + `)?)?|\.` + digits + `)(?:[eE][-+−–]?\d+)?`)
	namePattern    = regexp.MustCompile(`^[\pL_][\pL\p{Nd}\pM_]*`)
	keywordPattern = regexp.MustCompile(`^(?:and|or|not|if|else|for|in)$`)
	symbolPattern  = regexp.MustCompile(`^(?:\*\*|//|[<>=!]=|[-+*/%^<>()\[\],~])`)
)

const inQuotes = `(?s:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`

var (
	leadingText = regexp.MustCompile(`^` + inQuotes)
	anyText     = regexp.MustCompile(inQuotes)
	unescape    = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`)
)

// typeset gives the plain form of the symbols that come with text from a paper or a word processor.
var typeset = map[rune]string{
	'−': "-", '–': "-", '‐': "-", '‑': "-", '‒': "-",
	'×': "*", '·': "*", '⋅': "*", '∙': "*", '∗': "*", '÷': "/", '∕': "/",
	'≤': "<=", '⩽': "<=", '≥': ">=", '⩾': ">=", '≠': "!=", '∼': "~",
}

var (
	plainDigits = strings.NewReplacer("_", "", "−", "-", "–", "-")
	// Between digits, a dash may be a range, and a raised dot a decimal point.
	ambiguousPattern = regexp.MustCompile(`^\d[–‒·]\d`)
)

// IsName reports whether a formula can refer to text as a name.
func IsName(text string) bool {
	return text != "" && namePattern.FindString(text) == text && !keywordPattern.MatchString(text)
}

// scan returns the first token of text at or after from.
func scan(text string, from place) token {
	rest := strings.TrimLeftFunc(text[from.offset:], unicode.IsSpace)
	t := token{place: place{from.key, len(text) - len(rest)}}
	t.end = t.offset
	if rest == "" {
		return t
	}
	first, size := utf8.DecodeRuneInString(rest)
	if first == '"' || first == '\'' {
		return scanText(t, rest)
	}
	if plain, ok := typeset[first]; ok {
		if ambiguousPattern.MatchString(text[max(0, t.offset-1):]) {
			t.fail("%s between digits is ambiguous; if it means %q, write that", suggest.Character(first), plain)
		}
		t.kind, t.text, t.end = symbolToken, plain, t.offset+size
		return t
	}
	symbol, numeral, word := leading(symbolPattern, rest), leading(numberPattern, rest), leading(namePattern, rest)
	switch {
	case symbol != "":
		t.kind, t.text = symbolToken, symbol
	case numeral != "":
		number, err := strconv.ParseFloat(plainDigits.Replace(numeral), 64)
		if err != nil {
			t.fail("%s is too large a number", numeral)
		}
		t.kind, t.text, t.number = numberToken, numeral, number
	case IsName(word):
		t.kind, t.text = nameToken, word
	case word != "": // a keyword
		t.kind, t.text = symbolToken, word
	default:
		t.fail("unexpected %s%s", suggest.Character(first), adviceOn(first))
	}
	t.end += len(t.text)
	return t
}

// scanText completes a token that starts with a quote. A backslash before a quote or a backslash stands for that; any other is itself.
func scanText(t token, rest string) token {
	quoted := leadingText.FindString(rest)
	if quoted == "" {
		t.fail("this quote is not closed")
	}
	t.kind, t.text, t.end = textToken, unescape.Replace(quoted[1:len(quoted)-1]), t.offset+len(quoted)
	return t
}

// OutsideText applies a change to the parts of a formula that are not in quotes.
func OutsideText(formula string, change func(string) string) string {
	var changed strings.Builder
	from := 0
	for _, quoted := range anyText.FindAllStringIndex(formula, -1) {
		changed.WriteString(change(formula[from:quoted[0]]) + formula[quoted[0]:quoted[1]])
		from = quoted[1]
	}
	return changed.String() + change(formula[from:])
}

// leading returns the start of text that a token's pattern matches. A match takes time
// in proportion to all the text that it is given, so it first gets only enough for most tokens.
func leading(pattern *regexp.Regexp, text string) string {
	const window = 64
	if match := pattern.FindString(text[:min(len(text), window)]); len(match) < window/2 {
		return match
	}
	return pattern.FindString(text)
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
	case '—', '―':
		return `; for a minus, write "-"`
	case '⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '⁻', '⁺':
		return `; write a power with "^"`
	case '√':
		return `; write "sqrt(x)"`
	case '“', '”', '„', '‘', '’':
		return `; quotes must be the straight ones, " or '`
	}
	if unicode.Is(unicode.Cf, stray) {
		return "; it is invisible, so type this part again"
	}
	return ""
}
