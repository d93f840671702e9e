package pareto

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// scripts/oclgrind runs this, so it is short. It jumps to the end of an epoch, where a deme takes new aims.
func TestEveryKernel(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		var seeded [][]core.Individual
		for _, f := range forms {
			r := newRig(t, f, mixed, algorithm)
			seeded = append(seeded, r.advance(1).children(1))
			testkit.Must(r.Admit(testkit.Must(r.advance(1).Emigrants())))
			r.advance(1).generation = 128
			for _, m := range r.advance(1).all() {
				want := r.problem.Score(m.Genes)
				if !r.problem.Bounds.Contains(m.Genes) || want.Finite() != m.Finite() || want.Finite() && !floats.EqualApprox(m.Costs, want.Costs, 1e-9) {
					t.Fatalf("%v costs %v, want %v within the bounds", m.Genes, m.Costs, want.Costs)
				}
			}
		}
		if !slices.EqualFunc(seeded[0], seeded[1], func(a, b core.Individual) bool { return floats.EqualApprox(a.Genes, b.Genes, 1e-12) }) {
			t.Errorf("one form seeds %v, and the other %v", seeded[0], seeded[1])
		}
	})
}

func TestNeitherCutsNorLooksChangeTheSearch(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		for name, f := range forms {
			settings := []string{algorithm, "population.demes=3", "migration.between_demes=24"}
			whole, pieces := newRig(t, f, mixed, settings...).advance(1100), newRig(t, f, mixed, settings...)
			for _, n := range []int64{1, 2, 21, 100, 7, 869, 100} {
				testkit.Must(pieces.advance(n).TakeCandidates(5))
				testkit.Must(pieces.Emigrants())
				testkit.Must(pieces.Snapshot())
			}
			if !reflect.DeepEqual(whole.all(), pieces.all()) || whole.Progress() != pieces.Progress() {
				t.Errorf("%s: %+v in one call, and %+v with other members in several", name, whole.Progress(), pieces.Progress())
			}
		}
	})
}

func TestTheAllowanceIsACeiling(t *testing.T) {
	t.Parallel()
	r := newRig(t, likeCPU, mixed)
	for _, allowance := range []int64{0, 37, 38, 75, 1000} {
		testkit.Check(t, r.Advance(math.MaxInt64, allowance))
		if p := r.Progress(); p.Generation != allowance/38 || p.Evaluations != p.Generation*38 || p.Next != 38 {
			t.Errorf("an allowance of %d gave %+v", allowance, p)
		}
	}
}

func TestEverySecondDemeStartsAfresh(t *testing.T) {
	t.Parallel()
	r := newRig(t, likeCPU, mixed, "population.demes=4")
	life := int64(r.shortestLife())
	r.advance(life + 1)
	for d := range r.demes {
		isNew := reflect.DeepEqual(r.members(d), r.children(d))
		if isNew != (d == 1) {
			t.Errorf("deme %d is new: %v", d, isNew)
		}
	}
	if restarts := r.advance(3 * life).Progress().Restarts; restarts != 4+1 {
		t.Errorf("%d restarts in four of the shortest lives", restarts)
	}
}

func TestCandidatesAreUndominatedAndNew(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		r := newRig(t, likeCPU, mixed, algorithm, "population.demes=1")
		if early := testkit.Must(r.TakeCandidates(9)); early != nil || r.Best() != core.Worst() {
			t.Errorf("before any generation there are %v", early)
		}
		first := testkit.Must(r.advance(40).TakeCandidates(3))
		all := slices.Concat(first, testkit.Must(r.TakeCandidates(99)))
		if len(first) != 3 || len(all) < 8 || len(undominated(slices.Concat(all, r.all()))) != len(all)+len(undominated(r.all())) {
			t.Errorf("the candidates are %v, of which %d came first", all, len(first))
		}
		for i, c := range all {
			if slices.ContainsFunc(all[:i], func(other core.Individual) bool { return slices.Equal(other.Costs, c.Costs) }) || c.Better(r.Best()) {
				t.Errorf("%v came twice, or beats the best, %v", c, r.Best())
			}
		}
		if again := testkit.Must(r.TakeCandidates(99)); again != nil {
			t.Errorf("%v came again", again)
		}
	})
}

func TestMigrantsAreScoredAndVisitorsCopied(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		for name, f := range forms {
			r, end := newRig(t, f, mixed, algorithm, "migration.send=best").advance(2), []float64{0.2, 1, 0.5}
			room, visitors := r.openDemes()*r.size, r.members(1)[:r.visitors()]
			if admitted := testkit.Must(r.Admit([][]float64{end})); admitted != 1 {
				t.Fatalf("%s: %d admitted", name, admitted)
			}
			children := r.advance(1).children(0)
			if want := r.problem.Score(end); !slices.Equal(children[0].Genes, end) || !floats.EqualApprox(children[0].Costs, want.Costs, 1e-12) {
				t.Errorf("%s: the migrant became %v, not %v", name, children[0], want)
			}
			if !reflect.DeepEqual(children[r.size-len(visitors)+1:], visitors[1:]) {
				t.Errorf("%s: the children are %v, and the visitors %v", name, children, visitors)
			}
			if admitted := testkit.Must(r.Admit(slices.Repeat([][]float64{end}, 99))); admitted != room {
				t.Errorf("%s: %d admitted, with room for %d", name, admitted, room)
			}
		}
	})
}

