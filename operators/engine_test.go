package operators

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/skerry-ea/skerry/internal/testkit"
)

// Between them these use every branch of every kernel.
var everyOperator = map[string][]string{
	"auto":           {"algorithm=auto", "population.size=null", "migration.migrants=2"},
	"de rand":        {algorithm("name: de, strategy: rand/1/exp, f: 0.9, bounds: redraw"), "migration.send=best", "precision=float32"},
	"de best":        {algorithm("name: de, strategy: best/1/bin, f: 2, cr: 0.9, bounds: reflect"), "migration.replace=random"},
	"ga":             {algorithm("name: ga, eta: 0"), "precision=float32"},
	"ga wheel":       {algorithm("name: ga, selection: roulette, crossover: two-point, mutation: uniform")},
	"ga one":         {algorithm("name: ga, crossover: one-point, sigma: 1, bounds: halve, elites: 0"), "variables.x.count=1"},
	"ga blend":       {algorithm("name: ga, crossover: arithmetic"), "population.size=4", "migration.migrants=2"},
	"cmaes":          {"algorithm=cmaes", "population.size=null", "variables.x.count=3", "migration.send=best"},
	"cmaes diagonal": {algorithm("name: cmaes, covariance: diagonal"), "precision=float32", "subject_to=['x[0] == x[1]']"},
	"ga bits": {algorithm("name: ga, selection: roulette, crossover: uniform"), "subject_to=['x[0] <= bit']", "variables.bit={type: binary}",
		"variables.n={min: 1, max: 9, type: integer}", "variables.k={choices: [1, 5]}", "variables.g={min: 1, max: 9, scale: log}"},
	"es":      {algorithm("name: es, sigma: 1")},
	"pso":     {algorithm("name: pso, inertia: 1, social: 4")},
	"es plus": {algorithm("name: es, selection: plus, steps: one, recombination: discrete"), "precision=float32"},
}

// TestEveryKernel is also what runs under Oclgrind, so it is small.
func TestEveryKernel(t *testing.T) {
	each(t, everyOperator, func(t *testing.T, name string, settings []string) {
		var populations [][]member
		for k, f := range []form{likeGPU, likeCPU, likeGPU, likeCPU} {
			if k == 3 && !slices.Contains([]string{"auto", "ga bits", "cmaes"}, name) {
				continue // Each build takes seconds.
			}
			if k == 2 && strings.HasPrefix(name, "de") { // The others have their children in local memory.
				f = func(s *shape) { likeGPU(s); s.localMemory = 0 }
			}
			r := newRig(t, f, slices.Concat([]string{
				"population.layout=" + []string{"resident", "staged"}[k/2],
				"minimize=sum(c^2 for c in x) + [1, 2][x[0] > 0] + x[floor(x[0]) + 1] + sqrt(x[0] + 0.9)", // NaN in places
				"variables.x.min=-1", "variables.x.max=2", "population.demes=2", "migration={between_demes: 2}",
			}, settings)...)
			populations = append(populations, r.advance(2).all())
			testkit.Must(r.Admit(testkit.Must(r.Emigrants())))
			for _, m := range r.advance(3).all() {
				want := r.problem.Score(m.genes)
				if !r.problem.Bounds.Contains(m.genes) || want.Finite() != (m.cost < math.Inf(1)) || want.Finite() && math.Abs(m.cost-want.Cost) > 1e-3 {
					t.Fatalf("%v has the cost %v, want %v within the bounds", m.genes, m.cost, want.Cost)
				}
			}
		}
		for k, other := range populations[1:] {
			for n, m := range populations[0] {
				if !floats.EqualApprox(m.genes, other[n].genes, 1e-3) {
					t.Fatalf("individual %d is %v in the first shape and %v in shape %d", n, m.genes, other[n].genes, k+1)
				}
			}
		}
	})
}

