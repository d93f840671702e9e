package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// The most different texts in a column.
const (
	MaxClasses = 64
	MaxLabels  = 100_000
)

// Labels reads a column of text as the numbers 0, 1, 2… Texts with one LabelKey are one label, and so are
// Tern, tern and TERN. Whether Co and CO are, or 01 and 1, only Case can say.
type Labels struct {
	Case string // "sensitive", "insensitive" or empty

	// Classes says that they are a classifier's. Then all spellings of a number are one, and a class keeps its first spelling.
	Classes bool

	Known  []string // labels that come first, under these spellings
	Closed bool     // there may be no others
	Meant  []string // texts that are labels even if they look like a missing value

	Texts []string // as each is most often written

	spellings map[string]*spelling
	byKey     map[string]int
	byLook    map[string]int
	usual     []*spelling // of each label
	notes     []string
}

// spelling is one way in which a label is written.
type spelling struct {
	text       string
	code, rows int
}

func (l *Labels) noun() string {
	if l.Classes {
		return "class"
	}
	return "label"
}

// restart forgets all that has been read.
func (l *Labels) restart() {
	l.Texts, l.usual, l.notes = nil, nil, nil
	l.spellings, l.byKey, l.byLook = map[string]*spelling{}, map[string]int{}, map[string]int{}
	for _, text := range l.Known {
		s := &spelling{text, l.add(text), math.MaxInt / 2}
		l.spellings[text], l.usual[s.code] = s, s
	}
}

// isMissing reports whether a cell has no label. Na is sodium, and Nan a name.
func (l *Labels) isMissing(text string, o Options) bool {
	if !l.Classes && (text == "Na" || text == "Nan") {
		return slices.Contains(o.Missing, text)
	}
	return o.marksMissing(text) && !slices.Contains(l.Meant, text) && !slices.Contains(l.Known, text)
}

func (l *Labels) read(t *Table, c cell) (float64, error) {
	s := l.spellings[c.text]
	if s == nil {
		c.text = strings.Clone(c.text)
		code, err := l.match(t, c)
		if err != nil {
			return 0, err
		}
		s = &spelling{text: c.text, code: code}
		if len(l.spellings) < 2*MaxLabels {
			l.spellings[c.text] = s
		}
	}
	s.rows++
	if usual := l.usual[s.code]; usual == nil || s.rows > usual.rows && !l.Classes {
		l.usual[s.code] = s
	}
	return float64(s.code), nil
}

// match finds the label of a new spelling, or adds one.
func (l *Labels) match(t *Table, c cell) (int, error) {
	const mostNotes = 4
	if c.text == ditto || c.text == uncalculated || isUndecoded(c.text) {
		return 0, t.refuse(c, "is no label")
	}
	if !l.Classes && strings.ContainsFunc(singleSpaced(c.text), unicode.IsControl) {
		return 0, t.errorIn(c, "has a control character, which no label may")
	}
	at, isSame := l.byKey[l.key(c.text)]
	if isSame {
		return at, nil
	}
	at, isAlike := l.byLook[l.look(c.text)]
	switch {
	case !isAlike || l.Case == "sensitive":
	case l.Case == "insensitive":
		return at, nil
	case isWord(norm.NFKC.String(c.text)) && isWord(l.Texts[at]):
		if len(l.notes) < mostNotes {
			l.notes = append(l.notes, fmt.Sprintf("the %s %q (line %d) was read as the same as %q; if they are two, set data.case to \"sensitive\"", l.noun(), c.text, c.line, l.Texts[at]))
		}
		return at, nil
	case l.Closed:
		return 0, t.errorIn(c, "is a label that the run never saw; if it is %q, write it so", l.Texts[at])
	default:
		return 0, t.errorIn(c, `may or may not be the %s %q; set data.case to "sensitive" if they are two, or to "insensitive" if they are one`, l.noun(), l.Texts[at])
	}
	switch {
	case l.Closed:
		return 0, t.errorIn(c, "is a label that the run never saw%s", suggest.HintOrFew(c.text, l.Texts))
	case l.Classes && len(l.Texts) == MaxClasses:
		return 0, errorAt(c.line, "column %d has more than %d different labels, which is too many classes", c.column+1, MaxClasses)
	case len(l.Texts) >= MaxLabels:
		return 0, t.errorIn(c, "takes the column past the limit of %d different labels", MaxLabels)
	}
	return l.add(c.text), nil
}

