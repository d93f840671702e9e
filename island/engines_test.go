package island

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// Each formula, number of genes, algorithm and precision costs seconds of compiling, so use the sphere where it serves.
const sphere = `
variables: {x: {min: -5, max: 5, count: 32}}
minimize: sum((x[i] - 3*sin(i + 1))^2 for i in range(len(x)))
population: {demes: 4}
seed: 3`

func runOf(overrides ...string) *spec.Run {
	return testkit.Must(spec.Parse("test", []byte(sphere), overrides...))
}

// solveSphere leaves the search to the device. An island's objective is the device's best, before any polish.
func solveSphere(t *testing.T, overrides ...string) (*spec.Result, error) {
	return Measure(t.Context(), runOf(overrides...), WithDevice(testkit.Device()))
}

func TestEveryAlgorithmSolvesTheSphereAndRepeats(t *testing.T) {
	for _, name := range []string{"auto", "de", "ga", "es", "cmaes", "pso"} {
		for _, precision := range []string{"float64", "float32"} {
			t.Run(name+" "+precision, func(t *testing.T) {
				t.Parallel()
				settings := []string{"algorithm=" + name, "precision=" + precision, "stop={generations: 700, converged: false}"}
				var opening *spec.Result // after one generation
				keepOpening := WithProgress(func(soFar *spec.Result) { opening = cmp.Or(opening, soFar) })
				first := testkit.Must(Measure(t.Context(), runOf(settings...), WithDevice(testkit.Device()), keepOpening))
				second := testkit.Must(solveSphere(t, settings...))
				if *first.Islands[0].Objective > 1e-6 || first.Stop != spec.StopGenerations || first.Islands[0].Generations != 700 {
					t.Errorf("got %+v", first)
				}
				want := 0.0
				for i, x := range first.Variables.Array("x") {
					want += math.Pow(x-3*math.Sin(float64(i+1)), 2)
				}
				if !testkit.Near(first.Objective, want, 1e-12) {
					t.Errorf("reports %v, but its variables give %v", first.Objective, want)
				}
				second.Seconds = first.Seconds
				if !reflect.DeepEqual(first, second) {
					t.Errorf("the same seed gave %+v and %+v", first, second)
				}
				other := testkit.Must(solveSphere(t, append(settings, "seed=4", "stop.generations=1")...))
				if *other.Islands[0].Objective == opening.Objective {
					t.Error("the seed makes no difference")
				}
			})
		}
	}
}

// These two rules depend on what real engines report.
func TestTheSphereStopsOnSpreadAndOnConvergence(t *testing.T) {
	t.Parallel()
	if r := testkit.Must(solveSphere(t, "algorithm=de", "stop.spread=1e-9")); r.Stop != spec.StopSpread || *r.Islands[0].Objective >= 1e-6 {
		t.Errorf("stop.spread: %+v", r)
	}
	if r := testkit.Must(solveSphere(t, "algorithm=de", "stop.converged=true")); r.Stop != spec.StopConverged || *r.Islands[0].Objective >= 1e-20 {
		t.Errorf("stop.converged: %+v", r)
	}
}

func TestHardInputs(t *testing.T) {
	cases := []struct {
		name, formula string
		settings      []string
		want, within  float64
	}{
		{"a narrow hole in a plateau", "min(2, 1 + 2000*((x + 3)^2 + (y - 2)^2))", nil, 1, 1e-12},
		{"NaN and minus infinity", "1 + (sqrt(x) - 1)^2 + log(y < 3)", nil, 1, 1e-12},
		{"a bound that float32 misses", "-x - y", []string{"precision=float32", "variables.x=[-5, 0.1]", "variables.y=[-5, 0.1]"}, -0.2, 1e-12},
		{"an edge that float32 puts elsewhere", "sqrt(x - 0.7) + 1", []string{"precision=float32"}, 1, 1e-9},
		{"a step that float32 puts elsewhere", "x if x >= 5/6 else 1000", []string{"precision=float32"}, 5.0 / 6, 1e-9},
	}
	// A fixed variable chooses the case, so that one build serves all.
	runFile := "variables: {x: [-5, 5], y: [-5, 5], which: [0, 0]}\nminimize: "
	for k, c := range cases {
		runFile += fmt.Sprintf("(%s) if which == %d else ", c.formula, k)
	}
	for k, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			r := testkit.Must(solve(t, runFile+"0", append(c.settings, fmt.Sprintf("variables.which=[%d, %[1]d]", k))...))
			if !testkit.Near(*r.Islands[0].Objective, c.want, c.within) || r.Stop != spec.StopConverged {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestOptimizeErrors(t *testing.T) {
	t.Parallel()
	var fault *spec.Error
	if _, err := solveSphere(t, "minimize=y"); !errors.As(err, &fault) {
		t.Errorf("a bad formula: %v", err)
	}
	if _, err := solveSphere(t, "algorithm=de", "population={size: 1024, demes: 65536}", "variables.x.count=1024"); err == nil || !strings.Contains(err.Error(), "cannot allocate") {
		t.Errorf("a vast population: %v", err)
	}
}

func TestADeviceWithoutFloat64UsesFloat32(t *testing.T) {
	t.Parallel()
	device := testkit.Must(clgpu.Fastest(testkit.Device()))
	device.Float64 = false
	i := testkit.Must(New(t.Context(), Config{Task: testkit.Must(task.New(runOf())), Device: device, deviceOnly: true}))
	defer i.Close()
	testkit.Must(i.Step(math.MaxInt64))
	if r := i.Report(); r.Precision != "float32" || fmt.Sprint(float32(r.Best.Genes[0])) != fmt.Sprint(r.Best.Genes[0]) {
		t.Errorf("got %+v", r)
	}
}
