package algebra

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// Printed is expressions as text.
type Printed struct {
	Let     [][2]string // names and formulas of the parts that are long and used more than once
	Outputs []string
	Size    int            // the operations in all of them
	Gates   map[string]int // by their function
}

// How tightly a text holds together, the loosest first.
const (
	loose = iota
	added
	multiplied
	raised
	atomic
)

type text struct {
	string
	binds int
	size  int
}

func (t text) within(binds int) string {
	if t.binds < binds {
		return "(" + t.string + ")"
	}
	return t.string
}

// longestRepeat is the size of a part that is written out again rather than named.
const longestRepeat = 4

type printer struct {
	Printed
	prefix string
	uses   map[*Expr]int
	texts  map[*Expr]text
}

// Print writes expressions. The names that it makes up start with prefix.
func Print(prefix string, outputs ...*Expr) Printed {
	p := printer{Printed: Printed{Gates: map[string]int{}}, prefix: prefix, uses: map[*Expr]int{}, texts: map[*Expr]text{}}
	for _, e := range outputs {
		p.count(e)
	}
	for _, e := range outputs {
		t := p.write(e)
		p.Outputs, p.Size = append(p.Outputs, t.string), p.Size+t.size
	}
	return p.Printed
}

func (p *printer) count(e *Expr) {
	p.uses[e]++
	if p.uses[e] == 1 {
		for _, part := range e.parts {
			p.count(part.Expr)
		}
	}
}

func (p *printer) write(e *Expr) text {
	if t, ok := p.texts[e]; ok {
		return t
	}
	var t text
	switch e.kind {
	case name:
		t = text{e.text, atomic, 0}
	case call:
		t = p.call(e)
	case product:
		t = p.product(1, e.parts)
	case sum:
		t = p.sum(e)
	}
	isGate := e.kind == call && e.function >= genome.And
	if isGate {
		p.Gates[e.function.String()]++
	}
	if isGate && p.uses[e] > 1 || t.size*(p.uses[e]-1) > longestRepeat {
		named := fmt.Sprint(p.prefix, len(p.Let)+1)
		p.Let, p.Size = append(p.Let, [2]string{named, t.string}), p.Size+t.size
		t = text{named, atomic, 0}
	}
	p.texts[e] = t
	return t
}

func (p *printer) call(e *Expr) text {
	x := p.write(e.parts[0].Expr)
	if e.function == genome.Not {
		return text{"not " + x.within(added), loose, x.size + 1}
	} else if e.function.Unary() {
		return text{fmt.Sprintf("%v(%s)", e.function, x.string), atomic, x.size + 1}
	}
	y := p.write(e.parts[1].Expr)
	if e.function == genome.Pow {
		return text{x.within(atomic) + "^" + y.within(atomic), raised, x.size + y.size + 1}
	}
	form := map[genome.Function]string{
		genome.Less: "%s < %s", genome.And: "%s and %s", genome.Or: "%s or %s",
		genome.Nand: "not (%s and %s)", genome.Nor: "not (%s or %s)", genome.Xor: "%s != %s",
	}[e.function]
	return text{fmt.Sprintf(form, x.within(added), y.within(added)), loose, x.size + y.size + 1}
}

// product writes a scale, which is above 0, times whole powers.
func (p *printer) product(scale float64, factors []part) text {
	var above, below []string
	size := -1
	if scale != 1 || !slices.ContainsFunc(factors, func(f part) bool { return f.number > 0 }) {
		above, size = append(above, number(scale)), 0
	}
	for _, f := range factors {
		t := p.write(f.Expr)
		written := t.within(raised)
		if power := math.Abs(f.number); power != 1 {
			written, size = t.within(atomic)+"^"+number(power), size+1
		}
		size += t.size + 1
		if f.number > 0 {
			above = append(above, written)
		} else {
			below = append(below, written)
		}
	}
	written := strings.Join(above, "*")
	if len(below) > 1 {
		written += "/(" + strings.Join(below, "*") + ")"
	} else if len(below) == 1 {
		written += "/" + below[0]
	}
	return text{written, multiplied, size}
}

func (p *printer) sum(e *Expr) text {
	if e.isNumber() && e.constant >= 0 {
		return text{number(e.constant), atomic, 0}
	}
	t := text{binds: added, size: -1}
	add := func(negative bool, term text) {
		t.string += map[bool]string{false: " + ", true: " - "}[negative] + term.within(multiplied)
		t.size += term.size + 1
	}
	for _, negative := range []bool{false, true} { // So it starts with a plus if it can.
		for _, term := range e.parts {
			factors := []part{{term.Expr, 1}}
			if term.kind == product && p.uses[term.Expr] == 1 {
				factors = term.parts
			}
			if term.number < 0 == negative {
				add(negative, p.product(math.Abs(term.number), factors))
			}
		}
		if e.constant != 0 && e.constant < 0 == negative {
			add(negative, text{number(math.Abs(e.constant)), atomic, 0})
		}
	}
	if rest, ok := strings.CutPrefix(t.string, " - "); ok {
		t.string = "-" + rest
	} else {
		t.string = strings.TrimPrefix(t.string, " + ")
	}
	return t
}

// number writes what is not finite so that it still parses.
func number(x float64) string {
	switch x = core.ToDigits(x, 15); { // Later digits are the rounding of products: 0.1*3 is 0.30000000000000004.
	case math.IsNaN(x):
		return "(0/0)"
	case math.IsInf(x, 0):
		return "(1/0)"
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