func (l *Labels) add(text string) (code int) {
	code, look := len(l.Texts), l.look(text)
	l.Texts, l.usual, l.byKey[l.key(text)] = append(l.Texts, text), append(l.usual, nil), code
	if _, taken := l.byLook[look]; !taken {
		l.byLook[look] = code
	}
	return code
}

// finish gives each new label its usual spelling, with single spaces, and with a point for the file's decimal comma.
// If all are like 1.0, as when pandas has saved whole numbers, they lose the zeros.
func (l *Labels) finish(decimal string) {
	if l.Classes {
		return
	}
	texts, areWhole := l.Texts[len(l.Known):], true
	for i, usual := range l.usual[len(l.Known):] {
		texts[i] = singleSpaced(usual.text)
		if decimal == "," {
			texts[i] = withDecimalComma.ReplaceAllString(texts[i], "$1.$2")
		}
		areWhole = areWhole && wholeWithZeros.MatchString(texts[i])
	}
	for i := 0; areWhole && i < len(texts); i++ {
		texts[i] = LabelKey(texts[i])
	}
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }

var (
	withDecimalComma = regexp.MustCompile(`^(-?\d+),(\d+)$`)
	wholeWithZeros   = regexp.MustCompile(`^(-?\d+)\.00?$`)
	// With no sign in its exponent, a text such as 2E3 is more often a name.
	withExponent = regexp.MustCompile(`^-?\d(\.\d{1,14})?[eE][+-]\d\d?$`)
)

// LabelKey is the same for two spellings that are surely one label. They differ in spaces, invisible characters or the
// form of a letter; in the apostrophe that guards a cell from a spreadsheet; or as 1, 1.0, 1,0 and 1E+00 do.
func LabelKey(text string) string {
	visible := func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}
	text = singleSpaced(strings.Map(visible, norm.NFKC.String(text)))
	if guarded, ok := strings.CutPrefix(text, "'"); ok && strings.IndexAny(guarded, "=+-@") == 0 {
		return guarded
	}
	if number := strings.Replace(text, ",", ".", 1); withExponent.MatchString(number) {
		x, _ := strconv.ParseFloat(number, 64)
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return wholeWithZeros.ReplaceAllString(withDecimalComma.ReplaceAllString(text, "$1.$2"), "$1")
}

func (l *Labels) key(text string) string {
	if l.Classes {
		return plainNumber(norm.NFKC.String(text))
	}
	return LabelKey(text)
}

// look is the same for two spellings that may be one label.
func (l *Labels) look(text string) string {
	const exactDigits = 15 // A longer number is an identifier, which rounding would confuse with others.
	text = l.key(text)
	if len(text) <= exactDigits {
		text = plainNumber(text)
	}
	return strings.ToLower(strings.ToUpper(strings.TrimSuffix(text, ".")))
}

// plainNumber gives all spellings of a number one form, and leaves other text alone.
func plainNumber(text string) string {
	if x := inEither(text); !math.IsNaN(x) {
		return strconv.FormatFloat(x+0, 'g', -1, 64) // -0 + 0 is 0.
	}
	return text
}

// isWord reports whether the case of a text's letters is unlikely to mean
// anything, as it does in symbols (Co, mM) and genotypes (AaBb).
func isWord(text string) bool {
	const shortest = 3
	if utf8.RuneCountInString(text) < shortest || strings.ContainsAny(text, "0123456789") || isGenotype(text) {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		_, initial := utf8.DecodeRuneInString(word)
		if word != strings.ToUpper(word) && word[initial:] != strings.ToLower(word[initial:]) {
			return false
		}
	}
	return true
}

// isGenotype reports whether a text is pairs of like letters, as AABB and aabb are.
func isGenotype(text string) bool {
	for pair := range slices.Chunk([]rune(strings.ToLower(text)), 2) {
		if len(pair) < 2 || pair[0] != pair[1] {
			return false
		}
	}
	return true
}