func TestEmigrantsAreOnTheFront(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		r := newRig(t, likeCPU, mixed, algorithm, "population.demes=1").advance(5)
		emigrants := testkit.Must(r.Emigrants())
		for _, genes := range emigrants {
			if !slices.ContainsFunc(undominated(r.all()), func(m core.Individual) bool { return slices.Equal(m.Genes, genes) }) {
				t.Errorf("%v is not on the front", genes)
			}
		}
		if len(emigrants) != r.config.Migration.Migrants {
			t.Errorf("%d emigrants", len(emigrants))
		}
	})
}

func snapshotOf(r rig) []byte { return testkit.Must(testkit.Must(r.Snapshot()).MarshalBinary()) }

func TestASnapshotGoesOnExactly(t *testing.T) {
	eachMethod(t, func(t *testing.T, algorithm string) {
		old, restored := newRig(t, likeCPU, mixed, algorithm).advance(75), newRig(t, likeCPU, mixed, algorithm)
		testkit.Must(old.TakeCandidates(7))
		testkit.Must(old.Admit([][]float64{{0.2, 1, 0.5}}))
		testkit.Check(t, restored.Restore(snapshotOf(old), false))
		var seen [2][]any
		for k, r := range []rig{old, restored} {
			seen[k] = []any{testkit.Must(r.TakeCandidates(9)), r.advance(1200).all(), r.Progress(), r.Best()}
		}
		if !reflect.DeepEqual(seen[0], seen[1]) {
			t.Errorf("%v\nbecame %v", seen[0], seen[1])
		}
	})
}

func TestASnapshotKeepsItsEndsInAnotherShape(t *testing.T) {
	t.Parallel()
	old := newRig(t, likeCPU, mixed).advance(500)
	for name, other := range map[string]rig{
		"rescored": newRig(t, likeGPU, mixed), "one deme": newRig(t, likeCPU, mixed, "population.demes=1"), "nsga2": newRig(t, likeGPU, mixed, "algorithm=nsga2"),
	} {
		testkit.Check(t, other.Restore(snapshotOf(old), name == "rescored"))
		if p := other.Progress(); p.Generation != 500 || p.Evaluations != old.evaluations {
			t.Errorf("%s: %+v", name, p)
		}
		if got, want := leastCosts(other.advance(1).members(0)), leastCosts(old.members(0)); !floats.EqualApprox(got, want, 1e-3) {
			t.Errorf("%s: the ends are %v, and were %v", name, got, want)
		}
	}
	if err := newRig(t, likeCPU, manyFronts).Restore(snapshotOf(old), false); err == nil {
		t.Error("a snapshot of another problem was restored")
	}
}

// leastCosts are those of the feasible individuals, in each objective.
func leastCosts(all []core.Individual) []float64 {
	least := slices.Repeat([]float64{math.Inf(1)}, len(all[0].Costs))
	for _, i := range all {
		for k, cost := range i.Costs {
			if i.Violation == 0 {
				least[k] = min(least[k], cost)
			}
		}
	}
	return least
}

func TestTheShapeSuitsTheDeviceAndTheBudget(t *testing.T) {
	cpu, gpu := clgpu.Device{ComputeUnits: 2, Memory: 1 << 32}, clgpu.Device{GPU: true, ComputeUnits: 100, Memory: 1 << 34, MaxGroupSize: 1024}
	for _, c := range []struct {
		device             clgpu.Device
		setting            string
		work               float64
		size, demes, items int
	}{
		{cpu, "seed=1", 100, 128, 8, 1}, {gpu, "seed=1", 100, 128, 400, 128}, {cpu, "seed=1", 1e8, 32, 2, 1},
		{cpu, "stop.evaluations=128", 100, 32, 1, 1}, {cpu, "stop.evaluations=10000", 100, 96, 1, 1}, {gpu, "stop.evaluations=300000", 100, 128, 2, 128},
		{gpu, "algorithm=nsga2", 100, 100, 1, 128}, {gpu, "population={size: 1000, demes: 3}", 100, 1000, 3, 128},
	} {
		config, _ := configFor(t, manyFronts, "population=null", c.setting)
		config.Device, config.Evaluator.Work = c.device, c.work
		if s := shapeFor(config); s.size != c.size || s.demes != c.demes || s.items != c.items || s.round < 1 {
			t.Errorf("%+v has %+v", c, s)
		}
	}
}
