package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// Text never reaches a program. Each text is one of a known set of labels, and is computed with as its index among them.

// Labels are the texts that something can be, such as the cells of a column.
type Labels struct {
	column     string // empty for text that is written in a formula
	ofVariable bool   // they are the choices of a variable, which has the column's place
	texts      []string
	key        func(string) string
	index      map[string]int // by text, and by key
}

// NewLabels takes the different texts of a column. Texts with one key are two spellings of one label.
func NewLabels(column string, texts []string, key func(string) string) *Labels {
	l := &Labels{column: column, texts: texts, key: key, index: make(map[string]int, len(texts))}
	for i, text := range texts {
		l.index[key(text)] = i
	}
	for i, text := range texts {
		l.index[text] = i
	}
	return l
}

// NewChoices is NewLabels for the choices of a variable.
func NewChoices(variable string, texts []string, key func(string) string) *Labels {
	l := NewLabels(variable, texts, key)
	l.ofVariable = true
	return l
}

// lacks says that a text is not one of the labels.
func (l *Labels) lacks(text string) string {
	hint := suggest.HintOrFew(text, l.texts)
	if l.ofVariable {
		return fmt.Sprintf("%q is not among the choices of %s%s", text, l.column, hint)
	}
	return fmt.Sprintf("no row that is used has the label %q in the column %q%s", text, l.column, hint)
}

func (l *Labels) areWritten() bool { return l.column == "" }

func (l *Labels) find(text string) (at int, found bool) {
	if l.areWritten() {
		at = slices.Index(l.texts, text)
		return at, at >= 0
	}
	at, found = l.index[text]
	if !found {
		at, found = l.index[l.key(text)]
	}
	return at, found
}

// label is one text.
type label struct {
	index *node // NaN if the text is missing
	among *Labels
}

// labelArray is an array of texts, or of further such arrays.
type labelArray struct {
	array // of their indices
	among *Labels
}

func (a labelArray) element(g *graph, c check) value {
	return a.among.indexedBy(a.array.element(g, c))
}

// indexedBy turns a number, or an array of them, into text. With no labels it stays as it is.
func (l *Labels) indexedBy(indices value) value {
	if l == nil {
		return indices
	}
	if index, isOne := indices.(*node); isOne {
		return label{index, l}
	}
	return labelArray{indices.(array), l}
}

// perLabel is an array with an element for each label, which text indexes.
type perLabel struct {
	array
	among *Labels
}

// textNames holds the second meanings that some names have.
type textNames struct {
	rowLabels map[string]label   // by the name of their column
	asText    map[value]value    // a column of numbers, as the labels that they also are
	whole     map[value]perLabel // the current row's element, as the array that it is from
}

func newTextNames() textNames {
	return textNames{map[string]label{}, map[value]value{}, map[value]perLabel{}}
}

// Cell is the current row's number in a column of either kind, as it lies in the data.
func (s *Scope) Cell(first, count int) Value {
	column := s.column(fmt.Sprint(first), first, count)
	return s.value(place{}, s.index(column, s.currentRow(column.shape.length), site{}).(*node), nil)
}

// LabelArray is Array for a column whose numbers are indices of labels, or NaN. If the column has been named
// as numbers too, its name keeps that meaning except where text is needed.
func (s *Scope) LabelArray(first, count int, labels *Labels) {
	s.defineText(labels.column, s.labelColumn(first, count, labels))
}

// LabelColumn is like LabelArray, but names the label of the current row.
func (s *Scope) LabelColumn(first, count int, labels *Labels) {
	column := s.labelColumn(first, count, labels)
	cell := s.index(column, s.currentRow(column.length(&s.graph)), site{}).(label)
	s.text.rowLabels[labels.column] = cell
	s.defineText(labels.column, cell)
}

func (s *Scope) labelColumn(first, count int, labels *Labels) labelArray {
	column := indexColumn{s.column(`"`+labels.column, first, count), span{0, float64(len(labels.texts) - 1)}}
	if slices.ContainsFunc(s.data[first:][:count], math.IsNaN) {
		column.within = unbounded()
	}
	return labelArray{column, labels}
}

// indexColumn is a column whose numbers lie within a span, so that they need no check as indices.
type indexColumn struct {
	block
	within span
}

func (a indexColumn) element(g *graph, c check) value {
	return g.load(dataNode, g.shift(g.clamp(c.index, a.shape.length), a.offset), a.within)
}

func (s *Scope) defineText(name string, v value) {
	numbers, named := s.names.find(name)
	if n, isNumber := numbers.(*node); named && (!isNumber || n.kind != constantNode) { // A column hides e and pi.
		s.text.asText[numbers] = v
	} else {
		s.define(name, v)
	}
}

// TextGenes names the gene at first, or if count is not 0 an array of so many, whose values are indices of choices.
func (s *Scope) TextGenes(name string, first, count int, choices *Labels) {
	if count == 0 {
		s.define(name, choices.indexedBy(s.gene(first)))
	} else {
		s.define(name, choices.indexedBy(s.genes(first, count)))
	}
}

