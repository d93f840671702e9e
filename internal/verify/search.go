package verify

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"os"
	"reflect"
	"strconv"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed search.yaml
var searchFile []byte

const (
	staged, single = "population.layout=staged", "precision=float32"
	mixed          = "variables.x={min: -9, max: 9, count: 6, step: 0.5}"
	items, unsized = "variables.x={type: permutation, count: 31}", "population.size=null"
)

var stagedRoulette = []string{"algorithm={name: ga, selection: roulette, crossover: uniform}", staged, "population.size=600"}

// Between them, these use every operator, and every kernel of both layouts.
var searches = []struct {
	name     string
	settings []string
}{
	{"auto, under a constraint", []string{"algorithm=auto", "population.size=null", "subject_to=['x[0] + x[1] >= 1']"}},
	{"de rand/1/bin", []string{"algorithm={name: de, strategy: rand/1/bin, f: 0.5, cr: 0.1, bounds: clip}", single}},
	{"de best/1/exp, staged", []string{"algorithm={name: de, strategy: best/1/exp, f: 0.6, bounds: redraw}", staged}},
	{"ga sbx", []string{"algorithm=ga", single}},
	{"ga roulette and two-point, on steps", []string{"algorithm={name: ga, selection: roulette, crossover: two-point, mutation: uniform}", mixed}},
	{"ga one-point", []string{"algorithm={name: ga, crossover: one-point, sigma: 0.01}", "migration.send=best"}},
	{"ga arithmetic", []string{"algorithm={name: ga, crossover: arithmetic}", "migration.replace=random"}},
	{"ga roulette and uniform, staged", stagedRoulette},
	{"es comma", []string{"algorithm=es", single}},
	{"es plus", []string{"algorithm={name: es, selection: plus, steps: one, recombination: discrete}"}},
	{"pso", []string{"algorithm=pso", single}},
	{"a route", []string{items, unsized, "algorithm=auto", "minimize='sum((x[i + 1] - x[i] - 5) % 31 for i in range(30))'"}},
	{"an ordering, by its terms", []string{items, unsized, "algorithm=auto", "minimize='sum((abs(x[i] - x[j]) - abs(i - j))^2 for i in range(31) for j in range(i))'"}},
	{"cmaes diagonal, staged", []string{"algorithm={name: cmaes, covariance: diagonal}", staged, single}},
}

func searchChecks(device clgpu.Device) (checks []Check) {
	for _, s := range searches {
		checks = append(checks, Check{s.name, func(ctx context.Context) error {
			run, err := spec.Parse("search.yaml", searchFile, s.settings...)
			if err != nil {
				return err
			}
			return solvesTwice(ctx, device, run)
		}})
	}
	return append(checks, Check{"discover", func(ctx context.Context) error { return discovers(ctx, device) }})
}

// solvesTwice checks that a run reaches its target, as scored by the host, and repeats.
func solvesTwice(ctx context.Context, device clgpu.Device, run *spec.Run) error {
	return repeats(ctx, device, run, func(r *spec.Result) error {
		if r.Stop != spec.StopTarget {
			return fmt.Errorf("after %d generations the best is %v, short of %v", r.Islands[0].Generations, r.Objective, *run.Stop.Target)
		}
		return nil
	})
}

// repeats checks that a run gives a right result, and the same one again. A race between work-items seldom ends the same way twice.
func repeats(ctx context.Context, device clgpu.Device, run *spec.Run, check func(*spec.Result) error) error {
	var results [2]*spec.Result
	for i := range results {
		r, err := island.Measure(ctx, run, island.WithDevice(strconv.Itoa(device.Index)))
		if err != nil {
			return err
		}
		if err := check(r); err != nil {
			return err
		}
		r.Seconds, results[i] = 0, r
	}
	if !reflect.DeepEqual(results[0], results[1]) {
		return fmt.Errorf("one seed gave two results, with %v and %v", results[0].Objective, results[1].Objective)
	}
	return nil
}

// discovers looks for a formula and a circuit, in a table that it makes.
func discovers(ctx context.Context, device clgpu.Device) error {
	file, err := os.CreateTemp("", "skerry-*.csv")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	fmt.Fprintln(file, "a,b,y,p,q,r,carry")
	for i := range 64 {
		a, b, p, q, r := float64(i/8+1), float64(i%8+1)/2, i&1, i>>1&1, i>>2&1
		fmt.Fprintf(file, "%v,%v,%v,%d,%d,%d,%d\n", a, b, a*a/b+math.Sin(b), p, q, r, (p+q+r)/2)
	}
	if err := file.Close(); err != nil {
		return err
	}
	for _, goal := range []string{
		"discover: {target: y, inputs: [a, b]}\nstop: {target: 1e-9, generations: 100000}",
		"discover: {kind: circuit, target: [carry], inputs: [p, q, r]}\nstop: {target: 4, generations: 100000}",
	} {
		run, err := spec.Parse("discover.yaml", []byte(goal), fmt.Sprintf("data=%q", file.Name()), "population.demes=8", "seed=1")
		if err != nil {
			return err
		}
		if err := solvesTwice(ctx, device, run); err != nil {
			return err
		}
	}
	return nil
}
