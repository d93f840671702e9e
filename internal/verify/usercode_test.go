package verify

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/testkit"
)

var programFiles = flag.Int("programs", 1, "the files of random programs to run on vectors and alone")

// programWriter makes random C whose arithmetic is unsigned, and so exact and always defined.
type programWriter struct {
	*rand.Rand
	counters []string // of the loops that are open
	callable int      // the functions that have been written
}

func (w *programWriter) pick(options ...string) string { return options[w.IntN(len(options))] }

// A write through the pointer or to the arguments makes a place vary. The others may stay uniform.
func (w *programWriter) place() string {
	return w.pick("a", "b", "u", "u", "v", "v", "s.x", "s.y[1]", "(*out)", "t[2]", "t[1]")
}

func (w *programWriter) expression(depth int) string {
	if depth == 0 {
		return w.pick(append([]string{w.place(), w.place(), fmt.Sprintf("%du", w.IntN(9))}, w.counters...)...)
	}
	x, y := w.expression(depth-1), w.expression(w.IntN(depth))
	switch w.IntN(8) {
	case 0:
		return fmt.Sprintf("(%s ? %s : %s)", w.condition(), x, y)
	case 1:
		return fmt.Sprintf("(%s ? %s %% %[1]s : t[%[2]s & 3u])", y, x)
	default:
		return fmt.Sprintf("(%s %s %s)", x, w.pick("+", "+", "-", "*", "^", ">>"), y)
	}
}

func (w *programWriter) condition() string {
	test := func() string { return fmt.Sprintf("%s %% 3u %s 1u", w.expression(0), w.pick("<", "==", "!=")) }
	return w.pick(test(), test(), test()+w.pick(" && ", " || ")+test())
}

func (w *programWriter) block(depth int) (text string) {
	for range 1 + w.IntN(3) {
		text += w.statement(depth) + "\n"
	}
	return "{\n" + text + "}"
}

func (w *programWriter) statement(depth int) string {
	switch kind := w.IntN(10); {
	case kind < 2 && depth > 0:
		return fmt.Sprintf("if (%s) %s", w.condition(), w.block(depth-1)+w.pick("", " else "+w.block(depth-1)))
	case kind < 4 && depth > 0:
		i := fmt.Sprint("i", len(w.counters))
		end := w.pick("3u", w.expression(0)+" % 4u")
		w.counters = append(w.counters, i)
		defer func() { w.counters = w.counters[:len(w.counters)-1] }()
		return fmt.Sprintf(w.pick("for (uint %[1]s = 0; %[1]s < %[2]s; %[1]s++) %[3]s", "{ uint %[1]s = 0; while (%[1]s++ < %[2]s) %[3]s v += %[1]s; }",
			"{ uint %[1]s = 0; do %[3]s while (++%[1]s < %[2]s); u ^= %[1]s; }"), i, end, w.block(depth-1))
	case kind == 4 && len(w.counters) > 0:
		return fmt.Sprintf("if (%s) %s;", w.condition(), w.pick("break", "continue"))
	case kind == 5:
		return fmt.Sprintf("if (%s && %s) return %s;", w.condition(), w.condition(), w.expression(1))
	case kind == 6 && w.callable > 0:
		return fmt.Sprintf("{ uint r = f%d(%s, %s, &%s); b += r; }", w.IntN(w.callable), w.expression(0), w.expression(0), w.place())
	case kind == 7:
		return fmt.Sprintf("(void)((%s) && %s++);", w.condition(), w.place())
	default:
		return fmt.Sprintf("%s %s %s;", w.place(), w.pick("=", "+=", "^="), w.expression(2))
	}
}

func randomPrograms(seed uint64, n int) string {
	w := programWriter{Rand: rand.New(rand.NewPCG(seed, 1))}
	var functions, calls strings.Builder
	for k := range n {
		w.callable = min(k, 2)
		fmt.Fprintf(&functions, "uint f%d(uint a, uint b, uint *out) {\nuint u = 1, v = 2, t[4] = {3, 4};\nstruct state s = {5};\n%s\n%s\n"+
			"return a + 3*b + 5*u + 7*v + 11*s.x + 13*s.y[1] + 17*t[1] + 19*t[2];\n}\n", k, w.block(min(k, 3)), w.block(min(k, 2)))
		fmt.Fprintf(&calls, "if (which == %d) result = f%[1]d(8*a + 32, 8*b + 32, &out);\n", k)
	}
	return "struct state { uint x, y[2]; };\n" + functions.String() +
		"number sample(int which, number a, number b, global const number *column) {\nuint result = 0, out = 6;\n" + calls.String() + "return (result + 23*out) % 65521;\n}\n"
}

func TestRandomProgramsGiveTheSameOnVectors(t *testing.T) {
	const samples = 8
	device := testkit.Must(clgpu.Fastest("cpu"))
	for seed := range uint64(*programFiles) {
		source := randomPrograms(seed, samples)
		if err := (kernelTester{device, clgpu.Dialect{Bits: 64 >> (seed % 2), Lanes: 8}}).compareVectorised(source, samples); err != nil {
			t.Fatalf("%v\n%s", err, source)
		}
	}
}
