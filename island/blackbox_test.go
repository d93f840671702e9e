package island

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func bowlOf(f func(spec.Values) float64) *spec.Run {
	return &spec.Run{
		Variables: []spec.Variable{{Name: "x", Min: -5, Max: 5}, {Name: "n", Min: 0, Max: 9, Type: "integer"}},
		Minimize:  spec.Objective{Func: f, Workers: 3}, Seed: new(uint64(1)),
		Population: spec.Population{Size: 32}, // With one size, functions and programs share a build.
	}
}

func bowl(v spec.Values) float64 { return math.Pow(v.Number("x")-2, 2) + math.Abs(v.Number("n")-4) }

func TestAGoFunctionRunsInParallelWithinItsBudget(t *testing.T) {
	t.Parallel()
	var calls, reports atomic.Int64
	var together sync.WaitGroup
	together.Add(3)
	run := bowlOf(func(v spec.Values) float64 {
		if calls.Add(1) <= 3 { // These return only if they run at once.
			together.Done()
			together.Wait()
		}
		return bowl(v)
	})
	run.SubjectTo, run.Stop = []string{"x <= 1.5"}, spec.Stop{Evaluations: 40_000, Converged: new(false)}
	r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device()), WithProgress(func(soFar *spec.Result) {
		if soFar.State == spec.Running && soFar.Evaluations > 0 {
			reports.Add(1)
		}
	})))
	if r.Objective != bowl(r.Variables) || !testkit.Near(r.Objective, 0.25, 1e-6) || r.Evaluations != calls.Load() || r.Evaluations > 40_000 || reports.Load() == 0 {
		t.Errorf("%d calls and %d reports gave %+v", calls.Load(), reports.Load(), r)
	}
}

func TestABudgetOfAFewCallsIsSpent(t *testing.T) {
	for _, kind := range []string{"minimum", "noisy", "front"} {
		for budget := int64(1); budget <= 3; budget++ {
			run := simulatedBowl()
			run.Population, run.SubjectTo, run.Stop.Evaluations, run.Noisy = spec.Population{}, nil, budget, kind == "noisy"
			if kind == "front" {
				run.Objectives = []spec.Goal{{Name: "a", Minimize: "near"}, {Name: "b", Minimize: "far"}}
			} else {
				run.Minimize.Formula = "near"
			}
			r, err := Optimize(t.Context(), run)
			if err != nil || r.Evaluations != budget || r.Stop != spec.StopEvaluations {
				t.Errorf("%s with a budget of %d: %+v, %v", kind, budget, r, err)
			}
		}
	}
}

func TestCancellingStopsAFunctionInMidGeneration(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	r, err := Optimize(ctx, bowlOf(func(v spec.Values) float64 {
		if calls.Add(1) >= 10 { // Whichever worker is first, none returns from here with the run still going.
			cancel()
		}
		return bowl(v)
	}), WithDevice(testkit.Device()))
	if err != nil || r.Stop != spec.StopInterrupted || r.Objective != bowl(r.Variables) || r.Evaluations != calls.Load() || r.Evaluations > 12 {
		t.Errorf("%d calls gave %+v, %v", calls.Load(), r, err)
	}
}

func TestAFunctionMayUseItsConstraintsSliceAgain(t *testing.T) {
	t.Parallel()
	run, shared := bowlOf(nil), make([]float64, 1)
	run.Algorithm.Name, run.Stop.Evaluations = "de", 400
	run.Minimize = spec.Objective{Workers: 1, Evaluate: func(_ context.Context, v spec.Values) (spec.Evaluation, error) {
		shared[0] = 1 - v.Number("x")
		return spec.Evaluation{Cost: v.Number("x"), Constraints: shared}, nil
	}}
	if r := testkit.Must(Optimize(t.Context(), run, WithDevice(testkit.Device()))); r.Objective < 1 || r.Objective > 1.5 {
		t.Errorf("%+v", r)
	}
}

func TestAPanicInAFunctionIsAnError(t *testing.T) {
	t.Parallel()
	if _, err := Optimize(t.Context(), bowlOf(func(spec.Values) float64 { panic("oh") }), WithDevice(testkit.Device())); err == nil || !strings.Contains(err.Error(), "oh") {
		t.Error(err)
	}
}

func TestTheRiverIsCalibrated(t *testing.T) {
	t.Parallel()
	r := testkit.Must(Optimize(t.Context(), testkit.Must(spec.Load("../examples/river.yaml", "stop.generations=200", "seed=1")), WithDevice(testkit.Device())))
	if !testkit.Near(r.Variables.Number("capacity"), 40, 0.01) || !testkit.Near(r.Variables.Number("release"), 0.3, 0.01) {
		t.Errorf("%+v", r)
	}
}

