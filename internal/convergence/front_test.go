package convergence

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func frontTask(t *testing.T) *task.Task {
	return testkit.Must(tasktest.Load(t, "{variables: {x: [0, 1]}, objectives: {a: {minimize: x}, b: {maximize: sqrt(x)}}, stop: {stall: 10s}}", nil))
}

// frontReports are those of an island that draws x from a range.
func frontReports(of *task.Task, low, high float64, rounds int64) (reports []core.Report) {
	archive, random := of.NewArchive(), rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		candidates := make([]core.Individual, 60)
		for i := range candidates {
			candidates[i].Genes = []float64{low + (high-low)*random.Float64()}
		}
		archive.Submit(candidates, round)
		reports = append(reports, core.Report{Progress: core.Progress{Generation: 1 + round, Next: 1}, Finds: archive.Finds(), Gained: 1 + round})
	}
	return reports
}

func TestTheFrontOfOneIslandDoesNotDependOnWhichReportsCame(t *testing.T) {
	of := frontTask(t)
	reports := frontReports(of, 0, 1, 12)
	for _, every := range []int{1, 5} {
		tracker := NewTracker(of)
		for i := 1; i < len(reports); i += every {
			tracker.Observe(0, reports[i])
		}
		if !tracker.archive.Finds().SameUndominated(reports[11].Finds) {
			t.Errorf("with one report in %d, the front is not the island's", every)
		}
	}
}

func TestAFrontOutlivesItsIslandAndItsCoordinator(t *testing.T) {
	of := frontTask(t)
	left, right := frontReports(of, 0, 0.5, 3), frontReports(of, 0.5, 1, 9)
	first := NewTracker(of)
	first.Observe(0, left[2])
	first.Replace(0)
	first.Observe(0, right[3]) // The successor has lost the checkpoint.
	second, _ := Resume(of, first.Stored())
	for _, tracker := range []*Tracker{first, second} {
		tracker.Elapse(9 * time.Second)
		tracker.Observe(0, right[8])
		tracker.Elapse(9 * time.Second)
		front := tracker.Result().Front
		if len(front) != 100 || front[40].Variables.Number("x") > 0.5 || front[99].Variables.Number("x") < 0.99 {
			t.Errorf("the front is %v", front)
		}
		if tracker.Verdict() == spec.StopStall {
			t.Error("a front that grows has stalled")
		}
	}
}
