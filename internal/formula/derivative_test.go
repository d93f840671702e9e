package formula

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// bound binds text where a is gene 0, x is the next four, and t is a column of 0, 1 and 2.
func bound(text string) (*Scope, Value) {
	scope := NewScope(0, 1, 2)
	scope.Gene("a", 0)
	scope.Genes("x", 1, 4)
	scope.Column("t", 0, 3)
	return scope, testkit.Must(scope.Bind(testkit.Must(Parse("test", text))))
}

func TestExactSlopes(t *testing.T) {
	for text, want := range map[string][]float64{ // at a = 2 and x = [0, 3, 3, 5]
		"7":                                    {0, 0, 0, 0, 0},
		"prod(x)":                              {0, 45, 0, 0, 0},
		"min(c for c in x if c > 0)":           {0, 0, 1, 0, 0},
		"max(x) + max(a, x[0])":                {1, 0, 0, 0, 1},
		"x[a + 1]^2":                           {0, 0, 0, 0, 10},
		"[a, a^3, 7][x[1] - 2]":                {12, 0, 0, 0, 0},
		"floor(a) + (a > 1) + a // 0.3":        {0, 0, 0, 0, 0},
		"x[3] % a":                             {-2, 0, 0, 0, 1},
		"a if a > 0 else sqrt(-a) + log(x[0])": {1, 0, 0, 0, 0},
		"a + 0*sqrt(x[0])":                     {1, 0, 0, 0, 0},
		"sqrt(a*(t == 9))":                     {0, 0, 0, 0, 0},
		"(t/x[1])^(a/4) * (t == 0)":            {0, 0, 0, 0, 0},
		"1/(1 + exp(1000*a))":                  {0, 0, 0, 0, 0},
		"a*log(t) if t == 1 else a":            {2, 0, 0, 0, 0},
		"hypot(x[0], x[0]) + atan2(x[0], 0)":   {0, 0, 0, 0, 0},
		"(-a)^40":                              {40 << 39, 0, 0, 0, 0},
		"sqrt(x[0])":                           {0, math.Inf(1), 0, 0, 0},
	} {
		scope, v := bound(text)
		if _, got := testkit.Must(scope.Program(scope.Sum(v))).Differentiate([]float64{2, 0, 3, 3, 5}); !slices.Equal(got.Slopes, want) {
			t.Errorf("%s has the slopes %v, want %v", text, got.Slopes, want)
		}
	}
}

// randomFormula draws from every operation, choice, fold and kind of index. A
// counter's name is i and its depth.
func randomFormula(r *rand.Rand, depth int, counters []string) string {
	one := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	if depth == 0 {
		i := one(append([]string{"0", "3"}, counters...)...)
		return one("a", "t", "0.7", "x["+i+"]", "x["+i+"]", "x[floor(9*a) % 4]", "[a, x[1], 2, a*a]["+i+"]")
	}
	part := func() string { return randomFormula(r, r.IntN(depth), counters) }
	switch r.IntN(9) {
	case 0, 1:
		name := one(slices.Sorted(maps.Keys(functions))...)
		return name + "(" + strings.Join([]string{part(), part()}[:functions[name].arity], ", ") + ")"
	case 2, 3:
		sign := one(slices.Sorted(maps.Keys(operators))...)
		if operators[sign].arity == 1 {
			return "(" + one("-", "not ") + part() + ")"
		}
		return "(" + part() + sign + "(0.01 + 1.01*" + part() + "))" // The sides differ: sqrt(a - a) has the slope ∞ − ∞.
	case 4:
		return fmt.Sprintf(one("(%s if %s > 0.5 else %s)", "(%s and %s or %s)", "max(%s, %s, %s)", "(%s + %s*%s)"), part(), part(), part())
	case 5, 6:
		i, k := fmt.Sprint("i", depth), fmt.Sprint("k", depth)
		outer := one(append([]string{"0", "3"}, counters...)...)
		counters = append(slices.Clip(counters), i)
		a := fmt.Sprintf(one("[%[1]s for # in range(4)]", "[%[1]s for # in range(3, -1, -1)]", "[%[1]s for # in range(4) for j in range(2) if j != # %% 2]",
			"[[%[1]s*x[j] for j in range(# + 4) if j < 4] for # in range(4)][@]", "[%[1]s*x[j] for # in range(4) if # != @ for j in range(2)]",
			"[[%[1]s + x[0], %[1]s + x[1], %[1]s + x[2], %[1]s + x[3]] for # in range(4)][@]"), part())
		use := one("$[@]", "$[floor(9*a) % 4]", "sum(?*x[j] for j in range(4) for ? in $)", "prod(? for ? in $)")
		return strings.NewReplacer("#", i, "?", k, "@", outer).Replace(strings.ReplaceAll(use, "$", a))
	default:
		i, j := fmt.Sprint("i", depth), fmt.Sprint("j", depth)
		counters = append(slices.Clip(counters), i)
		clauses := " for " + i + " in range(4)" + one("", " if x["+i+"] > 0.3")
		if r.IntN(3) == 0 {
			clauses, counters = clauses+" for "+j+" in range("+i+", 4)", append(counters, j)
		}
		return one(slices.Sorted(maps.Keys(folds))...) + "(" + part() + clauses + ")"
	}
}

