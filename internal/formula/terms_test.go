package formula

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTermsReadTheirGenesAndAddUpToTheValue(t *testing.T) {
	from, to := []float64{2, 0, 3, 1, 2}, []float64{5, 3, 1, 2, 0}
	for text, want := range map[string]string{ // a is gene 0, and x the next four
		"7 + sum(x[i]*x[(i + 1) % 4] for i in range(4))":                        "[1 2] [2 3] [3 4] [1 4]",
		"a - (x[0] + 2*sum(x[i]^2 for i in range(1, 3)))/3":                     "[0] [1] [2] [3]",
		"sum(x[i] + i*sum(x[i]*x[j] for j in range(i)) for i in range(3))":      "[1] [2] [3] [1 2] [1 3] [2 3]",
		"sum(x[i]*x[j] for i in range(4) if i != 1 for j in range(4) if j > i)": "[1 2] [1 3] [1 4] [3 4]",
		"sum(i + 1 for i in range(3) if x[i] > x[i + 1])":                       "[1 2] [2 3] [3 4]",
		"-sum(x[i]*x[i - 1] if i > 0 else x[0] for i in range(3))":              "[1] [1 2] [2 3]",
		"sum([x[i]*a for i in range(2)])":                                       "[0 1] [0 2]",
		"sum(max(k*x[i] for k in range(3)) for i in range(2))":                  "[1] [2]",
		"sum([4, 5, 6, 7][x[i]]*log(i + 2) for i in range(2))":                  "[1] [2]",
	} {
		scope, v := bound(text)
		terms, whole := scope.Terms(v), testkit.Must(scope.Program(v))
		var read []string
		change := 0.0
		for term := range terms.All() {
			value := terms.Evaluator(term)
			read, change = append(read, fmt.Sprint(slices.Compact(slices.Sorted(slices.Values(term.Genes))))), change+value(to)-value(from)
		}
		if got, wantChange := strings.Join(read, " "), whole.Evaluate(to)[0]-whole.Evaluate(from)[0]; got != want || !testkit.Near(change, wantChange, 1e-12) {
			t.Errorf("%s has terms that read %s and change by %v, want %s and %v", text, got, change, want, wantChange)
		}
	}
}

func TestNoTermsWhereTheGenesThatAreReadAreHidden(t *testing.T) {
	for _, text := range []string{"3", "sum(x[x[i]] for i in range(4))", "sqrt(sum(x))", "sum(x[i]*sum(x[j] for j in range(i)) for i in range(4))"} {
		if scope, v := bound(text); scope.Terms(v) != nil {
			t.Errorf("%s has terms", text)
		}
	}
}
