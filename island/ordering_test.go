package island

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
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
