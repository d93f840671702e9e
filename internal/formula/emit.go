package formula

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
)

var (
	//go:embed support.cl
	support string
	//go:embed memory.cl
	memorySource string
)

// OpenCL returns source that, after clgpu's prelude, defines
//
//	void name(GENE_SPACE const vreal *x, global const real *header, const subgroup *sg, vreal *values)
//
// with constants of the given size in bits, and in parts, what header must point
// to. Nothing that a user typed is in the source except as a number. Of several such
// functions in one kernel, only one may have differential equations.
func (p *Program) OpenCL(name string, bits int) (source string, data [][]float64) {
	shared := &constantData{bits: bits, reads: map[any]string{}}
	e := newEmitter(p.hoist(), shared)
	e.beginTrajectories()
	e.instructions(p.body)
	for i, register := range p.results {
		e.line("values[%d] = %s;", i, e.as(vectorType, register))
	}
	t := p.trajectory
	if t == nil {
		source = p.supportSource() + memorySource + e.function(name, formulaParameters)
		return source, [][]float64{e.header, p.data, e.numbers}
	}
	steps := t.onDevice.emit(shared)
	source = p.supportSource() + steps.supportSource() + memorySource + t.onDevice.source() +
		steps.function("go_to_stop", "walk *w, global const real *stop") + e.function(name, formulaParameters)
	return source, [][]float64{e.header, p.data, e.numbers, t.timetableAsData()}
}

// supportSource is what the program's OpenCL C calls. The source of a special function
// is there only if the program uses it, so that no other formula waits for it to compile.
func (p *Program) supportSource() string {
	sources := []string{support}
	for _, n := range p.nodes {
		if n.op != nil && n.op.source != "" && !slices.Contains(sources, n.op.source) {
			sources = append(sources, n.op.source)
		}
	}
	return strings.Join(sources, "")
}

const formulaParameters = "const subgroup *sg, vreal *values"

// function wraps what has been written. No constant may be added to the header afterwards.
func (e *emitter) function(name, parameters string) string {
	for len(e.header)%16 != 0 { // The columns after it stay aligned.
		e.header = append(e.header, 0)
	}
	return fmt.Sprintf("\nINLINE void %s(GENE_SPACE const vreal *x, global const real *header, %s) {\n"+
		"  global const real *data = header + %d;\n%s%s}\n", name, parameters, len(e.header), &e.integers, &e.text)
}

// A number is held in the narrowest type that serves: only what depends on
// the genes differs between lanes.
const (
	wholeType  = "int"
	scalarType = "real"
	vectorType = "vreal"
)

func typeOf(n *node) string {
	switch {
	case n.varying:
		return vectorType
	case n.whole:
		return wholeType
	default:
		return scalarType
	}
}

// emitter writes the body of one function.
type emitter struct {
	*hoisted
	*constantData
	text       strings.Builder
	indent     int
	registerOf map[*node]int
	isAlone    bool // no sub-group shares its loops
}

func newEmitter(h *hoisted, c *constantData) *emitter {
	e := &emitter{hoisted: h, constantData: c, registerOf: map[*node]int{}, indent: 1}
	for register, n := range h.nodes {
		e.registerOf[n] = register
	}
	return e
}

// constantData is how the functions of one source read their constants.
type constantData struct {
	bits     int
	header   []float64       // the constants that are data; they come before the program's own
	reads    map[any]string  // the text that reads each
	integers strings.Builder // the lines that read the whole ones
}

func (e *emitter) line(format string, args ...any) {
	e.text.WriteString(strings.Repeat("  ", e.indent))
	fmt.Fprintf(&e.text, format+"\n", args...)
}

// block writes the inside of a brace, and closes it.
func (e *emitter) block(inside func()) {
	e.indent++
	inside()
	e.indent--
	e.line("}")
}

