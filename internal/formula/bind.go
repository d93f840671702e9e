package formula

import (
	"maps"
	"slices"

	"github.com/skerry-ea/skerry/internal/suggest"
)

// Scope holds what names stand for. A later name hides an earlier one.
type Scope struct {
	graph
	names      *names
	row        *node           // the counter of the loop over rows, if there are columns
	columns    map[*node]array // each whole column, by its number in the current row
	text       textNames
	trajectory *trajectory // nil unless there are differential equations
	expansions int
}

// NewScope returns a scope that holds only the built-in constants. Arrays and
// columns are parts of data, which it neither copies nor changes.
func NewScope(data ...float64) *Scope {
	s := &Scope{graph: newGraph(data), columns: map[*node]array{}, text: newTextNames()}
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		s.define(name, s.number(constants[name]))
	}
	return s
}

// Gene names one gene.
func (s *Scope) Gene(name string, at int) { s.define(name, s.gene(at)) }

func (s *Scope) gene(at int) *node { return s.load(geneNode, s.number(float64(at)), unbounded()) }

// Genes names count genes, from first on, as an array.
func (s *Scope) Genes(name string, first, count int) { s.define(name, s.genes(first, count)) }

func (s *Scope) genes(first, count int) block {
	return block{from: geneNode, offset: s.number(float64(first)), shape: &shape{length: s.number(float64(count))}}
}

// Permutation is Genes for genes that always hold whole numbers from 0 to count - 1. As indices they need no check.
func (s *Scope) Permutation(name string, first, count int) {
	s.define(name, permutation{s.genes(first, count)})
}

// Array names a column of the table: count numbers of the data, from first on. There is at least one.
func (s *Scope) Array(name string, first, count int) {
	s.define(name, s.column(name, first, count))
}

func (s *Scope) column(name string, first, count int) block {
	s.layout = fromTable
	return block{from: dataNode, offset: s.offset(first, name), shape: &shape{length: s.integer(float64(count), fromTable, nil)}}
}

// Block names numbers of the data, from first on, as an array of the given lengths: one
// for a plain array, or rows and columns for a matrix that lies row by row. None is 0.
func (s *Scope) Block(name string, first int, lengths ...int) {
	var whole *shape
	for _, length := range slices.Backward(lengths) {
		whole = &shape{length: s.number(float64(length)), inner: whole}
	}
	s.define(name, block{from: dataNode, offset: s.offset(first, name), shape: whole})
}

// Column is like Array, but names the number of the current row. All columns are equally long.
func (s *Scope) Column(name string, first, count int) {
	column := s.column(name, first, count)
	cell := s.index(column, s.currentRow(column.shape.length), site{}).(*node)
	s.columns[cell] = column
	s.define(name, cell)
}

// currentRow is the counter of the loop over the rows, which the first column opens.
func (s *Scope) currentRow(rows *node) *node {
	if s.row == nil {
		s.row = s.counter(place{}, s.number(0), rows, 1)
		s.row.loop.isRows = true
	}
	return s.row
}

// HasRows reports whether columns are numbers of the current row.
func (s *Scope) HasRows() bool { return s.row != nil }

// Define names a formula or a function.
func (s *Scope) Define(name string, f *Formula) (err error) {
	defer catch(&err)
	if f.parameters != nil {
		s.define(name, &function{Formula: f, names: s.names, results: map[call]value{}})
	} else {
		s.define(name, s.bind(f.root, s.names))
	}
	return nil
}

func (s *Scope) bind(e *expr, in *names) value {
	s.expansions++
	if s.expansions > maxExpansions || s.operations > maxNodes {
		e.fail(`the formula has more than %d operations once its functions are written out; use "for" in place of repetition`, maxNodes)
	}
	switch e.form {
	case numberForm:
		if e.isDatum {
			return s.datum(e.number, fromDefinition, e)
		}
		return s.number(e.number)
	case textForm:
		return s.written(e)
	case nameForm:
		return s.lookUp(e, in)
	case operationForm:
		return s.operate(e, in)
	case choiceForm:
		return s.choose(s.scalar(e.args[0], in), s.scalar(e.args[1], in), s.scalar(e.args[2], in))
	case callForm:
		return s.call(e, in)
	case indexForm:
		return s.subscript(e, in)
	case listForm:
		return s.bindList(e, in)
	default:
		return s.comprehend(e, in)
	}
}

