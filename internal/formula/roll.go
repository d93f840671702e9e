package formula

import (
	"fmt"
	"slices"
)

// A list such as [f(0), f(1), f(2), f(3)], whose items differ only in whole numbers
// that step evenly, is a comprehension written out. It is rolled up, so that its kernel has one item.

const leastRolled = 4

func (s *Scope) bindList(e *expr, in *names) array {
	texts, isText := s.writtenList(e)
	if isText {
		return texts
	}
	if rolled := s.roll(e, in); rolled != nil {
		return rolled
	}
	items := s.bindAll(e.args, in)
	for i, item := range items {
		if _, isText := item.(label); isText {
			e.args[i].fail("a list holds either numbers or text in quotes")
		}
	}
	return &list{items: items, site: site{place: e.place}}
}

// roll returns nil if a list is no comprehension, or is better left as it is.
func (s *Scope) roll(e *expr, in *names) (rolled *comprehension) {
	if len(e.args) < leastRolled || len((&Formula{root: e.args[0]}).Uses()) == 0 {
		return nil
	}
	counter := &expr{place: e.place, form: nameForm, text: fmt.Sprintf("%p", e)} // no name that can be typed
	item := commonItem(e.args, counter)
	if item == nil {
		return nil
	}
	var refusal error // The items, bound one by one, may yet be right; if not, they show where the fault is.
	defer catch(&refusal)
	length := s.number(float64(len(e.args)))
	position := s.positions(e.place, length)
	a := s.tabulate(e.place, position, length, s.bind(item, in.with(counter.text, position)))
	isRagged := slices.ContainsFunc(a.lengths, func(n *node) bool { return n.kind != constantNode })
	if term := a.numbers.folding.term; !term.varying || !term.isIn(position.loop) || isRagged || position.loop.isExponent {
		return nil
	}
	return a
}

// commonItem returns the syntax that is each of items in turn, as counter goes from 0 up; or nil.
func commonItem(items []*expr, counter *expr) *expr {
	first := items[0]
	if slices.ContainsFunc(items, func(e *expr) bool { return !e.resembles(first) }) {
		return nil
	}
	if first.form == numberForm {
		return commonNumber(items, counter)
	}
	common, ok := *first, true
	part := func(of func(e *expr) *expr) *expr {
		if !ok || of(first) == nil {
			return nil
		}
		parts := make([]*expr, len(items))
		for i, item := range items {
			parts[i] = of(item)
		}
		found := commonItem(parts, counter)
		ok = found != nil
		return found
	}
	common.args, common.clauses = slices.Clone(first.args), slices.Clone(first.clauses)
	for i := range common.args {
		common.args[i] = part(func(e *expr) *expr { return e.args[i] })
	}
	for i := range common.clauses {
		common.clauses[i].over = part(func(e *expr) *expr { return e.clauses[i].over })
		common.clauses[i].filter = part(func(e *expr) *expr { return e.clauses[i].filter })
	}
	if !ok || slices.ContainsFunc(items, (*expr).countsFromEnd) && !common.countsFromEnd() {
		return nil
	}
	return &common
}

// resembles reports whether two pieces of syntax are alike, their numbers and their parts aside.
func (e *expr) resembles(other *expr) bool {
	return e.form == other.form && e.text == other.text && len(e.args) == len(other.args) &&
		slices.EqualFunc(e.clauses, other.clauses, func(a, b clause) bool { return a.name == b.name && (a.filter == nil) == (b.filter == nil) })
}

func commonNumber(items []*expr, counter *expr) *expr {
	first, step := items[0], items[1].number-items[0].number
	for i, item := range items {
		if item.number != first.number+float64(i)*step || step != 0 && !spanOf(item.number).fitsInt() {
			return nil
		}
	}
	if step == 0 {
		return first
	}
	number := func(x float64) *expr { return &expr{place: first.place, form: numberForm, number: x} }
	stepped := counter
	if step != 1 {
		stepped = operation(first.place, "*", number(step), stepped)
	}
	if first.number != 0 {
		stepped = operation(first.place, "+", stepped, number(first.number))
	}
	return stepped
}
