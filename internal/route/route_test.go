package route_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func load(t *testing.T, objective string) *task.Task {
	return testkit.Must(tasktest.Load(t, `
variables: {p: {type: permutation, count: 12}}
let:
  d(a, b): hypot(sin(3*a) - sin(3*b), cos(a*a) - cos(b*b))
  uphill(a, b): d(a, b) + max(0, a - b)^2
`+objective, nil))
}

func TestEverySpellingOfARoute(t *testing.T) {
	type kind struct{ open, symmetric bool }
	for objective, want := range map[string]kind{
		"minimize: sum(d(p[i], p[(i + 1) % 12]) for i in range(12))":                            {false, true},
		"minimize: 3 + (sum(d(p[i - 1], p[i]) for i in range(1, 12)) + d(p[11], p[0]))/60":      {false, true},
		"minimize: sum(d(p[i], p[i + 1] if i < 11 else p[0]) + p[i]^2 for i in range(12))":      {false, true},
		"maximize: sum(uphill(p[(i + 1) % 12], p[i]) for i in range(12))":                       {false, false},
		"minimize: sum(d(p[i], p[i + 1]) for i in range(11))":                                   {true, true},
		"minimize: sum(d(p[i - 1], p[i]) if i > 0 else d(20, p[0]) for i in range(12))":         {true, true},
		"minimize: d(20, p[0]) + sum(uphill(p[i], p[i + 1]) for i in range(11)) + d(p[11], 20)": {true, false},
	} {
		tk := load(t, objective)
		r := tk.Route()
		if r == nil || (kind{r.Places > r.Items, r.Symmetric}) != want {
			t.Fatalf("%s is the route %+v", objective, r)
		}
		random, offsets := rand.New(rand.NewPCG(1, 2)), []float64{}
		for range 20 {
			genes, again := tk.Bounds.Random(random), make([]float64, 12)
			trip := r.AppendTrip(nil, genes)
			offsets = append(offsets, tk.Problem.Score(genes).Cost-r.Length(trip))
			if r.Symmetric {
				slices.Reverse(trip)
			}
			r.ReadTrip(again, slices.Concat(trip[5:], trip[:5]))
			if !testkit.Near(tk.Problem.Score(again).Cost, tk.Problem.Score(genes).Cost, 1e-12) {
				t.Errorf("%s: %v came back as %v", objective, genes, again)
			}
		}
		if slices.Max(offsets)-slices.Min(offsets) > 1e-9 {
			t.Errorf("%s differs from its length by %v", objective, offsets)
		}
	}
}

func TestWhatIsNoRoute(t *testing.T) {
	for _, objective := range []string{
		"minimize: sum((12 - i)*d(p[i], p[i + 1]) for i in range(11))",
		"minimize: sum(d(p[i], p[i + 1]) for i in range(11)) + 2*d(p[11], p[0])",
		"minimize: sum(uphill(p[i], p[i + 1]) for i in range(11)) + uphill(p[0], p[11])",
		"minimize: sum(d(p[i], p[(i + 1) % 12]) for i in range(12)) + 100*(p[3] == 7)",
		"minimize: sum(d(p[i], p[(i + 1) % 12]) for i in range(12)) + p[0]",
		"minimize: sum(d(p[i], p[(i + 1) % 12]) for i in range(12) if i != 4)",
		"minimize: sum(d(p[i], p[(i + 2) % 12]) for i in range(12))",
		"minimize: sum(abs(p[i] - p[i + 1] - k) for i in range(11) for k in range(100000))", // Its table would take too long.
		"minimize: sum(i*p[i] for i in range(12))",
		"minimize: max(d(p[i], p[i + 1]) for i in range(11))",
		"minimize: sum(d(p[i], p[i + 1]) for i in range(11))\nsubject_to: ['p[2] <= p[5]']",
	} {
		if load(t, objective).Route() != nil {
			t.Errorf("%s is taken for a route", objective)
		}
	}
}

func TestNearestPlacesComeInOrder(t *testing.T) {
	nearest := load(t, "minimize: sum(abs(p[i]^2 - p[(i + 1) % 12]^2) for i in range(12))").Route().Nearest()
	if got, want := nearest[40:50], []uint32{3, 5, 2, 1, 0, 6, 7, 8, 9, 10}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAHugeLegIsOnlyAsLongAsItMustBe(t *testing.T) {
	r := load(t, "minimize: sum(1e99 if p[i] + p[i + 1] == 3 else abs(p[i] - p[i + 1]) for i in range(11))").Route()
	if huge := r.Leg(1, 2); huge < 14*11 || huge > 1000 || r.Leg(0, 11) != 11 {
		t.Errorf("the legs are %v", r.Legs)
	}
}
