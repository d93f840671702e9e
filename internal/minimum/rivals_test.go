package minimum_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTiesAreNamed(t *testing.T) {
	wave := func(x float64) float64 { return 2 * math.Sin(0.9*x+0.5) }
	twoDecays := func(x float64) float64 { return 5*math.Exp(-x/2) + 2*math.Exp(-x/20) }
	twoPeaks := func(x float64) float64 { return 5*math.Exp(-(x-10)*(x-10)/4) + 2*math.Exp(-(x-25)*(x-25)/16) }
	const plane = "variables: {x: [-5, 5], y: [-4, 6]}\nminimize: "
	for _, c := range []struct {
		text  string
		lines []string
		from  []float64
		want  string
	}{
		{"variables: {a: [0, 9], w: [0, 100], p: [-pi, pi]}\nfit: y ~ a*sin(w*x + p)", tasktest.Scatter(40, 0.1, wave), []float64{2, 0.9, 0.5}, "values of w"},
		{"variables: {a: [0, 9], w: [0, 6], p: [-pi, pi]}\nfit: y ~ a*sin(w*x + p)", tasktest.Scatter(5000, 0.1, wave), []float64{2, 0.9, 0.5}, "w = 5.383"},
		{"variables: {a: [-9, 9], w: [0, 3], p: [-pi, pi]}\nfit: y ~ a*sin(w*x + p)", tasktest.Scatter(40, 0.1, wave), []float64{2, 0.9, 0.5}, "values of a, p "},
		{"variables: {a: [0, 9], w: [0, 3], p: [0, 10]}\nfit: y ~ a*sin(w*x + p)", tasktest.Scatter(40, 0, wave), []float64{2, 0.9, 0.5}, "p = 6.78318"},
		{"variables: {a: [0, 9], k: [0, 2], b: [0, 8], m: [0, 1]}\nfit: y ~ a*exp(-k*x) + b*exp(-m*x)", tasktest.Scatter(40, 0.01, twoDecays), []float64{5, 0.5, 2, 0.05}, "a, k, b, m "},
		{"variables: {h: {min: 0, max: 9, count: 2}, m: {min: 0, max: 40, count: 2}, s: {min: 1, max: 9, count: 2}}\n" +
			"fit: y ~ sum(h[i]*exp(-((x - m[i])/s[i])^2) for i in range(2))", tasktest.Scatter(40, 0.01, twoPeaks), []float64{5, 2, 10, 25, 2, 4}, "h[0], h[1], m[0], m[1], s[0], s[1] "},
		{plane + "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", nil, []float64{3, 2}, "values of x, y "},
		{plane + "1e6 + (x - 1)^2*(x + 2.5)^2 + y^2", nil, []float64{1, 0}, "x = -2.5"},
		{plane + "-x*y\nsubject_to: x^2 + y^2 <= 2", nil, []float64{1, 1}, "values of x, y "},
		{"variables: {x: {min: -2, max: 2, count: 40}}\nminimize: sum((x[i]^2 - 1)^2 for i in range(40))", nil, slices.Repeat([]float64{1}, 40), "= -1"},
		{"variables: {n: {min: 0, max: 9, type: integer}}\nminimize: (n - 2)^2*(n - 7)^2", nil, []float64{2}, "n = 7"},
	} {
		if _, notes := tasktest.ConcludeFrom(t, c.text, c.lines, c.from...); !strings.Contains(notes, "just as good") || !strings.Contains(notes, c.want) {
			t.Errorf("%s: got %q, want %q", c.text, notes, c.want)
		}
	}
}

func TestTiesAmongTinyValuesAreNamed(t *testing.T) {
	lines := tasktest.Scatter(20, 0.005, func(x float64) float64 { return 2*math.Exp(-0.4*x) + math.Exp(-0.03*x) })
	const text = "variables: {a: [0, 10], b: [0, 10], k: [0, 1], j: [0, 1]}\nfit: y ~ a*exp(-k*x*1e15) + b*exp(-j*x*1e15)"
	if _, notes := tasktest.ConcludeFrom(t, text, lines, 2, 1, 4e-16, 3e-17); !strings.Contains(notes, "other values of a, b, k, j are") {
		t.Errorf("exchanged terms: got %q", notes)
	}
	if _, notes := tasktest.ConcludeFrom(t, "variables: {x: [-1, 1]}\nmaximize: exp(-((x/1e-12)^2 - 1)^2)", nil, 1e-12); !strings.Contains(notes, "x = -1e-12") {
		t.Errorf("a sign: got %q", notes)
	}
}

func TestABetterPointElsewhereBecomesTheAnswer(t *testing.T) {
	a, notes := tasktest.ConcludeFrom(t, "variables: {x: [-5, 5], y: [-4, 6]}\nmaximize: -(x^2 - 1)^2 - x/10 - y^2", nil, 0.9873, 0)
	if x := a.Variables.Number("x"); math.Abs(4*x*(x*x-1)+0.1) > 1e-6 || x > 0 || !strings.Contains(notes, "ended at an objective of -0.099") {
		t.Errorf("a formula: got %v, and %q", a.Variables, notes)
	}
	const text = "variables: {a: [0, 9], w: [0.5, 1.2]}\nfit: y ~ a*sin(w*x)"
	for _, rows := range []int{40, 700} {
		lines := tasktest.Scatter(rows, 0.1, func(x float64) float64 { return 2 * math.Sin(0.9*x) })
		want, quiet := tasktest.ConcludeFrom(t, text, lines, 2, 0.9)
		got, notes := tasktest.ConcludeFrom(t, text, lines, 0.3, 0.9+7.7/float64(rows))
		if !testkit.Near(got.Cost, want.Cost, 1e-9) || !testkit.Near(got.Fit.StandardErrors.Number("w"), want.Fit.StandardErrors.Number("w"), 1e-6) ||
			!got.Elsewhere || want.Elsewhere || !strings.Contains(notes, "better point") || quiet != "" {
			t.Errorf("%d rows: got %+v, want %+v", rows, got, want)
		}
	}
}
