package surrogate

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/trials"
)

func named(name string) simulator {
	return simulators[slices.IndexFunc(simulators, func(s simulator) bool { return s.name == name })]
}

func TestADiscreteSpaceIsUsedUp(t *testing.T) {
	for variables, want := range map[string]int{
		"{a: [3, 3]}": 1,
		"{a: {choices: [x, y, z]}, b: {min: 0, max: 0.3, step: 0.1}, c: {type: integer, min: 1, max: 5, scale: log}, d: [1, 1]}": 60,
		"{a: {type: permutation, count: 4}, b: {type: binary}}":                                                                  48,
		"{x: {type: integer, min: 0, max: 9, count: 3}}\nsubject_to: [sum(x) == 4]":                                              15,
		"{x: {type: integer, min: 0, max: 3, count: 2}}\nsubject_to: [sum(x) >= 7]":                                              16, // None is admissible.
	} {
		for _, workers := range []int{1, 7} {
			r := newRig(t, simulator{variables: variables, budget: 100, call: only(sphere)}, 1).run(100, workers)
			if len(r.ended) != want {
				t.Errorf("%s, %d workers: %d points, want %d", variables, workers, len(r.ended), want)
			}
		}
	}
}

func TestALostPointIsProposedAgain(t *testing.T) {
	r := newRig(t, simulator{variables: "{x: {type: integer, min: 0, max: 2000}}", budget: 10}, 1)
	isNew := func(values []float64) bool { return values[0] == 1234 }
	for range 2 {
		values := r.Propose(isNew)
		if !slices.Equal(values, []float64{1234}) || r.Propose(func([]float64) bool { return false }) != nil {
			t.Fatalf("proposed %v", values)
		}
		r.Observe(trials.Trial{Values: values, State: trials.Lost})
	}
}

func TestConstraintsOnTheVariablesCostNoCall(t *testing.T) {
	for _, variables := range []string{
		"{x: {min: 0, max: 1, count: 5}}\nsubject_to: [sum(x) == 1]",
		"{x: {min: -5, max: 5, count: 4}}\nsubject_to: ['sum(c^2 for c in x) <= 0.1', 'x[0] >= x[1]']",
		"{n: {type: integer, min: 1, max: 50}, r: {min: 0.01, max: 2, scale: log}, s: [0, 1]}\nsubject_to: [n*r + s == 80]",
		"{x: {type: binary, count: 40}}\nsubject_to: [sum(x) == 3]",
	} {
		for _, trial := range newRig(t, simulator{variables: variables, budget: 30, call: only(sphere)}, 1).run(30, 3).ended {
			if !trial.Feasible() {
				t.Fatalf("%s: %v breaks a constraint", variables, trial.Values)
			}
		}
	}
}

func TestARealVariableAlwaysHasAPoint(t *testing.T) {
	for name, s := range map[string]simulator{
		"flat":       {variables: cube(2), call: only(func([]float64) float64 { return 7 })},
		"failing":    {variables: cube(2), call: only(func([]float64) float64 { return math.NaN() })},
		"huge":       {variables: cube(2), call: only(func(x []float64) float64 { return x[0] * 3e307 })},
		"tiny":       {variables: cube(2), call: only(func(x []float64) float64 { return x[0] * 1e-320 })},
		"at a bound": {variables: cube(1), call: only(floats.Sum)},
		"infeasible": {variables: cube(2), call: func(x []float64) []float64 { return []float64{x[0], 1, 6 + x[1]} }},
		"impossible": {variables: cube(2) + "\nsubject_to: [sum(x) >= 11]", call: only(sphere)},
		"one front":  {variables: cube(2), call: func(x []float64) []float64 { return []float64{1, sphere(x)} }, objectives: 2},
		"only noise": {variables: cube(2), call: only(func([]float64) float64 { return 0 }), noise: 1},
	} {
		s.budget = 30
		if r := newRig(t, s, 1).run(50, 2); len(r.ended) != 50 {
			t.Errorf("%s: only %d points", name, len(r.ended))
		}
	}
}

func TestTheStartComesFirst(t *testing.T) {
	r := newRig(t, simulator{variables: "{a: {min: 1e-3, max: 9, scale: log, start: 0.3}}", budget: 20, call: only(sphere)}, 1)
	r.tell([]float64{2})
	if values := r.ask(); math.Abs(values[0]-0.3) > 1e-15 {
		t.Errorf("the first point is %v", values)
	}
}

func TestASeedRepeats(t *testing.T) {
	run := func(seed uint64) []trials.Trial { return newRig(t, named("mixed5"), seed).run(40, 3).ended }
	if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
		t.Error("the trials do not follow from the seed")
	}
}

func TestAResumeGoesOn(t *testing.T) {
	s := simulator{variables: cube(4), budget: 60, call: only(lopsided)}
	before, after := newRig(t, s, 1).run(40, 1), newRig(t, s, 1)
	after.asked = before.asked
	for _, trial := range before.ended {
		after.tell(trial.Values)
	}
	if got := after.run(60, 1).regret(); got > before.regret()/100 {
		t.Errorf("from %g to only %g", before.regret(), got)
	}
}

func TestPointsUnderWayAreApart(t *testing.T) {
	r := newRig(t, simulator{variables: cube(3), budget: 300, call: only(valley)}, 1).run(20, 1)
	var points [][]float64
	for range 40 {
		values := r.ask()
		if slices.ContainsFunc(points, func(other []float64) bool { return floats.Distance(values, other, 2) < 0.01 }) {
			t.Fatalf("%v is all but under way", values)
		}
		points = append(points, values)
	}
}

func TestAnOrderingIsImproved(t *testing.T) {
	disorder := func(x []float64) float64 {
		return sumOf(x, func(item, place float64) float64 { return math.Abs(item - 7*place) })
	}
	s := simulator{variables: "{order: {type: permutation, count: 8}}", budget: 250, call: only(disorder)}
	if got := regrets(t, s, 1, 1)[0]; got > 2.1 {
		t.Errorf("the disorder is %g", got)
	}
}

func TestALongHistoryIsThinnedAndKeepsItsBest(t *testing.T) {
	r := newRig(t, simulator{variables: cube(3), budget: 30000, call: only(sphere)}, 1)
	for range 20000 {
		r.tell(r.space.randomValues(r.random))
	}
	r.Observe(trials.Trial{Values: []float64{0, 0, 0}, State: trials.Failed, Outcome: problem.Outcome{Fitness: core.Worst()}})
	if len(r.archive.sites) > mostSites || len(r.archive.byPoint) != len(r.archive.sites) || sphere(r.Recommend(1)[0]) != r.regret() {
		t.Fatalf("%d sites, %d hashes, and the best is %v", len(r.archive.sites), len(r.archive.byPoint), r.Recommend(1))
	}
	if got := r.run(20030, 1).regret(); got > 1e-6 {
		t.Errorf("the least cost is %g", got)
	}
}