func (s *Scope) bindAll(es []*expr, in *names) []value {
	values := make([]value, len(es))
	for i, e := range es {
		values[i] = s.bind(e, in)
	}
	return values
}

func (s *Scope) scalar(e *expr, in *names) *node { return asScalar(e, s.bind(e, in)) }

func asScalar(e *expr, v value) *node {
	n, ok := v.(*node)
	if !ok {
		refuseText(e, v)
		e.fail(`%s is an array where one number is needed; index it, or write "sum(… for i in range(…))"`, e.subject())
	}
	return n
}

// asScalarElement is asScalar for an element of the array e.
func asScalarElement(e *expr, element value) *node {
	return asScalar(&expr{place: e.place, form: indexForm, args: []*expr{e}}, element)
}

func (s *Scope) array(e *expr, in *names) array { return s.asArray(e, s.bind(e, in)) }

func (s *Scope) asArray(e *expr, v value) array {
	a, ok := v.(array)
	if !ok {
		a, ok = s.text.whole[v]
	}
	if !ok {
		e.fail("%s is one number where an array is needed", e.subject())
	}
	return a
}

// subject names e in a message.
func (e *expr) subject() string {
	switch e.form {
	case nameForm, textForm:
		return `"` + e.text + `"`
	case indexForm:
		return "an element of " + e.args[0].subject()
	case listForm, generatorForm:
		return "this list"
	default:
		return "this"
	}
}

func (s *Scope) lookUp(e *expr, in *names) value {
	v, found := in.find(e.text)
	if _, isFunction := v.(*function); isFunction || !found && IsBuiltin(e.text) {
		e.fail("%q is a function; call it, as in %s(…)", e.text, e.text)
	}
	if !found && e.text == "π" {
		e.fail(`unknown name "π" (write "pi")`)
	}
	if !found {
		e.fail("unknown name %q%s", e.text, suggest.Hint(e.text, in.all()))
	}
	return v
}

func (s *Scope) operate(e *expr, in *names) *node {
	if e.isEquality() {
		return s.equate(e, in)
	}
	a := s.scalar(e.args[0], in)
	b := a
	if len(e.args) == 2 {
		b = s.scalar(e.args[1], in)
	}
	switch e.text {
	case "and":
		return s.choose(a, b, a)
	case "or":
		return s.choose(a, a, b)
	}
	return s.apply(operators[e.text], a, b)
}

func (s *Scope) subscript(e *expr, in *names) value {
	indexed, index := s.bind(e.args[0], in), s.bind(e.args[1], in)
	element, isPerLabel := s.byLabel(e, indexed, index, in)
	if isPerLabel {
		return element
	}
	return s.elementAt(s.asArray(e.args[0], indexed), e, index)
}

// elementAt binds e, which is a[at].
func (s *Scope) elementAt(a array, e *expr, at value) value {
	written := e.args[1]
	index := s.asIndex(asScalar(written, at))
	if e.countsFromEnd() {
		if fromEnd := s.apply(addition, a.length(&s.graph), index); fromEnd.span.hi >= 0 {
			index = fromEnd
		}
	}
	return s.index(a, index, site{written.place, e.args[0].subject()})
}

// countsFromEnd reports whether e is like x[-1]. A computed index never counts from the
// end: when it goes negative, that is far more often a mistake than intended.
func (e *expr) countsFromEnd() bool {
	if e.form != indexForm {
		return false
	}
	index := e.args[1]
	return index.text == "negate" && index.form == operationForm && index.args[0].form == numberForm && index.args[0].number > 0
}
