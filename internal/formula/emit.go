package formula

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

//go:embed support.cl
var support string

// OpenCL returns source that, after clgpu's prelude, defines
//
//	void name(GENE_SPACE const vreal *x, global const real *data, const subgroup *sg, vreal *values)
//
// with constants of the given size in bits, and in parts, what data must point
// to. Nothing that a user typed is in the source except as a number.
func (p *Program) OpenCL(name string, bits int) (source string, data [][]float64) {
	e := emitter{hoisted: p.hoist(), bits: bits}
	e.text.WriteString(p.supportSource())
	e.line("\nINLINE void %s(GENE_SPACE const vreal *x, global const real *data, const subgroup *sg, vreal *values) {", name)
	e.block(func() {
		e.instructions(p.body)
		for i, register := range p.results {
			e.line("values[%d] = %s;", i, e.as(vectorType, register))
		}
	})
	return e.text.String(), [][]float64{p.data, e.numbers}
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

type emitter struct {
	*hoisted
	bits   int
	text   strings.Builder
	indent int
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
	if x, known := n.constant(); known && wanted == wholeType && n.whole {
		return fmt.Sprintf("(%d)", int(x))
	} else if known {
		text, has = e.literal(x), scalarType
	}
	if has == wanted {
		return text
	}
	return fmt.Sprintf("(%s)(%s)", wanted, text)
}

func (e *emitter) literal(x float64) string {
	suffix := ""
	if e.bits == 32 {
		x, suffix = float64(float32(x)), "f"
	}
	switch {
	case math.IsNaN(x):
		return "(real)NAN"
	case math.IsInf(x, 1):
		return "(real)INFINITY"
	case math.IsInf(x, -1):
		return "(real)(-INFINITY)"
	}
	return "(" + strconv.FormatFloat(x, 'e', -1, e.bits) + suffix + ")"
}

func (e *emitter) instructions(body []instruction) {
	for i := range body {
		ins := &body[i]
		switch t, isHoisted := e.tables[ins.out]; {
		case isHoisted: // The compiler drops what it was made from.
			e.line("const %s t%d = %s;", scalarType, ins.out, e.lookup(t))
		case ins.kind == foldNode:
			e.fold(ins)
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
			return fmt.Sprintf("data_at(data, %d, t%d)", len(e.data), a)
		}
		return fmt.Sprintf("data[%s]", e.as(wholeType, a))
	case clampNode:
		return fmt.Sprintf("%s ? %s : (%s)0", e.inside(a, b), e.as(t, a), t)
	default:
		return fmt.Sprintf("%s ? %s : (%s)NAN", e.inside(a, b), e.as(t, c), t)
	}
}

// inTurns writes the sine or cosine of a whole multiple of pi times x, and nothing else.
func (e *emitter) inTurns(ins *instruction) string {
	name, angle := map[*op]string{functions["sin"]: "sin", functions["cos"]: "cos"}[ins.op], ins.args[0]
	if name == "" || !ins.varying || angle.op != operators["*"] {
		return ""
	}
	factor, known := angle.args[0].constant()
	k := math.Round(factor / math.Pi)
	if !known || k*math.Pi != factor {
		return ""
	}
	return fmt.Sprintf("%s_turns(%s * t%d)", name, e.literal(k/2), slices.Index(e.nodes, angle.args[1]))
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
