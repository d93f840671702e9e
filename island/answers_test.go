package island

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// solve leaves the search to the device.
func solve(t *testing.T, runFile string, overrides ...string) (*spec.Result, error) {
	overrides = append([]string{"seed=1", "population.demes=8"}, overrides...)
	return Measure(t.Context(), testkit.Must(spec.Parse("test", []byte(runFile), overrides...)), WithDevice(testkit.Device()))
}

// The point of the unit circle that is furthest along (1, 1), but for y <= 0.6.
const arc = `
variables: {x: [-2, 2], y: [-2, 2]}
maximize: x + y
subject_to: [x^2 + y^2 == 1, -1 <= y <= 0.6]`

func TestConstraintsHoldUnderEveryAlgorithm(t *testing.T) {
	for _, setting := range []string{"algorithm=auto", "algorithm=de", "algorithm=cmaes", "algorithm=es", "algorithm=ga", "precision=float32"} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			r := testkit.Must(solve(t, arc, setting))
			x, y := r.Variables.Number("x"), r.Variables.Number("y")
			if math.Abs(x*x+y*y-1) > 1e-14 || y > 0.6*(1+1e-10) || !testkit.Near(r.Objective, 1.4, 1e-12) ||
				!r.Constraints[0].Satisfied || math.Abs(r.Constraints[1].Slack-(0.6-y)) > 1e-15 {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestSmallEqualitiesAreMet(t *testing.T) {
	t.Parallel()
	const charges = `
variables: {q: {min: -1e-8, max: 1e-8, count: 4}}
minimize: sum((1e9*q[i] - i)^2 for i in range(4))
subject_to:
  - sum(q) == 0
  - sum(sqrt(i + 1)*q[j] for j in range(i, 4, 2)) == 1e-9*(1 - 2*i)*sqrt(i + 1) for i in range(2)`
	r := testkit.Must(solve(t, charges))
	if q := r.Variables.Array("q"); !floats.EqualApprox(floats.ScaleTo(q, 1e9, q), []float64{-0.5, -1.5, 1.5, 0.5}, 1e-9) {
		t.Errorf("%+v", r)
	}
}

func TestWithNoFeasiblePointTheLeastViolatingIsGiven(t *testing.T) {
	t.Parallel()
	r, err := solve(t, arc, "variables.x=[0, 0.2]", "variables.y=[0, 0.2]")
	if !errors.Is(err, spec.ErrNoFeasiblePoint) || r.Feasible || !testkit.Near(r.Variables.Number("x"), 0.2, 1e-6) || r.Constraints[0].Satisfied || r.Constraints[0].Slack > -0.9 {
		t.Errorf("%v: %+v", err, r)
	}
}

func TestMixedVariables(t *testing.T) {
	const mixed = `
variables:
  n: {min: -50, max: 50, type: integer}
  on: {type: binary, count: 3}
  gap: {min: 0, max: 1, step: 0.1}
  bolt: {choices: [12, 4, 6.5]}
  rate: {min: 1e-12, max: 1e3, scale: log}
  cells: {min: 1, max: 1e6, scale: log, type: integer}
minimize: (n + 7.2)^2 + on[0] - on[1] + on[2] - gap + abs(bolt - 7) + log(rate/2e-9)^2 + log(cells/317)^2
subject_to: [gap + 0.4 - 0.7 <= 0]`
	for _, precision := range []string{"float64", "float32"} {
		t.Run(precision, func(t *testing.T) {
			t.Parallel()
			values := testkit.Must(solve(t, mixed, "precision="+precision)).Variables.Numbers()
			if !testkit.Near(values[6], 2e-9, 2e-3) || !slices.Equal(slices.Delete(values, 6, 7), []float64{-7, 0, 1, 0, 0.3, 6.5, 317}) {
				t.Errorf("got %v", values)
			}
		})
	}
}

func TestAStartIsKeptAndImproved(t *testing.T) {
	const needle = `
variables: {x: {min: -5, max: 5, count: 8, start: 1.001}}
minimize: min(1, 1e3 * sum((c - 1)^2 for c in x))
stop: {generations: 3000, converged: false}`
	for _, name := range []string{"auto", "cmaes"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if r := testkit.Must(solve(t, needle, "algorithm="+name)); *r.Islands[0].Objective > 1e-6 {
				t.Errorf("%+v", r)
			}
		})
	}
}

func TestStoppingIgnoresTheUnitsOfTheCost(t *testing.T) {
	t.Parallel()
	// The constants are data, so that one build serves all.
	const ripples = `
variables: {x: {min: -5, max: 5, count: 4}, unit: [1, 1], offset: [0, 0]}
minimize: offset + unit * sum((c - 1)^2 + 1 - cos(2*pi*(c - 1)) for c in x)`
	for _, c := range [][2]float64{{1, 0}, {1e-200, 0}, {1e200, -1e200}, {1, 1e9}} {
		r := testkit.Must(solve(t, ripples, fmt.Sprintf("variables.unit=[%v, %[1]v]", c[0]), fmt.Sprintf("variables.offset=[%v, %[1]v]", c[1])))
		if x := r.Variables.Array("x"); r.Stop != spec.StopConverged || slices.Max(x) > 1.001 || slices.Min(x) < 0.999 ||
			r.Restarts.Agreeing < 16 || r.Restarts.Finished > 2000 {
			t.Errorf("unit and offset %v: %+v, %+v", c, r, r.Restarts)
		}
	}
}

func TestAutoGivesASkewValleyToCMAES(t *testing.T) {
	t.Parallel()
	// An ellipsoid that lies askew to every axis.
	run := runOf("minimize=sum(1e6^(i/31) * sum(cos(pi/32 * i * (j + 0.5)) * (x[j] - 1) for j in range(32))^2 for i in range(32))")
	i := testkit.Must(New(t.Context(), Config{Task: testkit.Must(task.New(run)), Device: testkit.Must(clgpu.Fastest(testkit.Device())), deviceOnly: true}))
	defer i.Close()
	most := 0
	for r := i.Report(); r.Fitness().Cost > 1e-10; r = i.stepTo(r.Generation + 1) {
		most = max(most, i.portfolio.secondaries[0].logShare)
		if r.Generation > 20_000 {
			t.Fatalf("%+v", r)
		}
	}
	if most <= 0 || i.portfolio.best() != i.portfolio.secondaries[0].Member {
		t.Errorf("CMA-ES's share reached 2^%d", most)
	}
}

func TestManyGenesGetADiagonalMatrix(t *testing.T) {
	t.Parallel()
	r := testkit.Must(solveSphere(t, "algorithm=cmaes", "variables.x.count=200", "minimize=sum(1e6^(i/199) * (x[i] - 1)^2 for i in range(200))",
		"population.demes=1", "stop={target: 1e-9, generations: 20000}"))
	if r.Stop != spec.StopTarget || !strings.Contains(strings.Join(r.Notes, ""), "diagonal") {
		t.Errorf("%+v", r)
	}
}