// as is the text of a register's value in the wanted type.
func (e *emitter) as(wanted string, register int) string {
	n := e.nodes[register]
	text, has := fmt.Sprintf("t%d", register), typeOf(n)
	switch x, known := n.constant(); {
	case known && n.whole && (wanted == wholeType || n.source != fromText):
		text = e.integer(int(x), n.source, n)
	case known:
		text, has = e.real(x, n.source, n), scalarType
	}
	if has == wanted {
		return text
	}
	return fmt.Sprintf("(%s)(%s)", wanted, text)
}

func (e *emitter) instructions(body []instruction) {
	for i := range body {
		ins := &body[i]
		switch t, isHoisted := e.tables[ins.out]; {
		case isHoisted: // The compiler drops what it was made from.
			e.line("const %s t%d = %s;", scalarType, ins.out, e.lookup(ins.out, t))
		case ins.kind == foldNode:
			e.fold(ins)
		case ins.kind == arrayNode || ins.kind == listNode:
			e.array(ins)
		default:
			e.line("const %s t%d = %s;", typeOf(ins.node), ins.out, e.expression(ins))
		}
	}
}

func (e *emitter) expression(ins *instruction) string {
	t, a, b, c := typeOf(ins.node), ins.in[0], ins.in[1], ins.in[2]
	switch ins.kind {
	case applyNode:
		if text := e.inTurns(ins); text != "" {
			return text
		}
		return applied(ins.op, t, e.as(t, a), e.as(t, b))
	case selectNode:
		return fmt.Sprintf("%s ? %s : %s", e.holds(a), e.as(t, b), e.as(t, c))
	case geneNode:
		if e.nodes[a].varying {
			return fmt.Sprintf("genes_at(x, t%d)", a)
		}
		return fmt.Sprintf("x[%s]", e.as(wholeType, a))
	case dataNode:
		if e.nodes[a].varying {
			return fmt.Sprintf("data_at(data, %s, t%d)", e.integer(len(e.data), e.layout, "length"), a)
		}
		return fmt.Sprintf("(%s)data[%s]", t, e.as(wholeType, a))
	case elementNode:
		return e.element(ins)
	case stateNode:
		return e.state(ins)
	case clampNode:
		return fmt.Sprintf("%s ? %s : (%s)0", e.inside(a, b), e.as(t, a), t)
	default:
		return fmt.Sprintf("%s ? %s : (%s)NAN", e.inside(a, b), e.as(t, c), t)
	}
}

// inTurns writes sin(k*pi*x) or cos(k*pi*x), for a whole k, with the angle in turns. For any other instruction it is empty.
func (e *emitter) inTurns(ins *instruction) string {
	name, angle := map[*op]string{functions["sin"]: "sin", functions["cos"]: "cos"}[ins.op], ins.args[0]
	if name == "" || !ins.varying || angle.op != multiplication {
		return ""
	}
	factor, known := angle.args[0].constant()
	k := math.Round(factor / math.Pi)
	if !known || k == 0 || k*math.Pi != factor {
		return ""
	}
	return fmt.Sprintf("%s_turns(%s * t%d)", name, e.real(k/2, angle.args[0].source, angle), e.registerOf[angle.args[1]])
}

func applied(o *op, t, a, b string) string {
	text := o.c
	if t == wholeType && o.wholeC != "" {
		text = o.wholeC
	}
	return strings.NewReplacer("$a", a, "$b", b, "$T", t).Replace(text)
}

func (e *emitter) holds(register int) string {
	t := typeOf(e.nodes[register])
	return fmt.Sprintf("(%s != (%s)0)", e.as(t, register), t)
}

func (e *emitter) inside(index, length int) string {
	i, n := e.nodes[index], e.nodes[length]
	if i.whole && n.whole {
		return fmt.Sprintf("((uint)%s < (uint)%s)", e.as(wholeType, index), e.as(wholeType, length))
	}
	t := scalarType
	if i.varying || n.varying {
		t = vectorType
	}
	return fmt.Sprintf("INSIDE(%s, %s)", e.as(t, index), e.as(t, length))
}
