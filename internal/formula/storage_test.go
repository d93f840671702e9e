package formula

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// kernelOf is the emitted function alone.
func kernelOf(p *Program) string {
	source, _ := p.OpenCL("f", 64)
	return strings.Split(source, "void f(")[1]
}

// products defines v0 and, as a comprehension or written out, each further vector as a matrix times the one before.
func products(count, length int, writtenOut bool) []string {
	definitions := []string{fmt.Sprintf("v0: [x[i %% 4] for i in range(%d)]", length)}
	for k := 1; k <= count; k++ {
		items := []string{fmt.Sprintf("f%d(i) for i in range(%d)", k, length)}
		if writtenOut {
			items = nil
			for i := range length {
				items = append(items, fmt.Sprintf("f%d(%d)", k, i))
			}
		}
		definitions = append(definitions, fmt.Sprintf("f%d(i): sum((i == j)*2*v%d[j] for j in range(%d))", k, k-1, length),
			fmt.Sprintf("v%d: [%s]", k, strings.Join(items, ", ")))
	}
	return definitions
}

func TestAChainOfProductsCostsTheirSum(t *testing.T) {
	const count, length = 300, 20 // Together the vectors are more than may be stored at one time.
	for _, writtenOut := range []bool{false, true} {
		p := testkit.Must(compile(fmt.Sprintf("sum(v%d)", count), products(count, length, writtenOut)...))
		value, gradient := p.Differentiate(genes)
		slope := math.Ldexp(length/4, count)
		if value != 100*slope || !slices.Equal(gradient.Slopes, []float64{0, slope, slope, slope, slope}) {
			t.Errorf("got %v with %v", value, gradient.Slopes)
		}
		if loops := strings.Count(kernelOf(p), "for (") + strings.Count(kernelOf(p), "FOR_"); p.Work() > 10*count*length*length || loops != 2*count+1 || p.stored != 2*length {
			t.Errorf("the work is %v, in %d loops that store %d numbers", p.Work(), loops, p.stored)
		}
	}
}

func TestWhatIsStored(t *testing.T) {
	definitions := []string{
		"z: [exp(c) for c in x]", "long: [a*i for i in range(5000)]", "sums: [sum(long[i]*c for c in x) for i in range(3000)]",
		"cheap: [a + i for i in range(3000)]", "unlike: [a, a^2, exp(a), 7]", "powers: [a^1, a^2, a^3, a^4]",
	}
	for text, want := range map[string]int{
		"sum(c^2 + c for c in z)": 0, "z[1]": 0, "z[a]": 0, "sum(z) + max(z)": 4, "sum(c*d for c in x for d in z)": 4,
		"sum(long[i]*long[i + 1] for i in range(4999))": 0,
		"sum(cheap) + max(cheap)":                       3000,
		"sum(sums[i]*cheap[i] for i in range(3000)) + sum(sums[i] + cheap[i] for i in range(3000))": 3000,
		"unlike[1]": 0, "sum(unlike)": 4, "sum(powers)": 4,
	} {
		p := testkit.Must(compile(text, definitions...))
		if p.stored != want || strings.Contains(kernelOf(p), "pow") {
			t.Errorf("%s stores %d numbers, not %d, in\n%s", text, p.stored, want, kernelOf(p))
		}
	}
}

func TestASubGroupIsNoWiderThanItsArraysAllow(t *testing.T) {
	for text, want := range map[string]int{
		"sum(z)": 4000, "sum(z[i]*z[3999 - i] for i in range(4000))": 0, "sum(few[i % 2]*few[i % 3] for i in range(4000))": 4000,
	} {
		if got := testkit.Must(compile(text, "z: [sin(a*i) for i in range(4000)]", "few: [sin(c) for c in x]")).Breadth(); got != want {
			t.Errorf("%s has the breadth %d, want %d", text, got, want)
		}
	}
}

func TestTooMuchToStoreIsRefused(t *testing.T) {
	definitions := []string{"u0: [a*i for i in range(5000)]"}
	for k := 1; k < 40; k++ {
		definitions = append(definitions, fmt.Sprintf("u%d: [u%d[(i + 1) %% 5000] * u%[2]d[(2*i) %% 5000] for i in range(5000)]", k, k-1))
	}
	if _, err := compile("sum(u39)", definitions...); err == nil || !strings.Contains(err.Error(), "the most is 4096") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkProducts(b *testing.B) {
	p := testkit.Must(compile("sum(v3)", products(3, 20, true)...))
	b.Run("value", func(b *testing.B) {
		for b.Loop() {
			p.Evaluate(genes)
		}
	})
	b.Run("gradient", func(b *testing.B) {
		for b.Loop() {
			p.Differentiate(genes)
		}
	})
}

func TestLongListsOfVariablesTakeNoStorage(t *testing.T) {
	const n = maxStored
	scope, at, want := NewScope(), make([]float64, 2*n), 0.0
	var evens, odds []string
	for i := range n {
		scope.Gene(fmt.Sprint("v", i), 2*i)
		scope.Gene(fmt.Sprint("w", i), 2*i+1)
		evens, odds = append(evens, fmt.Sprint("v", i)), append(odds, fmt.Sprint("w", n-1-i))
		at[2*i], at[2*i+1], want = float64(i), float64(i%7), want+float64(i*((n-1-i)%7))
	}
	testkit.Check(t, scope.Define("m", testkit.Must(Parse("m", "[["+strings.Join(evens, ", ")+"], ["+strings.Join(odds, ", ")+"]]"))))
	p := testkit.Must(scope.Compile(testkit.Must(Parse("test", "sum(prod(m[k][i] for k in range(2)) for i in range(len(m[0]))) + m[0][v3]"))))
	if value, gradient := p.Differentiate(at); value != want+3 || gradient.Slopes[2*5+1] != n-1-5 || p.stored != 0 {
		t.Errorf("got %v with the slope %v and %d numbers stored, want %v", value, gradient.Slopes[11], p.stored, want+3)
	}
}
