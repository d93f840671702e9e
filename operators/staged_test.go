package operators

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

const staged = "population.layout=staged"

func uncontracted(f form) form {
	return func(s *shape) {
		f(s)
		s.Preface += "#pragma OPENCL FP_CONTRACT OFF\n"
	}
}

func TestBothLayoutsEvolveTheSamePopulation(t *testing.T) {
	each(t, map[string][]string{
		"auto":     {"algorithm=auto", "population.size=null", "subject_to=['x[0] + x[1] == 300']"},
		"de":       {algorithm("name: de, strategy: rand/1/bin, f: 0.5, cr: 0.1"), "population.size=700"},
		"roulette": {algorithm("name: ga, selection: roulette"), "population.size=300"},
		"es":       {algorithm("name: es, selection: plus")},
	}, func(t *testing.T, name string, settings []string) {
		settings = append(settings, "minimize=(x[0] - 1)*(x[0] + x[1]) + x[2]/(3 + x[3]*x[3]) + x[9]*x[9]", "population.demes=3", "migration.between_demes=16")
		resident := newRig(t, uncontracted(native), append(settings, "population.layout=resident")...).advance(70)
		other := newRig(t, uncontracted(func(s *shape) { s.manyDonors = name == "de" }), append(settings, staged)...).advance(70)
		if !reflect.DeepEqual(resident.all(), other.all()) || resident.evaluations != other.evaluations || other.Layout() != "staged" {
			t.Errorf("the populations differ: %v and %v", resident.Best(), other.Best())
		}
	})
}

func TestALargeDemeIsSortedAndScanned(t *testing.T) {
	const large = 5000
	each(t, forms, func(t *testing.T, _ string, f form) {
		r := newRig(t, f, algorithm("name: ga, selection: roulette"), fmt.Sprintf("population={size: %d, demes: 2}", large), "variables.x.count=1")
		random := rand.New(rand.NewPCG(1, 1))
		members := r.set(func(int) member { return member{cost: 1 / float64(random.IntN(900))} }).deme(1) // with ties and infinities
		r.advance(0).device.layout.rank(false)
		capacity := r.device.capacity()
		lists := r.device.lists.Read(4*capacity, 4*capacity)
		want := make([]uint32, large)
		for i := range want {
			want[i] = uint32(i)
		}
		slices.SortStableFunc(want, func(a, b uint32) int {
			return core.Compare(core.Fitness{Cost: members[a].cost}, core.Fitness{Cost: members[b].cost})
		})
		for rank, who := range want {
			if lists[capacity+rank] != who || lists[who] != uint32(rank) {
				t.Fatalf("rank %d belongs to %d, not %d", rank, who, lists[capacity+rank])
			}
		}

		r.device.lists.Write(6*capacity, want)
		r.device.layout.(*stages).scan()
		total := uint32(0)
		for i, got := range r.device.lists.Read(6*capacity, large) {
			total += want[i]
			if got != total {
				t.Fatalf("total %d is %d, not %d", i, got, total)
			}
		}
	})
}

func TestAHostsScoreThatOverflowsFloat32IsTheWorst(t *testing.T) {
	t.Parallel()
	c, p := configOf("algorithm=de", "precision=float32", "population.demes=1")
	run := *p.Run
	run.Minimize = spec.Objective{Func: func(spec.Values) float64 { return 1e300 }}
	c.Evaluator = testkit.Must(objective.OnHost(t.Context(), testkit.Must(task.New(&run)), 1))
	defer c.Evaluator.Host.Close()
	e := testkit.Must(New(c))
	defer e.Close()
	testkit.Check(t, e.Advance(1, math.MaxInt64))
	if e.device.findings.demes[0].best != core.Worst() {
		t.Errorf("the best is %v", e.device.findings.demes[0].best)
	}
}

// This one also runs under Oclgrind.
func TestEveryKernelWithSharedSums(t *testing.T) {
	t.Parallel()
	r := newRig(t, likeGPU, staged, algorithm("name: ga, selection: roulette"), "population={size: 260, demes: 1}", "variables.x.count=17",
		"variables.x.step=0.5", "minimize=sum(c^2 for c in x) * prod(1 + x[i]/9000 for i in range(16, 0, -1))")
	for _, m := range r.advance(2).all() {
		if want := r.problem.Score(m.genes).Cost; !testkit.Near(m.cost, want, 1e-13) {
			t.Fatalf("%v costs %v, not %v", m.genes, m.cost, want)
		}
	}
}

func TestLongSumsAreAccurateInFloat32(t *testing.T) {
	t.Parallel()
	r := newRig(t, native, staged, algorithm("name: de"), "precision=float32", "population={size: 4, demes: 1}", "migration.migrants=1",
		"minimize=sum(abs(x[0]) + i % 2 for i in range(5000000))")
	for _, m := range r.advance(1).all() {
		if want := 5e6 * (math.Abs(m.genes[0]) + 0.5); !testkit.Near(m.cost, want, 64*0x1p-24) { // A plain sum is 1e-2 out.
			t.Errorf("%v, not %v", m.cost, want)
		}
	}
}