func TestSeedsFillTheBounds(t *testing.T) {
	t.Parallel()
	var sample []float64
	for _, m := range newRig(t, native, algorithm("name: de")).advance(1).all() {
		sample = append(sample, m.genes[0], m.genes[genes-1])
	}
	testkit.HasDistribution(t, sample, distuv.Uniform{Min: -1000, Max: 1000}.CDF)
}

func TestTheLengthOfALaunchChangesNothing(t *testing.T) {
	each(t, map[string]string{"auto": "", "ga": "", "es": "", "cmaes": ""}, func(t *testing.T, name, _ string) {
		settings := []string{"algorithm=" + name, "population.demes=5", "migration.between_demes=24", bowl, raised}
		whole, pieces := newRig(t, native, settings...).advance(1500), newRig(t, native, settings...)
		for _, n := range []int64{1, 2, 21, 100, 7, 869, 500} {
			pieces.advance(n)
		}
		if a, b := fmt.Sprint(whole.all()), fmt.Sprint(pieces.all()); a != b || !reflect.DeepEqual(whole.Progress(), pieces.Progress()) {
			t.Errorf("the populations differ: %+v, %+v", whole.Progress(), pieces.Progress())
		}
		if restarted := whole.Progress().Restarts > 0; restarted != (name == "auto" || name == "cmaes") {
			t.Errorf("%d restarts", whole.Progress().Restarts)
		}
	})
}

// This one also runs under Oclgrind.
func TestEveryKernelWithAHeadStart(t *testing.T) {
	each(t, map[string]string{"de": "", "es": ""}, func(t *testing.T, name, _ string) {
		settings := []string{"algorithm=" + name, bowl, "population.demes=2", "migration.between_demes=25"}
		plain, eager := newRig(t, func(s *shape) { likeGPU(s); s.overlaps = false }, settings...), newRig(t, likeGPU, settings...)
		var seen [2][]any
		started := 0
		for k, r := range []rig{plain, eager} {
			// The head starts are taken, outgrow a round, are overtaken by migrants, and end at an exchange.
			for round, generations := range []int64{17, 16, 1, 16, 23, 2} {
				r.advance(generations)
				if r.device.ahead > 0 {
					started++
				}
				migrants := testkit.Must(r.Emigrants())
				seen[k] = append(seen[k], migrants, testkit.Must(r.TakeCandidates(2)), r.Progress(), r.all())
				if round == 3 {
					testkit.Must(r.Admit(migrants))
				}
			}
		}
		if !reflect.DeepEqual(seen[0], seen[1]) || started != 4 {
			t.Errorf("with %d head starts, %v became %v", started, plain.Best(), eager.Best())
		}
	})
}

func TestTheAllowanceIsACeiling(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, "algorithm=ga", bowl, "population.demes=5")
	const first, later = 5 * size, 5 * (size - 2) // Elites are not evaluated again.
	for allowance, generations := range []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12} {
		testkit.Check(t, r.Advance(math.MaxInt64, int64(allowance)*first))
		if p := r.Progress(); p.Generation != generations || p.Evaluations != min(generations, 1)*first+max(0, generations-1)*later {
			t.Fatalf("an allowance of %d gave %+v", allowance*first, p)
		}
	}
}

func TestTheBestSoFarIsKeptWhenItsDemeLosesIt(t *testing.T) {
	t.Parallel()
	// With no elites and a full mutation, each generation forgets the last.
	settings := []string{algorithm("name: ga, elites: 0, mutation: uniform, mutation_rate: 1"), bowl, "population.demes=2"}
	watched, best := newRig(t, native, settings...), math.Inf(1)
	for range 50 {
		best = min(best, slices.Min(costs(watched.advance(1).all())))
	}
	r := newRig(t, native, settings...).advance(50)
	if got := r.problem.Score(testkit.Must(r.TakeCandidates(1))[0].Genes).Cost; !testkit.Near(got, best, 1e-12) {
		t.Errorf("the candidate costs %v, and the best ever %v", got, best)
	}
	if again := testkit.Must(r.TakeCandidates(1)); len(again) > 0 {
		t.Errorf("%v is offered twice", again)
	}
}

