package formula

// Comparison is a chain such as "a <= b <= c", which "for" clauses may follow.
type Comparison struct {
	*Formula // all of it, for Uses
	links    []*expr
}

// ParseComparison reads a chain of <=, >= and ==.
func ParseComparison(key, text string) (c *Comparison, err error) {
	defer catch(&err)
	p := newParser(key, text)
	c = &Comparison{Formula: &Formula{root: p.item()}}
	p.end()
	chain := c.root
	if chain.form == generatorForm {
		chain = chain.args[0]
	}
	c.split(chain)
	return c, nil
}

func (c *Comparison) split(e *expr) {
	sign := ""
	if e.form == operationForm {
		sign = e.text
	}
	switch sign {
	case "and":
		c.split(e.args[0])
		c.split(e.args[1])
	case "<=", "==":
		c.links = append(c.links, e)
	case ">=":
		c.links = append(c.links, operation(e.place, "<=", e.args[1], e.args[0]))
	case "<", ">":
		e.fail(`write "%s=": the best point often lies where the two sides are equal`, sign)
	default:
		e.fail("a constraint compares two formulas with <=, >= or ==")
	}
}

// Link is one comparison of a chain: Low <= High, or Low == High.
type Link struct {
	Low, High Value
	Equal     bool
	Largest   Value // the size of the largest term that is added on either side
}

// BindComparison returns the links of c.
func (s *Scope) BindComparison(c *Comparison) (links []Link, err error) {
	defer catch(&err)
	for _, e := range c.links {
		in, levels := s.enter(c.root.clauses, s.names)
		value := func(n *node) Value { return s.value(e.place, n, levels) }
		if e.text == "==" && (s.isText(e.args[0], in) || s.isText(e.args[1], in)) {
			differs := s.equate(operation(e.place, "!=", e.args[0], e.args[1]), in)
			links = append(links, Link{Low: value(differs), High: value(s.number(0)), Largest: value(s.number(0))})
			continue
		}
		largest := s.number(0)
		for _, term := range append(e.args[0].terms(), e.args[1].terms()...) {
			n := s.scalar(term, in)
			largest = s.apply(folds["max"].step, largest, s.apply(functions["abs"], n, n))
		}
		links = append(links, Link{value(s.scalar(e.args[0], in)), value(s.scalar(e.args[1], in)), e.text == "==", value(largest)})
	}
	return links, nil
}

// isText reports whether e is text in quotes, or a name or an element that stands for a label.
func (s *Scope) isText(e *expr, in *names) bool {
	if e.form != textForm && e.form != nameForm && e.form != indexForm {
		return false
	}
	_, isLabel := s.bind(e, in).(label)
	return isLabel
}

func (e *expr) terms() []*expr {
	if e.form == operationForm && (e.text == "+" || e.text == "-") {
		return append(e.args[0].terms(), e.args[1])
	}
	return []*expr{e}
}
