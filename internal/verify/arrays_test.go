package verify

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// exactArray draws an array of at least four numbers, inside a loop whose counter is n.
func exactArray(t *rapid.T, depth int) string {
	item := exactFormula(t, 1, []string{"n", "c"})
	if depth > 0 {
		item = rapid.SampledFrom([]string{"$[c] + ", "sum(v*w[c] for v in $) + ", "$[floor(x[c]) % 4] - "}).Draw(t, "reading") + item
		item = strings.Replace(item, "$", exactArray(t, depth-1), 1)
	}
	return strings.ReplaceAll(rapid.SampledFrom([]string{
		"[$ for c in range(4)]", "[$ for c in range(3, -1, -1)]", "[$ + k for c in range(4) for k in range(c, 4) if k != n]",
		"[[$ + k for c in range(4)] for k in range(4)][n]", "[[$ for c in range(k + 4) if c < 4] for k in range(3)][x[0] > 0]",
		"[[$, x[c], c, n] for c in range(4)][n]", "[[x[0] + $, x[1] + $, x[2] + $, x[3] + $] for c in range(2)][1]",
	}).Draw(t, "array"), "$", "("+item+")")
}

func TestDeviceAndHostAgreeOnRandomArrays(t *testing.T) {
	anyFormula := rapid.Custom(func(t *rapid.T) string {
		use := rapid.SampledFrom([]string{"$[n]", "$[-1]", "$[floor(x[1]) % 4]", "max($)", "sum(v*k for k in range(3) for v in $)"}).Draw(t, "use")
		return "sum(" + strings.Replace(use, "$", exactArray(t, 1), 1) + " for n in range(3))"
	})
	agreeOnExamples(t, anyFormula, 16)
}

// agreeOnExamples tries so many formulas in each dialect.
func agreeOnExamples(t *testing.T, anyFormula *rapid.Generator[string], count int) {
	anyPoint := rapid.SliceOfN(rapid.Map(rapid.IntRange(-3, 7), func(n int) float64 { return float64(n) / 2 }), genes, genes)
	for d, dialect := range dialects {
		t.Run(fmt.Sprint(dialect), func(t *testing.T) {
			t.Parallel()
			var cases []formulaCase
			var points []point
			for seed := 1000 * d; len(cases) < count; seed++ {
				text := anyFormula.Example(seed)
				if _, err := problemOf(text); err == nil {
					cases, points = append(cases, formulaCase{formula: text}), append(points, point(anyPoint.Example(seed)))
				}
			}
			testkit.Check(t, kernelTester{device(), dialect}.agree(cases, points))
		})
	}
}