func TestSpreadIsTheStandardDeviation(t *testing.T) {
	each(t, forms, func(t *testing.T, _ string, f form) {
		r := newRig(t, f, algorithm("name: de"))
		want := stat.PopStdDev(costs(r.set(ranked).deme(0)), nil)
		for _, unit := range []float64{0, 1e-200, 1, -1e300, math.Inf(1)} {
			r.set(func(i int) member { return member{cost: unit * (1000 + ranked(i).cost)} }).device.survey()
			if got := r.advance(0).Progress().Spread; (got == nil) != math.IsInf(unit, 0) || got != nil && !testkit.Near(*got, want*math.Abs(unit), 1e-9) {
				t.Errorf("in units of %v the spread is %v", unit, r.device.findings.demes[0].spread)
			}
		}
	})
}

func TestMigrationPolicies(t *testing.T) {
	anyone := weights(size, func(float64) float64 { return 1 })
	best := weights(size, func(rank float64) float64 { return indicator(rank < 3) })
	worst := weights(size, func(rank float64) float64 { return indicator(rank >= size-3) })
	each(t, map[string][2][]float64{
		"send: best, replace: random": {best, anyone}, "send: random, replace: worst": {anyone, worst},
	}, func(t *testing.T, policy string, want [2][]float64) {
		r := newRig(t, native, algorithm("name: de"), "migration={migrants: 3, "+policy+"}")
		r.set(func(i int) member { return member{genes: filled(ranked(i).cost + 0.5), cost: ranked(i).cost} }).device.survey()
		r.set(ranked).device.exchange(1, 1)
		sent, replaced := make([]float64, size), make([]float64, size)
		for deme, members := range slices.Collect(slices.Chunk(r.all(), size)) {
			var arrived []float64
			for i, m := range members {
				if m.genes[0] == m.cost+0.5 {
					sent[int(m.cost)]++
					replaced[rankOf(i)]++
					arrived = append(arrived, m.cost)
				}
			}
			slices.Sort(arrived)
			if len(slices.Compact(arrived)) != 3 {
				t.Fatalf("deme %d took in %v", deme, arrived)
			}
		}
		testkit.HasFrequencies(t, sent, want[0])
		testkit.HasFrequencies(t, replaced, want[1])
	})
}

func TestMigrantsAreScoredAndSpreadOnlyToOpenDemes(t *testing.T) {
	each(t, map[string]int{"auto": 4, "ga": 1, "es": 1}, func(t *testing.T, name string, openEvery int) {
		r := newRig(t, native, "algorithm="+name, bowl, "population.demes=5", "migration.between_demes=2").advance(1)
		optimum := weights(genes, func(i float64) float64 { return i })
		if admitted := testkit.Must(r.Admit(slices.Repeat([][]float64{optimum}, 1000))); admitted != size/2*(4/openEvery+1) {
			t.Errorf("admitted %d", admitted)
		}
		r.advance(1)
		for deme := range 5 {
			if has := slices.Min(costs(r.deme(deme))) == 0; has != (deme%openEvery == 0) {
				t.Errorf("deme %d holds the optimum: %v", deme, has)
			}
		}
	})
}

func TestDemesExchangeUnlessToldNotTo(t *testing.T) {
	each(t, map[string]bool{"0": false, "2": true}, func(t *testing.T, period string, spreads bool) {
		r := newRig(t, native, "algorithm=ga", bowl, "population.demes=5", "migration.between_demes="+period).advance(1)
		testkit.Must(r.Admit([][]float64{weights(genes, func(i float64) float64 { return i })}))
		holders := 0
		for _, s := range r.advance(40).device.findings.demes {
			holders += int(indicator(s.best.Cost == 0))
		}
		if holders != 1+4*int(indicator(spreads)) {
			t.Errorf("%d demes hold the optimum", holders)
		}
	})
}
