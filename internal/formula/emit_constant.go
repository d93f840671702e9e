package formula

import (
	"fmt"
	"math"
	"strconv"
)

// real is the text of a constant. If that is data, key tells it from others.
func (e *emitter) real(x float64, from source, key any) string {
	if from == fromText {
		return e.literal(x)
	}
	if e.reads[key] == "" {
		e.reads[key], e.header = fmt.Sprintf("header[%d]", len(e.header)), append(e.header, x)
	}
	return e.reads[key]
}

// integer is the same for an int, which is data only if it comes from the table.
func (e *emitter) integer(x int, from source, key any) string {
	if from != fromTable {
		return fmt.Sprintf("(%d)", x)
	}
	if e.reads[key] == "" {
		at := len(e.header)
		e.reads[key], e.header = fmt.Sprint("n", at), append(e.header, IntegerAsData(x)...)
		fmt.Fprintf(&e.integers, "  const int n%d = integer_at(header + %[1]d);\n", at)
	}
	return e.reads[key]
}

// IntegerAsData returns numbers that float32 holds exactly, from which a kernel's integer_at gets x.
func IntegerAsData(x int) []float64 { return []float64{float64(x >> 16), float64(x & 0xFFFF)} }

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

// lookup reads a hoisted table, which lies after the program's own data.
func (e *emitter) lookup(register int, t table) string {
	at := "0"
	for _, a := range t.axes {
		from := e.nodes[a.counter].source
		length, least := e.integer(a.length, from, [2]any{a.counter, "length"}), e.integer(a.least, from, [2]any{a.counter, "least"})
		at = fmt.Sprintf("(%s * %s + (t%d - %s) / %d)", at, length, a.counter, least, a.stride)
	}
	return fmt.Sprintf("data[%s + %s]", e.integer(len(e.data)+t.start, e.layout, register), at)
}
