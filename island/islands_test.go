package island

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

var (
	problemFiles = flag.String("problems", "", "a pattern for the run files of BenchmarkIslands, each with a stop.target")
	islandBudget = flag.Float64("budget", 3e7, "the evaluations of all islands, after which a run of BenchmarkIslands has missed")
)

// memoryLink sends to a random other island of the same process.
type memoryLink struct {
	grid    []*memoryLink
	random  *rand.Rand
	traffic string
	waiting core.Travellers
}

func (l *memoryLink) Send(t core.Travellers) {
	others := slices.DeleteFunc(slices.Clone(l.grid), func(other *memoryLink) bool { return other == l })
	to := &others[l.random.IntN(len(others))].waiting
	to.Migrants = append(to.Migrants, t.Migrants...)
	if l.traffic == "elites" {
		to.Elites = append(to.Elites, t.Elites...)
	}
}

func (l *memoryLink) Receive() (t core.Travellers) {
	t, l.waiting = l.waiting, core.Travellers{}
	return t
}

func (*memoryLink) Counts() (int64, int64) { return 0, 0 }

// evaluationsToTarget runs islands of one core each, in turns and at one pace. It returns the
// evaluations of the first to reach the target, which stand for the time that a grid would take.
func evaluationsToTarget(b *testing.B, file string, count int, traffic string, seed int) float64 {
	// On a core, 256 generations of a trajectory take about as long as the default migration.every.
	run := testkit.Must(spec.Load(file, fmt.Sprint("seed=", seed), "population.compute_units=1", "migration.generations=256"))
	config := Config{Task: testkit.Must(task.New(run)), Device: testkit.Must(clgpu.Fastest(testkit.Device())), deviceOnly: true}
	islands, grid := make([]*Island, count), make([]*memoryLink, count)
	for slot := range islands {
		config.Slot, grid[slot] = slot, &memoryLink{grid: grid, random: rand.New(rand.NewPCG(uint64(seed), uint64(slot))), traffic: traffic}
		if traffic != "nothing" {
			config.Link = grid[slot]
		}
		islands[slot] = testkit.Must(New(b.Context(), config))
		defer islands[slot].Close()
	}
	for {
		last := slices.MinFunc(islands, func(a, b *Island) int { return cmp.Compare(a.Report().Evaluations, b.Report().Evaluations) })
		testkit.Must(last.Step(math.MaxInt64))
		r := last.Report()
		if r.Fitness().Cost <= config.Task.Problem.Sign**run.Stop.Target {
			return float64(r.Evaluations)
		} else if float64(r.Evaluations*int64(count)) > *islandBudget {
			return math.Inf(1)
		}
	}
}

// BenchmarkIslands shows how much sooner more islands reach a target, by what they send. Each turn is another seed.
func BenchmarkIslands(b *testing.B) {
	for _, file := range testkit.Must(filepath.Glob(*problemFiles)) {
		for _, count := range []int{1, 4, 16} {
			for _, traffic := range []string{"nothing", "migrants", "elites"}[:min(count, 3)] {
				b.Run(fmt.Sprintf("%s/%d/%s", filepath.Base(file), count, traffic), func(b *testing.B) {
					var millions []float64
					for b.Loop() {
						millions = append(millions, evaluationsToTarget(b, file, count, traffic, 1+len(millions))/1e6)
					}
					slices.Sort(millions)
					b.Logf("%.2f", millions)
					b.ReportMetric(millions[len(millions)/2], "median-million-evaluations")
				})
			}
		}
	}
}
