package formula

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// ofX compiles a formula of the array x.
func ofX(text string, count int) *Program {
	scope := NewScope()
	scope.Genes("x", 0, count)
	return testkit.Must(scope.Compile(testkit.Must(Parse("test", text))))
}

func TestFunctionsMeanWhatNumPysDo(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for text, want := range map[string]float64{ // a is 2, and x is [10, 20, 30, 40]
		"sign(-a) + 10*sign(a) + 100*sign(a - 2)": 9, "sign(log(-a))": nan, "sign(-a/0)": -1, "1/sign(-(a - 2))": inf, "x[sign(3) + 1]": 30,
		"round(a/4)": 0, "round(a - 0.5)": 2, "round(a + 0.5)": 2, "round(-a - 1.5)": -4, "round(a/0)": inf,
		"clip(a, 3, 5) + clip(a, 0, 1) + clip(a, 0, 9)": 6, "clip(a, 5, 3)": 3, "clip(0/0, 0, a)": nan, "clip(a, 0/0, 3)": nan, "clip(a, 0, 0/0)": nan,
		"clip(a, -1/0, 1/0)": 2, "sum(x[clip(i - 1, 0, 3)] for i in range(6))": 150,
		"mean(x)": 25, "mean(m[1])": 5, "mean([a, 4])": 3, "mean(c for c in x if c > 5*a)": 30, "mean(c for c in x if c < a)": nan,
		"mean([c for c in x if c > 5*a])": 30, "mean(c*a for row in ragged for c in row)": 4, "mean([])": nan,
		"log1p(a*1e-20)": 2e-20, "log1p(1 - a)": -inf, "log1p(-a)": nan, "expm1(a*1e-20)": 2e-20, "expm1(-a/0)": -1,
		"erfc(a) + erf(a)": 1, "erfc(-a/0)": 2, "erfc(5*a) > 0": 1,
		"gamma(a + 3)": 24, "gamma(1/a)^2": math.Pi, "gamma(-1/a)": -2 * math.SqrtPi, "gamma(a - 2)": inf, "gamma(-a)": nan, "gamma(100*a)": inf,
		"lgamma(a + 3)": math.Log(24), "lgamma(-1/a)": math.Log(2 * math.SqrtPi), "lgamma(-a)": inf, "lgamma(a*2^-1070)": 1069 * math.Ln2,
		"sinc(a - 2)": 1, "sinc(1/a)": 2 / math.Pi, "sinc(a/0)": nan,
		"j0(a - 2)": 1, "j1(-a*1e-20)": -1e-20, "j1(-a) + j1(a)": 0, "j0(a/0)": nan, "j1(-a/0)": nan,
		"voigt(a, 2, 0)": math.Exp(-0.5) / math.Sqrt(8*math.Pi), "voigt(a, 0, 1)": 0.2 / math.Pi, "voigt(a, 0, 0)": 0, "voigt(a - 2, 0, 0)": inf,
		"voigt(0, sqrt(1/a), 1)": math.E * math.Erfc(1) / math.SqrtPi, "voigt(a/0, 1, 1)": 0, "voigt(a, 1/0, 1)": 0, "voigt(a, 1, 1/0)": 0,
		"voigt(0/0, a, 1)": nan, "voigt(0/0, 0, 0)": nan, "voigt(a, 0/0, 1)": nan, "voigt(a, 1, 0/0)": nan, "voigt(1, -a, 1)": nan, "voigt(1, 1, -a)": nan,
		"interp(a, [0, 4], [1, 3])": 2, "interp(-a, [0, 4], [1, 3])": 1, "interp(a/0, [0, 4], [1, 3])": 3, "interp(log(-a), [0, 4], [1, 3])": nan,
		"interp(a, [7 for i in range(1)], [3])": 3, "interp(a, [i*i for i in range(4)], [a*c for c in x])": 140.0 / 3,
		"interp(a, [7], [3])": 3, "interp(35, x, [0, 0, a, 4])": 3, "interp(a + 0.5, m[0], m[1])": 5.5, "interp(1.5, m[0], mixed)": 3,
		"interp(a, [1, 3], [-1/0, 5])": -inf, "interp(a, [2, 3], [5, 1/0])": 5, "interp(a, [1, 3], [1/0, 1/0])": inf,
		"sum(interp(a + 1, m[i], column) for i in range(2))": 5, "sum(interp(a, ragged[i], ragged[i]) for i in range(2))": 3,
	} {
		p, err := compile(text, library...)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := p.Evaluate(genes)[0]; !testkit.Near(got, want, 2e-15) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

// In each text, § marks where the error must point.
func TestFunctionsRefuse(t *testing.T) {
	for marked, want := range map[string]string{
		"§clip(a, 1)": "takes 3", "§mean(a, 1)": "takes 1", "mean(§a)": "is one number", "voigt(§x, 1, 1)": "is an array",
		"interp(a, §a, x)": "is one number", "interp(a, §m, m)": "is an array", "interp(a, §[], [])": "at least one",
		"interp(a, [7 §for i in range(3)], column)": "element 1",
		"interp(a, x, §column)":                     "4 xs and 3 ys", "interp(a, §ragged[a], x)": "cannot depend on a variable",
		"interp(a, §column, column)": `element 1 of "column" is 1, after 3`, "interp(a, §[1, 2, 2], column)": "must increase",
		"sum(interp(a, §[[1, 2], [4, 3]][i], [5, 6]) for i in range(2))": "is 3, after 4",
		"sum(interp(a, ragged[i], §ragged[0]) for i in range(2))":        "2 xs and 1 ys",
	} {
		before, after, _ := strings.Cut(marked, "§")
		_, err := compile(before+after, library...)
		if fault, ok := errors.AsType[*Error](err); !ok || !strings.Contains(fault.Message, want) || fault.Offset != len(before) {
			t.Errorf("%s: got %#v, want %q at %d", marked, err, want, len(before))
		}
	}
}

func TestVoigtIsAConvolution(t *testing.T) {
	voigt := ofX("voigt(x[0], x[1], x[2])", 3)
	for _, x := range []float64{0, 0.3, -1, 2.5, 6, 9, 40, 900, 1100, 1e6} {
		for _, gamma := range []float64{0.2, 1, 8.8, 9, 50, 2000} {
			integrand := func(s float64) float64 {
				return math.Exp(-s*s/2) / math.Sqrt(2*math.Pi) * gamma / math.Pi / ((x-s)*(x-s) + gamma*gamma)
			}
			want := 0.0
			for from := -12.0; from < 12; from += 0.25 {
				want += quad.Fixed(integrand, from, from+0.25, 20, nil, 0)
			}
			if got := 3 * voigt.Evaluate([]float64{3 * x, 3, 3 * gamma})[0]; !testkit.Near(got, want, 1e-13) {
				t.Errorf("voigt(%v, 1, %v) = %v, want %v", x, gamma, got, want)
			}
		}
	}
}

// A convolution with a normal density meets the heat equation: its slope by sigma is sigma times its curvature in x.
func TestVoigtsSlopeBySigmaStaysAccurateNearZero(t *testing.T) {
	voigt := ofX("voigt(x[0], x[1], x[2])", 3)
	slopes := func(x, sigma float64) []float64 {
		_, gradient := voigt.Differentiate([]float64{x, sigma, 1})
		return gradient.Slopes
	}
	for _, sigma := range []float64{0, 1e-12, 1e-6, 1e-3, 3e-3, 0.1, 1} {
		curvature := fd.Derivative(func(x float64) float64 { return slopes(x, sigma)[0] }, 2, &fd.Settings{Formula: fd.Central, Step: 1e-4})
		if got := slopes(2, sigma)[1]; !testkit.Near(got, sigma*curvature, 1e-6) {
			t.Errorf("at sigma = %v the slope is %v, want %v", sigma, got, sigma*curvature)
		}
	}
}

func TestSlopesOfFunctions(t *testing.T) {
	for _, text := range []string{
		"voigt(x[0], x[1], x[2])", "voigt(9*x[0], x[1], x[2]/100)", "voigt(x[0], x[1]/9, 5*x[2])", "voigt(x[0], 0, x[2])", "voigt(x[0], x[1], 0)",
		"clip(x[0], x[1], x[2])", "clip(x[2], x[1], x[0])", "clip(x[1], x[0], x[2])", "mean(c^2 for c in x if c > 0.5)",
		"interp(x[0], [0, x[1], x[2], 3], [1, x[0]^2, x[1], 7])", "interp(9*x[0], [0, 1, 2], x)",
		"sinc(x[0]/30) + sinc(x[1]) + sinc(x[2] - 1.3)", "j0(40*x[0]) + j1(x[1]) + j1(x[2] - 1.3)", "gamma(-x[0]) + lgamma(-x[2]) + gamma(9*x[1])",
	} {
		p, at := ofX(text, 3), []float64{0.7, 0.4, 1.3}
		want := fd.Gradient(nil, func(x []float64) float64 { return p.Evaluate(x)[0] }, at, &fd.Settings{Formula: fd.Central, Step: 1e-6})
		if _, got := p.Differentiate(at); !(floats.Distance(got.Slopes, want, 1) <= 1e-7*floats.Norm(want, 1)) {
			t.Errorf("%s has the slopes %v, want %v", text, got.Slopes, want)
		}
	}
}

func TestInterpFindsEveryIntervalInLogarithmicWork(t *testing.T) {
	for _, count := range []int{1, 2, 3, 4, 5, 8, 9, 10, 1000} {
		var xs, ys []float64
		for i := range count {
			xs, ys = append(xs, float64(2*i)), append(ys, float64(i*i))
		}
		scope := NewScope(slices.Concat(xs, ys)...)
		scope.Gene("a", 0)
		scope.Array("xs", 0, count)
		scope.Array("ys", count, count)
		p := testkit.Must(scope.Compile(testkit.Must(Parse("test", "interp(a, xs, ys)"))))
		for a := -1; a <= 2*count; a++ {
			within := min(max(a, 0), 2*count-2)
			if got, want := p.Evaluate([]float64{float64(a)})[0], (ys[within/2]+ys[(within+1)/2])/2; got != want {
				t.Errorf("among %d points, %d gives %v, want %v", count, a, got, want)
			}
		}
		if p.Work() > 200 {
			t.Errorf("%d points take %v additions", count, p.Work())
		}
	}
}

func TestInterpTakesWholeColumnsInEachRow(t *testing.T) {
	scope, v := bound("interp(t - a, t, [5, 7, 11])")
	if got := scope.Series(v).All([]float64{0.5, 0, 0, 0, 0}); !slices.Equal(got, []float64{5, 6, 9}) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyFunctionsInUseAreInTheSource(t *testing.T) {
	for text, want := range map[string][2]bool{"sin(a)": {}, "j0(a) + j1(a)": {true, false}, "voigt(a, 1, 1)": {false, true}} {
		source, _ := testkit.Must(compile(text)).OpenCL("f", 64)
		if got := [2]bool{strings.Contains(source, "bessel"), strings.Contains(source, "faddeeva")}; got != want {
			t.Errorf("%s has the Bessel and Faddeeva functions: %v", text, got)
		}
	}
}