func TestSlopesAgreeWithDifferences(t *testing.T) {
	const formulas = 3000
	r, compared := rand.New(rand.NewPCG(1, 2)), 0
	for range formulas {
		text := randomFormula(r, 5, nil) + " * " + randomFormula(r, 4, nil)
		at := []float64{r.Float64(), r.Float64(), r.Float64(), r.Float64(), r.Float64()}
		scope, v := bound(text)
		program := testkit.Must(scope.Program(scope.Sum(v.ForEachRow())))
		differences := func(step float64) []float64 {
			return fd.Gradient(nil, func(x []float64) float64 { return program.Evaluate(x)[0] }, at, &fd.Settings{Formula: fd.Central, Step: step})
		}
		value, gradient := program.Differentiate(at)
		want := differences(1e-6)
		size := 1 + math.Abs(value) + floats.Norm(want, 1)
		if steady := floats.Distance(want, differences(1e-5), 1) < 1e-6*size; !steady || size > 1e6 {
			continue // It is not finite, or a jump or a pole is near.
		}
		compared++

		byRows, sum := make([]float64, len(at)), 0.0
		for _, block := range [][2]int{{0, 2}, {2, 3}} {
			for number, row := range scope.Series(v.ForEachRow()).DifferentiateRows(at, block[0], block[1]) {
				sum += number
				for _, gene := range row.Genes {
					byRows[gene] += row.Slopes[gene]
				}
			}
		}
		if !(floats.Distance(gradient.Slopes, want, 1) < 1e-5*size && floats.Distance(byRows, want, 1) < 1e-5*size) || sum != value {
			t.Errorf("%s at %v\nis %v with %v\nby rows %v with %v\nwant %v", text, at, value, gradient.Slopes, sum, byRows, want)
		}
	}
	if compared < formulas/2 {
		t.Errorf("only %d formulas were compared", compared)
	}
}

func TestEachTurnOfAComparisonHasItsGradient(t *testing.T) {
	scope, _ := bound("0")
	links := testkit.Must(scope.BindComparison(testkit.Must(ParseComparison("test", "x[i]*x[j] + sum(x) <= 0 for i in range(2) for j in range(i + 1, 3)"))))
	var got []string
	for number, gradient := range scope.Series(links[0].Low).Differentiate([]float64{0, 1, 2, 3, 4}) {
		got = append(got, fmt.Sprint(number, gradient.Slopes))
	}
	if want := []string{"12 [0 3 2 1 1]", "13 [0 4 1 2 1]", "16 [0 1 4 3 1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func BenchmarkGradient(b *testing.B) {
	scope, at := NewScope(), slices.Repeat([]float64{0.5}, 5000)
	scope.Genes("x", 0, len(at))
	program := testkit.Must(scope.Compile(testkit.Must(Parse("test", "sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(4999))"))))
	b.Run("value", func(b *testing.B) {
		for b.Loop() {
			program.Evaluate(at)
		}
	})
	b.Run("gradient", func(b *testing.B) {
		for b.Loop() {
			program.Differentiate(at)
		}
	})
}
