package local_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestAFormulaIsMinimisedWithinItsBounds(t *testing.T) {
	const box = "variables: {x: {min: -5, max: 5, count: 4}}\n"
	for name, c := range map[string]struct {
		runFile     string
		from, want  []float64
		within      float64
		evaluations int64
	}{
		"Rosenbrock's valley": {box + "minimize: sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(3))", []float64{3, -2, 4, 0}, []float64{1, 1, 1, 1}, 1e-12, 200},
		"a large constant":    {box + "minimize: 1e6 + sum(cosh(x[i] - i) for i in range(4))", []float64{1, 0, 0, 0}, []float64{0, 1, 2, 3}, 1e-9, 60},
		"tiny units":          {box + "minimize: 1e-200*sum(10^i*(x[i] - i)^2 for i in range(4))", []float64{4, 4, 4, 4}, []float64{0, 1, 2, 3}, 1e-9, 200},
		"a maximum":           {box + "maximize: -sum((c - 2)^2 for c in x)", []float64{5, -5, 0, 0}, []float64{2, 2, 2, 2}, 1e-12, 30},
		"bounds that bind":    {box + "minimize: (x[0] - 9)^2 + (x[1] - x[0]/5)^2 + x[2] + (x[3] + x[2] + 1)^2", []float64{0, 0, 0, 0}, []float64{5, 1, -5, 4}, 1e-9, 80},
		"a crease":            {box + "minimize: sum(abs(x[i] - i) for i in range(4))", []float64{4, 4, -4, -1}, []float64{0, 1, 2, 3}, 1e-6, 2000},
		"a log scale and a step": {
			"variables: {k: {min: 1e-20, max: 1, scale: log}, n: {min: 0, max: 9, type: integer}}\nminimize: (log10(k) + n)^2 + n", []float64{1e-15, 1}, []float64{0.1, 1}, 1e-12, 30,
		},
	} {
		s := &local.Search{Problem: testkit.Must(tasktest.Load(t, c.runFile, nil)).Problem}
		budget := local.Budget{Work: math.Inf(1), Evaluations: 1e6}
		got := s.Minimize(s.At(slices.Clone(c.from)), &budget)
		if used := 1e6 - budget.Evaluations; floats.Distance(got.Values, c.want, math.Inf(1)) > c.within || got.Fitness != s.Fitness(got.Values) || used > c.evaluations {
			t.Errorf("%s: %v after %d evaluations", name, got, used)
		}
	}
}
