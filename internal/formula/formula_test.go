package formula

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

var genes = []float64{2, 10, 20, 30, 40}

// compile binds text where a is 2, x is [10, 20, 30, 40] and each definition reads "head: body".
func compile(text string, definitions ...string) (*Program, error) {
	scope := NewScope(3, 1, 2)
	scope.Gene("a", 0)
	scope.Genes("x", 1, 4)
	scope.Array("column", 0, 3)
	for _, d := range definitions {
		head, body, _ := strings.Cut(d, ": ")
		name, f, err := ParseDefinition(head, head, body)
		if err == nil {
			err = scope.Define(name, f)
		}
		if err != nil {
			return nil, err
		}
	}
	f, err := Parse("test", text)
	if err != nil {
		return nil, err
	}
	return scope.Compile(f)
}

var library = []string{
	"m: [[1, 2, 3], [4, 5, 6]]", "ragged: [[1], [2, 3], []]", "mixed: [a, a^2, 7]", "half: a/2", "θ: 3",
	"gap(i, j): x[i] - x[j]", "norm(v): sqrt(sum(c^2 for c in v))", "seven(): 7",
}

// The values are Python's, but where it would raise.
func TestMeaning(t *testing.T) {
	nan := math.NaN()
	for text, want := range map[string]float64{
		"-a^2": -4, "4096^0.25": 8, "81^0.75": 27, "2^3^2": 512, "2**3**2": 512, "1/2": 0.5, "(-a)^3": -8, "-1 % 3": 2, "a % -3": -1, "2^-a": 0.25,
		"-7 // a": -4, "7.5 // -a": -4, "1 // 0.1": 9, "a^-2": 0.25, "a^0": 1, "a^31": 1 << 31, "a^0.5": math.Sqrt2,
		"1 - a - 3": -4, "12 / a / 3": 2, "1 + a * 3": 7, "+-+a": -2, "1_000 + .5 + 5. + 1E-1": 1005.6,
		"−a × 3 – 1": -7, "1e−1 ÷ a": 0.05, "3·a ≤ 6 ≠ 5": 1, "sum([1,2,3]) + max(1,2, 0)": 8,
		"1 < a < 3": 1, "3 > a > 2": 0, "a == 2 != 3": 1, "not a": 0, "not a < 1": 1, "1 + (a >= 2)": 2,
		"a and 5": 5, "0 and a": 0, "a or 5": 2, "a - 2 or 5": 5, "1 or 0 and 0": 1,
		"1 if a > 2 else 2 if a > 1 else 3": 2, "1 if sqrt(-a) else 2": 1,
		"1/(a - 2)": math.Inf(1), "log(-a)": nan, "(-a)^0.5": nan, "a % 0": nan,
		"log(2^-1070)": -1070 * math.Ln2, "pi + e": math.Pi + math.E, "floor(log10(500 * a))": 3, "log2(4 * a)": 3, "hypot(3, 2 * a)": 5, "atan2(a, -a)": 0.75 * math.Pi,
		"min(3, a, 4)": 2, "max(x)": 40, "min(5, log(-a))": 5, "min(log(-a), 5)": nan, "sum(x) / len(x)": 25, "prod(column)": 6,
		"x[0] + x[-1]": 50, "x[a]": 30, "x[a + 2]": nan, "x[a - 3]": nan, "x[a / 4]": nan, "x[column[1]]": 20, "x[4 / 2]": 30,
		"sum(c for c in x if c > 10 if c < 40)": 50, "sum(i for i in range(0))": 0, "prod(a for i in range(3, 1))": 1, "min(a for i in range(0))": nan,
		"sum(i * a for i in range(10, 0, -3))": 44, "sum([x[i] for i in range(1, 4, 2)])": 60,
		"sum(gap(j, i) for i in range(4) for j in range(i + 1, 4))":  100,
		"max(-gap(j, i) for i in range(4) for j in range(i + 1, 4))": -10,
		"sum(x[i] for i in range(4) if x[i] > 15 and i != 2)":        60, "sum(x[i + 1] for i in range(4) if i < 3)": 90,
		"sum(x[i + 1] if i < 3 else 0 for i in range(4))": 90, "sum(x[(i - 1) % 4] * i for i in range(4))": 140,
		"sum(x[i // 2] for i in range(8))": 200, "sum(a for n in column for i in range(n))": 12,
		"sum(sum(a for a in range(3)) + a for i in range(2))": 10,
		"m[1][2] + len(m) + len(m[0])":                        11, "sum(m[i][j] * x[j] for i in range(2) for j in range(3))": 460, "m[a - 1][a]": 6, "m[a][0]": nan,
		"sum(c * a for row in ragged for c in row)": 12, "sum(mixed[i] for i in range(3))": 13, "mixed[a]": 7, "[5, 6][a - 1]": 6,
		"[c*a for c in x][1] + len([c for c in x])": 44, "sum([x[i] - i for i in range(1, 4)])": 84, "[x[i] for i in range(3, -1, -2)][-1]": 20,
		"[c/a for c in x][a]": 15, "[c/a for c in x][2*a]": nan, "[[m[i][j]*a for i in range(2)] for j in range(3)][a][1]": 12,
		"[gap(j, i) for i in range(4) for j in range(i + 1, 4)][4]": 20, "len([c for c in column if c > 1])": 2, "[c*a for c in column if c > 1][-1]": 4,
		"sum([x[j] for j in range(4) if j != i][1] for i in range(4))": 100, "[[x[j] for j in range(4) if j != i] for i in range(4)][a][a]": 40,
		"sum(len(row)*c for row in [[x[j] for j in range(i)] for i in range(4)] for c in row)": 250, "[[x[j] for j in range(i)] for i in range(4)][a][a]": nan,
		"len([[x[i + j] for j in range(4 - i)] for i in range(4)][a])": 2, "[[c*a for c in row] for row in ragged][1][1]": 6,
		"[[a*k for k in range(n)] for n in column][2][1]": 2, "[sum(x[j] for j in range(i)) for i in range(5)][a]": 30, "[x[i + 1] for i in range(4)][2]": 40,
		"norm([gap(i, 0)/10 for i in range(3)])^2": 5, "len([a for i in range(0)]) + len([a for i in range(2, 0)])": 0, "[2^i for i in range(4)][a]": 4,
		"[[i, c] for i in range(2) for c in x][5][1]": 20, "[m[i] for i in range(2)][1][a]": 6, "[x, column][a - 1][a]": 2, "sum([x, x][a - 1])": 100, "[column[i] for i in range(4)][0]": 3,
		"[gap(0, 0), gap(1, 0), gap(2, 0), gap(3, 0)][a]": 20, "[x[-1], x[-2], x[-3], x[-4]][1]": 30, "[x[1], x[2], x[3], x[4]][0]": 20,
		"half + θ + seven()": 11, "norm([3, 2 * a])": 5, "norm(m[0])^2": 14,
	} {
		p, err := compile(text, library...)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := p.Evaluate(genes)[0]; !testkit.Near(got, want, 1e-15) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

func TestUsersNamesWin(t *testing.T) {
	p := testkit.Must(compile("e + pi + sum + sum(x) + exp(1)", "e: 1", "pi: 2", "sum: 3", "exp(v): 4*v"))
	if got := p.Evaluate(genes)[0]; got != 110 {
		t.Errorf("got %v, want 110", got)
	}
}

// In each text, § marks where the error must point.
func TestRefusals(t *testing.T) {
	for marked, want := range map[string]string{
		"1 + §hlaf": `did you mean "half"`, "§sqr(a)": `did you mean "sqrt"`, "§ln(a)": `"log(x)"`, "2§a": `needs its "*"`,
		"(a + 1§": `expected ")"`, "a +§": "expected a number", "a §= 1": `"=="`, "a §— 1": "EM DASH", "§1e999": "too large",
		"§avg(x)": "mean(x)", "§“a”": "straight", "a§\u200b": "ZERO WIDTH SPACE", "1§–5": "EN DASH", "2§·5": "ambiguous", "a§²": `"^"`,
		"§h\u0430lf": "CYRILLIC SMALL LETTER A", "sum([500, §1,000])": `"1,000"`, "[§0,5, 1,5][0]": `"0,5"`, "min(a, §1,000)": `"1,000"`,
		"§x + 1": "is an array", "§a[0]": "is one number", "§m[0] * 2": "is an array", "m[0§, 1]": "own brackets", "x[1§:2]": "no slices",
		"§gap(1)": "takes 2", "§log(a, 10)": "takes 1", "§gap": "is a function", "§a(1)": "not a function", "§sum(1, 2)": "takes 1",
		"x[§4]": "reaches 4", "x[§-5]": "reaches -5", "x[1§/2]": "not a whole number", "m[§2][0]": `"m" reaches 2`, "ragged[0][§1]": "0 to 0",
		"sum(x[i §+ 1] for i in range(4))": "reaches 4", "sum(x[i §- 1] for i in range(4))": "reaches -1",
		"sum(x[i §+ 1] if a > 0 else 0 for i in range(4))": "reaches 4", "sum(m[0][§j] * a for j in range(4))": "reaches 3",
		"sum(column[§i] for i in range(4))": `"column" reaches 3`, "sum(x[§c] for c in [0, 4])": "reaches 4",
		"[c for c in x][§4]": "reaches 4", "sum(c for c in [x[i §+ 1] for i in range(4)])": "reaches 4", "[c §for c in x if c > a][0]": "cannot depend on a variable",
		"[[c for c in row] for row in ragged][0][§1]": "0 to 0", "sum(c*d for c in [a] for d in [x[i §+ 1] for i in range(4)] for k in x)": "reaches 4",
		"[a §for i in range(1e8)][0]": "more than", "[column[§i] for i in range(4)][3]": "reaches 3",
		"sum(i for i in range(§a))": "cannot depend on a variable", "sum(a for i in §range(2.5))": "whole numbers",
		"sum(a for i in range(0, 4, §0))": "step", "(a §for i in x)": "is an array", "§range(3)": "belongs after",
		"sum(a for i in §range(1e9))": "operations", "sum(a for i in §range(1e5) for j in range(1e5))": "operations",
	} {
		before, after, _ := strings.Cut(marked, "§")
		_, err := compile(before+after, library...)
		var fault *Error
		if !errors.As(err, &fault) || !strings.Contains(fault.Message, want) || fault.Offset != len(before) {
			t.Errorf("%s: got %#v, want %q at %d", marked, err, want, len(before))
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := []string{"f0(v): v*a"}
	for i := 1; i < 60; i++ {
		doubling = append(doubling, fmt.Sprintf("f%d(v): f%d(v + %d) * f%d(v * a)", i, i-1, i, i-1))
	}
	if _, err := compile("f59(a)", doubling...); err == nil || !strings.Contains(err.Error(), "operations") {
		t.Errorf("functions that double: %v", err)
	}
	for _, deep := range []string{"(", "-", "x[", "abs(", "not ", "a^", "a if a else "} {
		if _, err := compile(strings.Repeat(deep, 100_000)); err == nil || !strings.Contains(err.Error(), "nested") {
			t.Errorf("%q repeated: %v", deep, err)
		}
	}
}

func TestEmittedSourceIsFoldedAndHoldsNoUserText(t *testing.T) {
	p := testkit.Must(compile("kernel_of_mine^3 * sqrt(2*pi) + sum(column)/len(column)", "kernel_of_mine: a"))
	source, _ := p.OpenCL("f", 64)
	body := strings.Split(source, "void f(")[1]
	for _, absent := range []string{"pow", "sqrt", "for", "kernel", "column"} {
		if strings.Contains(body, absent) {
			t.Errorf("%q is in\n%s", absent, body)
		}
	}
}

func TestWhatNoGeneAffectsIsWorkedOutOnce(t *testing.T) {
	for text, want := range map[string][]float64{
		"sum(x[i] * sqrt(i + 1) for i in range(3))":                           {1, math.Sqrt2, math.Sqrt(3)},
		"sum(x[j] / 2^(i + j) for i in range(2) for j in range(i, 2))":        {1, 2, 0, 4},
		"sum(x[i] * sum(j/4 for j in range(i + 1)) for i in range(2, 0, -1))": {0.25, 0.75},
		"sum(a * sqrt(i) for i in range(0, 4000000, 2250000))":                {0, 1500},
		"sum(x[i] * (i + 0.5) for i in range(3))":                             nil, // cheaper than a lookup
		"sum(x[floor(i/2)] for i in range(3))":                                nil,
		"sum(a * sqrt(i) for i in range(5000000))":                            nil,
	} {
		if _, data := testkit.Must(compile(text)).OpenCL("f", 64); !slices.Equal(data[2], want) {
			t.Errorf("%s has the table %v, not %v", text, data[2], want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{"sum(m[i][j] * x[j] for i in range(2) for j in range(3))", "ragged[a][a]", "[a, x][a]", "len(ragged[a])", "[][a]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := compile(text, library...)
		var fault *Error
		if err == nil {
			p.Evaluate(genes)
			p.OpenCL("f", 32)
		} else if !errors.As(err, &fault) || fault.Key == "test" && fault.Offset > len(text) {
			t.Errorf("%#v", err)
		}
	})
}