func solveInC(t *testing.T, source string, overrides ...string) (*spec.Result, error) {
	path := filepath.Join(t.TempDir(), `my "cost".cl`)
	testkit.Check(t, os.WriteFile(path, []byte(source), 0o600))
	return solve(t, "variables: {half: [0, 9], step: {min: 0, max: 9, count: 2}}\nalgorithm: de\nmaximize:\n  opencl: "+path, overrides...)
}

func TestOpenCLMayUseAnyOfSkerrysNames(t *testing.T) {
	for _, layout := range []string{"resident", "staged"} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			r := testkit.Must(solveInC(t, "#define GENES 3\r\n"+`#define limit(x) (x)
				enum { NOTES = 1, TO_SEED };
				typedef struct deme { real LANES; } deme;
				constant real objective[2] = {1, 2}, fitness = 0;
				real distance(real a, real b) { return a * b; }
				static real rank(deme d) { return distance(d.LANES, d.LANES); }
				real cost(variables v, table data) {
					const real SIZE = limit(v.half_) - GENES;
					return fitness - rank((deme){SIZE}) - fabs(v.step[0] - objective[NOTES]) + v.step[1] * TO_SEED; // no newline`+"\n}",
				"subject_to=['step[1] <= half']", "population.layout="+layout))
			if !testkit.Near(r.Objective, 7, 1e-6) || !testkit.Near(r.Variables.Number("half"), 4, 1e-3) || !r.Constraints[0].Satisfied {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestFaultsInOpenCLAreTheUsers(t *testing.T) {
	t.Parallel()
	for source, want := range map[string]string{
		"\nreal cost(variables v, table data) {\n  return v.step[0] + oops;\n}": `my "cost".cl:3:22: use of undeclared identifier 'oops'`,
		"real cost(real x) { return x; }":                                       "must define the function",
		"// a\n#include <math.h>":                                               ".cl:2:1: islands get only this one file",
		"real cost(variables v, table t) { return t.mass[0]; }":                 `.cl:1:44: "mass" would be a column`,
	} {
		if _, err := solveInC(t, source); !errors.As(err, new(*spec.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpenCLThatReadsOutOfRangeIsRefused(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	source, data := filepath.Join(folder, "cost.cl"), filepath.Join(folder, "data.csv")
	// One source serves every case, so that it is compiled once for each layout.
	testkit.Check(t, os.WriteFile(source, []byte(`real cost(variables v, table data) {
		real sum = 0;
		for (int i = 0; i < data.rows; i++) sum += pown(v.x[0] - data.a[i], 2) + fmin((real)0, data.b[i + (int)v.row]);
		return sum + fabs(v.x[1 + (int)v.element]);
	}`), 0o600))
	testkit.Check(t, os.WriteFile(data, []byte("a,b\n1,4\n2,5\n3,6\n"), 0o600))
	for _, layout := range []string{"resident", "staged"} {
		for _, c := range []struct {
			row, element int
			want         string
		}{
			{0, 0, ""},
			{1, 0, `past the end of the column "b"`}, {-1, 0, `before the start of the column "b"`},
			{0, 1, `past the end of the variable "x"`}, {0, -2, `before the start of the variable "x"`},
		} {
			r, err := solve(t, fmt.Sprintf("data: %s\nvariables: {x: {min: -9, max: 9, count: 2}, row: [%d, %[2]d], element: [%d, %[3]d]}\n"+
				"algorithm: de\nminimize:\n  opencl: %s", data, c.row, c.element, source), "population.layout="+layout)
			if c.want == "" && (err != nil || !testkit.Near(r.Objective, 2, 1e-6)) ||
				c.want != "" && (!errors.As(err, new(*spec.Error)) || !strings.Contains(err.Error(), c.want)) {
				t.Errorf("%s, %+v: got %+v, %v", layout, c, r, err)
			}
		}
	}
}

func TestNoCostIsKeptFromAProgramThatFallsOutOfStep(t *testing.T) {
	t.Parallel()
	run := bowlOf(nil)
	run.Minimize = spec.Objective{Workers: 1, Command: []string{"sh", "-c", "while read -r _; do n=$((n+1)); echo $n; [ $n = 40 ] && echo 0; done"}}
	i := testkit.Must(New(t.Context(), Config{Task: testkit.Must(task.New(run)), Device: testkit.Must(clgpu.Fastest(testkit.Device()))}))
	defer i.Close()
	var err error
	for advanced := true; advanced; {
		advanced, err = i.Step(1000)
	}
	if !errors.As(err, new(*spec.Error)) || !strings.Contains(err.Error(), "out of step") || i.Report().Best != nil {
		t.Errorf("got %v, and the best %v", err, i.Report().Best)
	}
}