// GenesPerLabel names genes, from first on: one for each label, or if count is not 0 an array of so many.
// If LabelColumn has named the labels, the name stands for those of the current row, unless text indexes it.
// The values are indices of choices, unless those are nil.
func (s *Scope) GenesPerLabel(name string, first, count int, labels, choices *Labels) {
	each := &shape{length: s.number(float64(len(labels.texts)))}
	if count > 0 {
		each.inner = &shape{length: s.number(float64(count))}
	}
	all := perLabel{choices.indexedBy(block{from: geneNode, offset: s.number(float64(first)), shape: each}).(array), labels}
	row, hasRows := s.text.rowLabels[labels.column]
	if !hasRows {
		s.define(name, all)
		return
	}
	current := s.index(all, row.index, site{array: fmt.Sprintf("%q", name)})
	s.text.whole[current] = all
	s.define(name, current)
}

// written binds text in quotes.
func (s *Scope) written(e *expr) label { return label{s.number(0), &Labels{texts: []string{e.text}}} }

// writtenList binds a list that holds only text in quotes.
func (s *Scope) writtenList(e *expr) (a labelArray, isText bool) {
	if len(e.args) == 0 || slices.ContainsFunc(e.args, func(item *expr) bool { return item.form != textForm }) {
		return labelArray{}, false
	}
	indices, among := &list{site: site{place: e.place}}, &Labels{}
	for _, item := range e.args {
		if !slices.Contains(among.texts, item.text) {
			among.texts = append(among.texts, item.text)
		}
		indices.items = append(indices.items, s.number(float64(slices.Index(among.texts, item.text))))
	}
	return labelArray{indices, among}, true
}

// asLabel returns v, which e was bound to, as text if it can be that.
func (s *Scope) asLabel(e *expr, v value, in *names) (l label, isText bool) {
	if twin, ok := s.text.asText[v]; ok {
		v = twin
	} else if e.form == indexForm && len(s.text.asText) > 0 {
		if column, ok := s.text.asText[s.bind(e.args[0], in)].(labelArray); ok {
			v = s.elementAt(column, e, s.bind(e.args[1], in))
		}
	}
	l, isText = v.(label)
	return l, isText
}

// equate binds == and !=, which compare two numbers or two texts.
func (s *Scope) equate(e *expr, in *names) *node {
	left, right, o := e.args[0], e.args[1], operators[e.text]
	x, y := s.bind(left, in), s.bind(right, in)
	_, xIsText := x.(label)
	_, yIsText := y.(label)
	if !xIsText && !yIsText {
		return s.apply(o, asScalar(left, x), asScalar(right, y))
	}
	a, b := s.wantLabel(left, x, in, "what it is compared with is text"), s.wantLabel(right, y, in, "what it is compared with is text")
	if a.among.areWritten() {
		a, b, right = b, a, left
	}
	mustOccur := b.among.areWritten() && !a.among.areWritten()
	return s.apply(o, a.index, s.indexAmong(a.among, b, right, mustOccur))
}

func (s *Scope) wantLabel(e *expr, v value, in *names, why string) label {
	l, isText := s.asLabel(e, v, in)
	_, isArray := v.(array)
	switch {
	case isText:
	case isArray:
		e.fail("%s is an array where one text is needed; index it", e.subject())
	case e.form == numberForm:
		e.fail(`%v is a number, and %s; write "%[1]v" in quotes`, e.number, why)
	default:
		e.fail("%s is a number, and %s", e.subject(), why)
	}
	return l
}

// indexAmong is the index of a text among other labels than its own, or -1.
func (s *Scope) indexAmong(others *Labels, l label, e *expr, mustOccur bool) *node {
	if l.among == others {
		return l.index
	}
	indices := &list{site: site{place: e.place}}
	for _, text := range l.among.texts {
		at, found := others.find(text)
		if !found && mustOccur {
			e.fail("%s", others.lacks(text))
		} else if !found {
			at = -1
		}
		indices.items = append(indices.items, s.number(float64(at)))
	}
	return s.index(indices, l.index, indices.site).(*node)
}

// byLabel binds e, which is indexed[index], if labels index that array.
func (s *Scope) byLabel(e *expr, indexed, index value, in *names) (element value, isPerLabel bool) {
	all, isWhole := indexed.(perLabel)
	if !isWhole {
		_, isArray := indexed.(array)
		_, isText := index.(label)
		all, isPerLabel = s.text.whole[indexed]
		if !isPerLabel || isArray && !isText { // A number indexes the current row's array.
			return nil, false
		}
	}
	written := e.args[1]
	l := s.wantLabel(written, index, in, fmt.Sprintf("%s is indexed by the labels of %q", e.args[0].subject(), all.among.column))
	return s.index(all, s.indexAmong(all.among, l, written, true), site{written.place, e.args[0].subject()}), true
}

// refuseText fails if v, which e was bound to, has to do with text where a number is needed.
func refuseText(e *expr, v value) {
	switch v := v.(type) {
	case label:
		if v.among.areWritten() {
			e.fail("%s is text where a number is needed; text can be compared with == and !=, or pick a label's value", e.subject())
		}
		if v.among.ofVariable {
			e.fail(`%s is text where a number is needed; compare it with == or !=, as in (2 if %s == %q else 3)`, e.subject(), v.among.column, v.among.texts[0])
		}
		e.fail("%s is text, such as %q, where a number is needed; compare it with == or !=, or give a variable a value per label", e.subject(), v.among.texts[0])
	case perLabel:
		e.fail("%s has a value for each label of %q; pick one, as in [%q] or [%[2]s[i]]", e.subject(), v.among.column, v.among.texts[0])
	}
}
