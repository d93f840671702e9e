package formula

import "slices"

type form int

const (
	numberForm    form = iota // number
	textForm                  // text, which was in quotes
	nameForm                  // text
	operationForm             // text is a key of the table of operations
	choiceForm                // args[1] if args[0] else args[2]
	callForm                  // text(args...)
	indexForm                 // args[0][args[1]]
	listForm                  // [args...]
	generatorForm             // args[0] clauses...
)

// expr is a piece of syntax.
type expr struct {
	place
	form    form
	text    string
	number  float64
	isDatum bool // the number is data to a kernel, and no part of its text
	args    []*expr
	clauses []clause
}

func (e *expr) isEquality() bool {
	return e.form == operationForm && (e.text == "==" || e.text == "!=")
}

// clause is "for name in over if filter".
type clause struct {
	name         string
	over, filter *expr
}

func operation(at place, name string, args ...*expr) *expr {
	return &expr{place: at, form: operationForm, text: name, args: args}
}

// parser descends through Python's grammar, a method for each precedence.
type parser struct {
	text  string
	token token
	depth int
}

func newParser(key, text string) *parser {
	return &parser{text: text, token: scan(text, place{key: key})}
}

func (p *parser) take() token {
	t := p.token
	p.token = scan(p.text, place{t.key, t.end})
	return t
}

func (p *parser) at(symbols ...string) bool {
	return p.token.kind == symbolToken && slices.Contains(symbols, p.token.text)
}

func (p *parser) skip(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.take()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.skip(symbol) {
		p.unexpected(`"` + symbol + `"`)
	}
}

func (p *parser) end() {
	if p.token.kind != endToken {
		p.unexpected("an operator")
	}
}

func (p *parser) unexpected(wanted string) {
	advice := ""
	if p.token.kind == nameToken || p.at("(") {
		advice = `; a product needs its "*"`
	} else if p.at("in", "not") {
		advice = `; to test for one of several, write "x == a or x == b"`
	}
	p.token.fail("expected %s, found %s%s", wanted, p.token, advice)
}

// nested parses one level further in.
func (p *parser) nested(parse func() *expr) *expr {
	p.depth++
	if p.depth > maxDepth {
		p.token.fail("the formula is nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) expression() *expr {
	value := p.disjunction()
	if !p.at("if") {
		return value
	}
	at := p.take().place
	condition := p.disjunction()
	p.expect("else")
	return &expr{place: at, form: choiceForm, args: []*expr{condition, value, p.nested(p.expression)}}
}

func (p *parser) leftToRight(operand func() *expr, symbols ...string) *expr {
	left := operand()
	for p.at(symbols...) {
		t := p.take()
		left = operation(t.place, t.text, left, operand())
	}
	return left
}

func (p *parser) disjunction() *expr { return p.leftToRight(p.conjunction, "or") }
func (p *parser) conjunction() *expr { return p.leftToRight(p.negation, "and") }

func (p *parser) negation() *expr {
	if p.at("not") {
		return operation(p.take().place, "not", p.nested(p.negation))
	}
	return p.comparison()
}

// comparison reads "a < b < c" as "a < b and b < c".
func (p *parser) comparison() *expr {
	left := p.sum()
	chain := left
	for first := true; p.at("<", "<=", ">", ">=", "==", "!="); first = false {
		t := p.take()
		right := p.sum()
		link := operation(t.place, t.text, left, right)
		if !first {
			link = operation(t.place, "and", chain, link)
		}
		chain, left = link, right
	}
	return chain
}

func (p *parser) sum() *expr     { return p.leftToRight(p.product, "+", "-") }
func (p *parser) product() *expr { return p.leftToRight(p.signed, "*", "/", "//", "%") }

func (p *parser) signed() *expr {
	switch {
	case p.at("-"):
		return operation(p.take().place, "negate", p.nested(p.signed))
	case p.skip("+"):
		return p.nested(p.signed)
	}
	base := p.indexed()
	if p.at("**", "^") {
		return operation(p.take().place, "^", base, p.nested(p.signed))
	}
	return base
}

func (p *parser) indexed() *expr {
	e := p.atom()
	for p.skip("[") {
		e = &expr{place: e.place, form: indexForm, args: []*expr{e, p.nested(p.expression)}}
		if p.at(",") {
			p.token.fail(`each index has its own brackets, as in "m[i][j]"`)
		}
		p.expect("]")
	}
	return e
}

func (p *parser) atom() *expr {
	t := p.token
	switch {
	case t.kind == numberToken:
		return &expr{place: p.take().place, form: numberForm, number: t.number}
	case t.kind == textToken:
		return &expr{place: p.take().place, form: textForm, text: t.text}
	case t.kind == nameToken:
		p.take()
		if p.skip("(") {
			return &expr{place: t.place, form: callForm, text: t.text, args: p.items(")")}
		}
		return &expr{place: t.place, form: nameForm, text: t.text}
	case p.skip("("):
		e := p.nested(p.item)
		p.expect(")")
		return e
	case p.skip("["):
		items := p.items("]")
		if len(items) == 1 && items[0].form == generatorForm {
			return items[0]
		}
		return &expr{place: t.place, form: listForm, args: items}
	}
	t.fail("expected a number, a name or a bracket, found %s", t)
	return nil
}

func (p *parser) items(closer string) []*expr {
	var items []*expr
	var typed []string
	var starts []place
	for from := p.token.offset; !p.at(closer); {
		starts = append(starts, p.token.place)
		items = append(items, p.nested(p.item))
		typed, from = append(typed, p.text[from:p.token.offset]), p.token.end
		if !p.skip(",") {
			break
		}
	}
	// Uneven spacing is a sign of a decimal comma only in a list; in a call it is too common.
	if i, err := CheckCommas(typed, closer == "]"); err != nil {
		starts[i].fail("%v", err)
	}
	p.expect(closer)
	return items
}

// item is an expression, with any "for" clauses that follow it.
func (p *parser) item() *expr {
	body := p.expression()
	if !p.at("for") {
		return body
	}
	generator := &expr{place: p.token.place, form: generatorForm, args: []*expr{body}}
	for p.skip("for") {
		if p.token.kind != nameToken {
			p.unexpected("a name")
		}
		if len(generator.clauses) == maxDepth {
			p.token.fail(`more than %d "for" clauses`, maxDepth)
		}
		c := clause{name: p.take().text}
		p.expect("in")
		c.over = p.disjunction()
		if p.skip("if") {
			c.filter = p.disjunction()
		}
		for p.at("if") {
			c.filter = operation(p.take().place, "and", c.filter, p.disjunction())
		}
		generator.clauses = append(generator.clauses, c)
	}
	return generator
}
