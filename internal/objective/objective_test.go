package objective

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const genes = 4

var dialects = []clgpu.Dialect{{Bits: 64, Lanes: 1}, {Bits: 64, Lanes: 16}, {Bits: 32, Lanes: 1}, {Bits: 32, Lanes: 16}}

func problemOf(text string) (*problem.Problem, error) {
	return problem.New(&spec.Run{
		Variables: []spec.Variable{{Name: "x", Min: -9, Max: 9, Count: genes}},
		Let: []spec.Definition{
			{Name: "w", Formula: "[2, -1, 0.5, 0]"}, {Name: "m", Formula: "[[1, 2], [3, 0]]"},
			{Name: "ragged", Formula: "[[x[0]], [2, x[1]]]"}, {Name: "f(a, b)", Formula: "a - 2*b"},
		},
		Minimize: spec.Objective{Formula: text},
	})
}

// agree builds the formulas into one kernel, and compares it with the host at
// each point. The number of points is a multiple of 16.
func agree(t *testing.T, dialect clgpu.Dialect, formulas []string, points [][]float64, same func(device, host float64) bool) {
	t.Helper()
	source := fmt.Sprintf("#define GENES %d\n#define POINTS %d\n", genes, len(points))
	var problems []*problem.Problem
	var data, table []float64
	calls := ""
	for i, text := range formulas {
		p := testkit.Must(problemOf(text))
		source += p.OnDevice(dialect.Bits).OpenCL(fmt.Sprint("f", i), dialect.Bits)
		calls += fmt.Sprintf("f%d(x, data + %d, 0, values); STORE(values[0], out + %d * POINTS + at);\n", i, len(data), i)
		problems, data = append(problems, p), append(data, p.OnDevice(dialect.Bits).Data()...)
	}
	source += `kernel void test(global const real *points, global const real *data, global real *out) {
		const uint at = get_global_id(0) * LANES;
		vreal x[GENES], values[2];
		for (int j = 0; j < GENES; j++) x[j] = LOAD(points + j * POINTS + at);` + calls + "}"
	for j := range genes {
		for _, point := range points {
			table = append(table, point[j])
		}
	}
	q := clgpu.Open(testkit.Must(clgpu.Best(testkit.Device())))
	defer q.Close()
	out := clgpu.NewReals(q, dialect, len(formulas)*len(points))
	q.Build(dialect, source).Kernel("test").Launch(len(points)/dialect.Lanes, 1, clgpu.RealsOf(q, dialect, table), clgpu.RealsOf(q, dialect, data), out)
	results := out.Read(0, len(formulas)*len(points))
	testkit.Check(t, q.Err())
	for i, p := range problems {
		for k, point := range points {
			if device, host := results[i*len(points)+k], p.Score(point).Cost; !same(device, host) {
				t.Errorf("%s at %v: %v on the device, %v on the host", formulas[i], point, device, host)
				break
			}
		}
	}
}

// exactFormula draws from the part of the language that, on small multiples of
// a half, needs no rounding, so that choices cannot differ by chance.
func exactFormula(t *rapid.T, depth int, counters []string) string {
	if depth == 0 {
		leaves := []string{"x[0]", "x[1]", "x[2]", "x[-1]", "0", "2", "0.5", "(-3)", "w[2]"}
		return rapid.SampledFrom(slices.Concat(counters, counters, leaves)).Draw(t, "leaf")
	}
	counter := fmt.Sprint("i", len(counters))
	text := rapid.SampledFrom([]string{
		"($ + $)", "($ - $)", "($ * $)", "(-$)", "($ / 4)", "($ % 3)", "($ // 2)", "($ % -2)", "($ // -4)", "($ % $)", "(abs($) % 4)^2",
		"($ < $)", "($ >= $)", "($ == $)", "($ <= $ != $)", "(not $)", "($ and $)", "($ or $)", "($ if $ else $)",
		"abs($)", "floor($)", "ceil($)", "min($, $)", "max($, $, $)", "f($, $)",
		"x[$]", "w[$]", "m[$][$]", "ragged[$][$]", "x[floor($) % 4]", "w[floor($) % 4]",
		"sum(@ for # in range(3))", "prod(@ % 2 for # in range(3, 0, -2))", "sum(@ for # in range(4) if @)", "max(@ for # in x)",
		"min(@ for # in range(-1, 3) if @)", "sum(@ for # in range(3) for k in range(#, 2))", "min(@ for # in m[1] for k in range(#))",
	}).Draw(t, "form")
	var out strings.Builder
	for _, r := range text {
		switch r {
		case '$':
			out.WriteString(exactFormula(t, depth-1, counters))
		case '@':
			out.WriteString(exactFormula(t, depth-1, append(slices.Clip(counters), counter)))
		case '#':
			out.WriteString(counter)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func TestDeviceAndHostAgreeOnRandomFormulas(t *testing.T) {
	anyFormula := rapid.Custom(func(t *rapid.T) string { return exactFormula(t, 3, nil) })
	anyPoint := rapid.SliceOfN(rapid.Map(rapid.IntRange(-3, 7), func(n int) float64 { return float64(n) / 2 }), genes, genes)
	for d, dialect := range dialects {
		t.Run(fmt.Sprint(dialect), func(t *testing.T) {
			t.Parallel()
			var formulas []string
			var points [][]float64
			for seed := 1000 * d; len(formulas) < 64; seed++ {
				if text := anyFormula.Example(seed); isValid(text) {
					formulas, points = append(formulas, text), append(points, anyPoint.Example(seed))
				}
			}
			agree(t, dialect, formulas, points, func(device, host float64) bool { return testkit.Near(device, host, 0) })
		})
	}
}

func isValid(text string) bool {
	_, err := problemOf(text)
	return err == nil
}

// Ordinary numbers sit in lanes beside extreme ones, which must not disturb them.
func TestDeviceAndHostAgreeOnFunctions(t *testing.T) {
	formulas := []string{"x[0] / x[1]", "x[0] ^ x[1]", "x[0] ^ -3", "3 + cos(2*pi*min(abs(x[0]), 1.3)) + sin(pi*x[1])", "atan2(x[0], x[1])", "hypot(x[0], x[1])"}
	for name := range strings.FieldsSeq("abs sqrt exp log log10 log2 sin cos tan asin acos atan sinh cosh tanh erf floor ceil") {
		formulas = append(formulas, name+"(x[0])", fmt.Sprintf("x[2] + sum(%s(i / 4) for i in range(1, 3))", name))
	}
	var points [][]float64
	for _, extreme := range []float64{0.25, 200, 1 << 14, 1 << 23, -(1 << 40), math.Inf(1), math.Inf(-1), math.NaN()} {
		for i, x := range []float64{extreme, 0, 1. / 256, -1. / 256, 1. / (1 << 20), 0.5, -0.75, 1, -1, 1.5, -2, 3, 7.25, -10, 20, 50} {
			points = append(points, []float64{x, []float64{2, -1.5, 0, 3}[i%4], 0, 0})
		}
	}
	for _, dialect := range dialects {
		t.Run(fmt.Sprint(dialect), func(t *testing.T) {
			t.Parallel()
			agree(t, dialect, formulas, points, func(device, host float64) bool {
				if dialect.Bits == 32 {
					return testkit.Near(device, float64(float32(host)), 4e-6)
				}
				return testkit.Near(device, host, 1e-13)
			})
		})
	}
}
