package island

import (
	"cmp"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// jobs take these times on one machine. The sum of their ends is least with the shortest first.
var (
	jobs          = []float64{7, 2, 9, 4, 1, 8, 3, 6, 5}
	shortestFirst = []float64{4, 1, 6, 3, 8, 7, 0, 5, 2}
)

func TestAGoFunctionGetsOnlyTruePermutations(t *testing.T) {
	for _, budget := range []int64{1500, 0} {
		run := &spec.Run{
			Variables: []spec.Variable{{Name: "order", Type: "permutation", Count: len(jobs)}, {Name: "x", Min: 0, Max: 9, Type: "integer"}},
			Seed:      new(uint64(1)), Stop: spec.Stop{Evaluations: budget},
		}
		run.Minimize.Func = func(v spec.Values) (total float64) {
			if fault := core.PermutationFault(v.Array("order")); fault != "" {
				t.Errorf("the order %s", fault)
			}
			for i, job := range v.Array("order") {
				total += float64(len(jobs)-i) * jobs[int(job)]
			}
			return total + math.Abs(v.Number("x")-6)
		}
		r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device())))
		if !slices.Equal(r.Variables.Numbers(), append(slices.Clone(shortestFirst), 6)) || budget > 0 && r.Evaluations > budget {
			t.Errorf("with a budget of %d: %+v", budget, r)
		}
	}
}

func TestAnOrderingInOpenCLC(t *testing.T) {
	folder := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(folder, "ends.cl"), []byte(`
real cost(variables v, table data) {
  const real jobs[9] = {7, 2, 9, 4, 1, 8, 3, 6, 5};
  real clock = 0, total = 0;
  for (int i = 0; i < 9; i++) total += clock += jobs[(int)v.order[i]];
  return total;
}`), 0o600))
	run := testkit.Must(spec.Parse(filepath.Join(folder, "run.yaml"), []byte(
		"{variables: {order: {type: permutation, count: 9}}, minimize: {opencl: ends.cl}, stop: {generations: 100}, seed: 1}")))
	if r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device()))); !slices.Equal(r.Variables.Numbers(), shortestFirst) {
		t.Errorf("got %+v", r)
	}
}

// With x[i] on the unit sphere, the sum of x[i]*w[p[i]]*(i + 1) is at most the length of the vector of those factors.
func TestAnOrderingBesideRealsUnderAConstraint(t *testing.T) {
	run := testkit.Must(spec.Parse("run.yaml", []byte(`
variables: {x: {min: 0, max: 1, count: 5}, p: {type: permutation, count: 5}}
let: {w: [3, 1, 5, 2, 4]}
maximize: sum(x[i]*w[p[i]]*(i + 1) for i in range(5))
subject_to: ["sum(c^2 for c in x) <= 1"]
stop: {generations: 300}
seed: 1`)))
	r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device())))
	if !slices.Equal(r.Variables.Array("p"), []float64{1, 3, 0, 4, 2}) || !testkit.Near(r.Objective, math.Sqrt(979), 1e-7) || len(r.Notes) > 0 {
		t.Errorf("got %+v", r)
	}
}

// Each dose is given for an hour and then fades, so the least is left if the largest come first.
func TestAnOrderingInDifferentialEquations(t *testing.T) {
	run := testkit.Must(spec.Parse("run.yaml", []byte(`
variables: {p: {type: permutation, count: 3}}
let: {dose: [1, 5, 2]}
ode:
  time: t
  to: 3
  states: {A: {start: 0, rate: "(dose[p[0]] if t < 1 else dose[p[1]] if t < 2 else dose[p[2]]) - A"}}
minimize: A
stop: {generations: 5}
seed: 1`)))
	if r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device()))); !slices.Equal(r.Variables.Numbers(), []float64{1, 2, 0}) {
		t.Errorf("got %+v", r)
	}
}

// All 5,040 orders are few enough to find the true front by trying them.
func TestTheFrontOfAnOrdering(t *testing.T) {
	run := testkit.Must(spec.Parse("run.yaml", []byte(`
variables: {p: {type: permutation, count: 7}}
let: {w: [3, 1, 8, 2, 4, 9, 6]}
objectives:
  late: {minimize: "sum(i*w[p[i]] for i in range(7))"}
  smooth: {maximize: "-1e6*sum((p[i] - p[i + 1])^2 for i in range(6))"}
subject_to: ["p[3] >= 2"]
stop: {generations: 500}
seed: 1`)))
	p, lowest := testkit.Must(task.New(run)).Problem, map[float64]float64{}
	for _, order := range combin.Permutations(7, 7) {
		genes := make([]float64, 7)
		for i, item := range order {
			genes[i] = float64(item)
		}
		if i := p.Score(genes); i.Feasible() {
			lowest[i.Costs[0]] = min(cmp.Or(lowest[i.Costs[0]], math.Inf(1)), i.Costs[1])
		}
	}
	var want, got [][2]float64
	for _, late := range slices.Sorted(maps.Keys(lowest)) {
		if len(want) == 0 || lowest[late] < want[len(want)-1][1] {
			want = append(want, [2]float64{late, lowest[late]})
		}
	}
	for _, point := range testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device()))).Front {
		got = append(got, [2]float64{point.Objectives.Number("late"), -point.Objectives.Number("smooth")})
		if fault := core.PermutationFault(point.Variables.Array("p")); fault != "" {
			t.Errorf("p %s", fault)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
