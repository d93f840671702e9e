package formula

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// slopesOf returns the derivatives of a formula by each gene: from tangents, and in reverse mode.
func slopesOf(text string, at []float64) (forward, reverse []float64) {
	scope, v := bound(text)
	total := scope.Sum(v.ForEachRow())
	for gene := range at {
		tangent := scope.tangents([]*node{total.node}, func(n *node) *node {
			if n.kind != geneNode {
				return nil
			}
			return scope.apply(operators["=="], n.args[0], scope.number(float64(gene)))
		})
		forward = append(forward, testkit.Must(scope.Program(Value{node: tangent[0]})).Evaluate(at)[0])
	}
	_, gradient := testkit.Must(scope.Program(total)).Differentiate(at)
	return forward, gradient.Slopes
}

func TestTangentsAtZerosAndInfinities(t *testing.T) {
	for _, text := range []string{
		"prod(x)", "prod(c*x[0] for c in x)", "a + sqrt(x[0])", "a*x[0]^2.5", "x[0]^(a/2)", "a + x[0]^(a/4)", "1/(1 + exp(1000*a))",
		"a if a > 0 else sqrt(-a)", "hypot(x[0], x[0]) + abs(x[0])", "j1(x[0]) + sinc(x[0])", "interp(a, [0, 1, 3, 7], x)",
	} {
		if got, want := slopesOf(text, []float64{2, 0, 3, 3, 5}); !slices.Equal(got, want) {
			t.Errorf("%s has the tangents %v, want %v", text, got, want)
		}
	}
}

func TestTangentsAgreeWithReverseMode(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	texts := []string{"voigt(a, x[0], x[1])", "clip(a, x[0], x[1])"}
	for range 500 {
		texts = append(texts, randomFormula(r, 5, nil)+" * "+randomFormula(r, 3, nil))
	}
	compared := 0
	for _, text := range texts {
		at := []float64{r.Float64(), r.Float64(), r.Float64(), r.Float64(), r.Float64()}
		scope, v := bound(text)
		if value := testkit.Must(scope.Program(scope.Sum(v))).Evaluate(at)[0]; !(math.Abs(value) < 1e6) {
			continue
		}
		compared++
		got, want := slopesOf(text, at)
		for i := range want {
			if math.Abs(want[i]) < 1e6 && !(math.Abs(got[i]-want[i]) <= 1e-5*(1+math.Abs(want[i]))) {
				t.Errorf("%s at %v has the tangents %v, want %v", text, at, got, want)
				break
			}
		}
	}
	if compared < len(texts)/2 {
		t.Errorf("only %d formulas were compared", compared)
	}
}
