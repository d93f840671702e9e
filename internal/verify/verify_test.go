package verify

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func device() clgpu.Device { return testkit.Must(clgpu.Fastest(testkit.Device())) }

func pass(t *testing.T, checks []Check) {
	for _, c := range checks {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			testkit.Check(t, c.Run(t.Context()))
		})
	}
}

func TestThisDevicePasses(t *testing.T) { pass(t, Checks(device())) }

var dialects = []clgpu.Dialect{{Bits: 64, Lanes: 1}, {Bits: 64, Lanes: 16}, {Bits: 32, Lanes: 1}, {Bits: 32, Lanes: 8}}

func TestOtherDialectsPass(t *testing.T) {
	for _, dialect := range dialects {
		if dialect.Lanes != device().Lanes() {
			pass(t, kernelTester{device(), dialect}.checks())
		}
	}
}

// A preface stands in for a faulty driver.
func TestFaultsAreFound(t *testing.T) {
	for fault, check := range map[string]func(kernelTester) error{
		"#define native_cos(x) (1.05f * cos(x))":      kernelTester.randomNumbers,
		"#define convert_uint(x) ((uint)(x) | 1024u)": kernelTester.randomNumbers,
		"#define fabs(x) fmax((x), (real)0)":          kernelTester.order,
		"#define floor trunc":                         kernelTester.language,
		"#define tanh(x) (sinh(x) / cosh(x))":         kernelTester.extremes,
		"#define exp(x) exp2(M_LOG2E_F * (x))":        kernelTester.accuracy,
	} {
		name, _, _ := strings.Cut(strings.Fields(fault)[1], "(")
		err := check(kernelTester{device(), clgpu.Dialect{Bits: 32, Lanes: 1, Preface: "#undef " + name + "\n" + fault + "\n"}})
		if err == nil || strings.Contains(err.Error(), "cannot") {
			t.Errorf("%s gave %v", fault, err)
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
		"abs($)", "sign($)", "round($)", "clip($, $, $)", "interp($, [-2, 0, 1, 2], w)", "floor($)", "ceil($)", "min($, $)", "max($, $, $)", "f($, $)",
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
	agreeOnExamples(t, anyFormula, 64)
}

// A driver promises none of this, but a CPU's functions are Skerry's own.
func TestFunctionsOnACPUHitRoundResults(t *testing.T) {
	var points []point
	for n := 2.0; n < 66; n++ {
		points = append(points, point{n, n * n * n * n, 0.25})
	}
	for _, bits := range []int{32, 64} {
		kt := kernelTester{device(), clgpu.Dialect{Bits: bits, Lanes: 16}}
		cases := []formulaCase{{formula: "log(x[0]) >= log(10)"}, {formula: "log(x[0]) <= log(3)"}, {formula: "exp(x[3]) + cos(x[3]) + log(1 + x[3])"}}
		if !kt.device.GPU { // On a GPU the driver's pow decides the result.
			cases = append(cases, formulaCase{formula: "x[0] < 8 and x[1]^x[2]"})
		}
		testkit.Check(t, kt.agree(cases, points))
	}
}
