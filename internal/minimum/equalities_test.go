package minimum_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestTheDefaultToleranceIsNotStatedButKeepsItsDigest(t *testing.T) {
	unstated, stated := testkit.Must(tasktest.Load(t, plane, nil)), testkit.Must(tasktest.Load(t, plane, nil, "tolerance=1e-6"))
	if unstated.Run.Tolerance != nil || unstated.Digest != stated.Digest {
		t.Errorf("the tolerance is %v, and the digests are %s and %s", unstated.Run.Tolerance, unstated.Digest, stated.Digest)
	}
}

const plane = "variables: {x: [-2, 2], y: [-2, 2]}\nminimize: x^2 + y^2\nsubject_to: [x + y == 1]"

// concludeAt is the answer of a search that ended at values.
func concludeAt(t *testing.T, text string, values []float64, overrides ...string) *answer.Answer {
	tk := testkit.Must(tasktest.Load(t, text, nil, overrides...))
	return tasktest.Conclude(tk, testkit.Must(tk.Problem.Encode(values)))
}

func TestTheAnswerLiesOnItsEqualities(t *testing.T) {
	for name, c := range map[string]struct {
		overrides  []string
		from, want []float64
	}{
		"a line":        {nil, []float64{0.4999, 0.500099001}, []float64{0.5, 0.5}},
		"from afar":     {nil, []float64{-1, -1}, []float64{0.5, 0.5}},
		"a circle":      {[]string{"minimize=-3*x - 4*y", "subject_to=[x^2 + y^2 == 1]"}, []float64{1.0000004, 0}, []float64{0.6, 0.8}},
		"an edge":       {[]string{"minimize=-x - y", "subject_to=[x^2 + y^2 == 1, y <= 0.6]"}, []float64{0.8000006, 0.6}, []float64{0.8, 0.6}},
		"a bound":       {[]string{"variables.x.min=0.75"}, []float64{0.75, 0.2499991}, []float64{0.75, 0.25}},
		"an integer":    {[]string{"variables.x.type=integer", "subject_to=[x + y == 2.5]"}, []float64{1, 1.4999991}, []float64{1, 1.5}},
		"zero":          {[]string{"minimize=(x - 1)^2 + (y - 1)^2", "subject_to=[x == 0]"}, []float64{1e-9, 1}, []float64{0, 1}},
		"no slope":      {[]string{"minimize=floor(x)", "subject_to=[x == 0.5, y == x]"}, []float64{0.5000001, 0.5}, []float64{0.5, 0.5}},
		"a close start": {[]string{"variables.x.start=0.4999996", "variables.y.start=0.4999996"}, []float64{0.5, 0.5}, []float64{0.5, 0.5}},
		"logarithms": {[]string{"variables.x={min: 1e-12, max: 1, scale: log}", "variables.y={min: 1e-12, max: 1, scale: log}", "minimize=x + 4*y", "subject_to=[x*y/(x + y) == 1e-8]"},
			[]float64{2e-8, 2e-8}, []float64{3e-8, 1.5e-8}},
	} {
		a := concludeAt(t, plane, c.from, c.overrides...)
		size := floats.Norm(c.want, 2)
		if !a.Feasible() || floats.Distance(a.Variables.Numbers(), c.want, 2) > 1e-10*size || a.Constraints[0].Slack < -1e-15*size || strings.Contains(fmt.Sprint(a.Notes), "equality") {
			t.Errorf("%s: %+v", name, a)
		}
	}
}

func TestManySharesEndOnTheirSum(t *testing.T) {
	const n = 2000
	from := append(slices.Repeat([]float64{0}, n/2), slices.Repeat([]float64{(1 - 9e-7) * 2 / n}, n/2)...)
	a := concludeAt(t, fmt.Sprintf("variables: {x: {min: 0, max: 1, count: %d}}\nminimize: sum(x[i]^2 + (i < %d)*x[i] for i in range(len(x)))\nsubject_to: [sum(x) == 1]", n, n/2), from)
	if math.Abs(floats.Sum(a.Variables.Numbers())-1) > 1e-13 || slices.Max(a.Variables.Numbers()[:n/2]) != 0 {
		t.Errorf("the sum is %v, and the first is %v", floats.Sum(a.Variables.Numbers()), a.Variables.Numbers()[0])
	}
}

func TestAStatedToleranceMayBeUsedUp(t *testing.T) {
	if a := concludeAt(t, plane, []float64{0.4951, 0.4951}, "tolerance=0.01"); !a.Feasible() || !testkit.Near(a.Constraints[0].Slack, -0.01, 1e-4) || a.Notes != nil {
		t.Errorf("%+v", a)
	}
}

func TestATargetThatWasMetStaysMet(t *testing.T) {
	for target, furthest := range map[float64]float64{0.5000001: 1e-15, 0.5: 1e-15, 0.5 - 1e-16: 1e-14, 0.4999999: 3e-7} {
		a := concludeAt(t, plane, []float64{0.4999998, 0.4999998}, fmt.Sprint("stop.target=", target))
		if a.Cost > target || a.Constraints[0].Slack < -furthest || strings.Contains(fmt.Sprint(a.Notes), "stop.target") != (furthest > 1e-9) {
			t.Errorf("%v: %+v", target, a)
		}
	}
}

func TestAProgramsAnswerIsNotMoved(t *testing.T) {
	from := []float64{0.4999998, 0.4999998}
	if a := concludeAt(t, plane, from, "minimize={command: [./cost]}"); !slices.Equal(a.Variables.Numbers(), from) || !strings.Contains(fmt.Sprint(a.Notes), "differ by 4e-07") {
		t.Errorf("%+v", a)
	}
}
