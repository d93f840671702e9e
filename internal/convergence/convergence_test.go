package convergence

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func newTracker(islands int, overrides ...string) *Tracker {
	run := testkit.Must(spec.Parse("test", []byte("{variables: {x: [0, 1]}, minimize: x}"), overrides...))
	t := NewTracker(testkit.Must(task.New(run)))
	for slot := range islands {
		t.SetState(slot, spec.Running)
	}
	return t
}

func report(generation, gained int64, cost float64) core.Report {
	return core.Report{
		Progress: core.Progress{Generation: generation, Evaluations: 10 * generation, Next: 10, Spread: &cost},
		Finds:    core.Finds{Best: &core.Individual{Genes: []float64{0}, Fitness: core.Fitness{Cost: cost}}}, Gained: gained,
	}
}

func TestRules(t *testing.T) {
	// With one gene a deme's patience is 65 generations.
	for _, c := range []struct {
		stop          string
		first, second core.Report
		want          spec.StopReason
	}{
		{"{target: 1}", report(1, 1, 1), core.Report{}, spec.StopTarget},
		{"{target: 1}", report(1e6, 2, 1.0001), report(1e6, 2, 2), ""},
		{"{target: 1, converged: true}", report(1e6, 2, 2), report(1e6, 2, 2), spec.StopConverged},
		{"{generations: 5}", report(5, 5, 1), report(4, 4, 1), ""},
		{"{generations: 5}", report(5, 5, 1), report(5, 5, 1), spec.StopGenerations},
		{"{stall: 5}", report(9, 4, 1), report(9, 5, 1), ""},
		{"{stall: 5}", report(9, 4, 1), report(7, 2, 1), spec.StopStall},
		{"{spread: 0.1}", report(1, 1, 0.1), report(1, 1, 0.2), ""},
		{"{spread: 0.1}", report(1, 1, 0.1), report(1, 1, 0), spec.StopSpread},
		{"{}", report(660, 10, 1), report(659, 10, 1), ""},
		{"{}", report(660, 10, 1), report(660, 10, 1), spec.StopConverged},
		{"{}", report(660, 10, 1), report(9999, 5000, 1), ""},
		{"{}", report(660, 10, 1), report(9999, 1, 1), ""},
		{"{}", report(13001, 1, 1), report(13001, 1, 1), spec.StopConverged},
		{"{converged: false}", report(1e6, 2, 1), report(1e6, 2, 1), ""},
	} {
		tracker := newTracker(2, "algorithm=de", "stop="+c.stop)
		tracker.Observe(0, c.first)
		tracker.Observe(1, c.second)
		if got := tracker.Verdict(); got != c.want {
			t.Errorf("%s at %+v and %+v: %q, want %q", c.stop, c.first, c.second, got, c.want)
		}
	}
}

func TestTargetHasTheUsersSign(t *testing.T) {
	for objective, want := range map[float64]spec.StopReason{2.9: "", 3.1: spec.StopTarget} {
		tracker := newTracker(1, "minimize=null", "maximize=x", "stop.target=3")
		tracker.Observe(0, report(1, 1, -objective))
		if tracker.Verdict() != want || tracker.Result().Objective != objective {
			t.Errorf("at %v: %q, %v", objective, tracker.Verdict(), tracker.Result().Objective)
		}
	}
}

func TestClockRules(t *testing.T) {
	tracker := newTracker(1, "stop={time: 10s, stall: 4s}")
	for i, want := range []spec.StopReason{"", "", spec.StopStall, spec.StopTime} {
		tracker.Observe(0, report(1, 1, []float64{2, 1, 1 - 1e-9, 0}[i]))
		tracker.Elapse(3 * time.Second)
		if tracker.Verdict() != want {
			t.Errorf("after %d s: %q, want %q", 3*(i+1), tracker.Verdict(), want)
		}
	}
}

func TestLateReportsAndLostIslandsDoNoHarm(t *testing.T) {
	tracker := newTracker(2, "stop.generations=5")
	tracker.Observe(0, report(5, 5, 1))
	tracker.Observe(0, report(2, 2, 3))
	tracker.SetState(1, spec.Lost)
	if r := tracker.Result(); r.Objective != 1 || r.Evaluations != 50 || tracker.Verdict() != spec.StopGenerations {
		t.Errorf("%q with %+v", tracker.Verdict(), r)
	}
}

func TestTheBudgetIsSpentButNeverOvershot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const budget = 10_007
		speeds := rapid.SliceOfN(rapid.Int64Range(1, 300), 1, 6).Draw(t, "generations a turn")
		tracker, generations := newTracker(len(speeds), "stop={evaluations: 10007, converged: false}"), make([]int64, len(speeds))
		for turn := 0; tracker.Verdict() == ""; turn++ {
			slot := turn % len(speeds)
			generations[slot] = min(generations[slot]+speeds[slot], tracker.Allowance(slot)/10)
			tracker.Observe(slot, report(generations[slot], 1, 1))
			if turn > 100_000 {
				t.Fatal("the run does not end")
			}
		}
		if used := tracker.Result().Evaluations; used > budget || used <= budget-10*int64(len(speeds)) {
			t.Fatalf("used %d", used)
		}
	})
}

func TestNoIslandHoardsTheBudget(t *testing.T) {
	tracker := newTracker(0, "stop={evaluations: 1e9, generations: 1e6, converged: false}")
	tracker.Plan(0)
	for slot := range 2 {
		tracker.SetState(slot, spec.Running)
		tracker.Observe(slot, report(1, 1, 1))
		if tracker.Allowance(slot) < 1e7 || tracker.Allowance(slot) > 2e8 {
			t.Errorf("slot %d may use %d", slot, tracker.Allowance(slot))
		}
	}
	tracker.Observe(0, report(1e6, 1, 1))
	if tracker.Allowance(0) != 1e7 {
		t.Errorf("with its generations done it keeps %d", tracker.Allowance(0))
	}
}

func TestASuccessorWithALargerPopulationCanSpendTheBudget(t *testing.T) {
	tracker := newTracker(1, "stop={evaluations: 1000, converged: false}")
	tracker.Observe(0, report(50, 1, 1))
	tracker.Observe(0, core.Report{Progress: core.Progress{Generation: 12, Evaluations: 900, Next: 400}})
	if got := tracker.Verdict(); got != spec.StopEvaluations {
		t.Errorf("got %q", got)
	}
}

func TestHistoryIsBoundedAndKeepsItsEnds(t *testing.T) {
	tracker := newTracker(1)
	for i := range int64(10 * maxSamples) {
		tracker.Observe(0, report(i+1, i+1, -float64(i)))
	}
	h := tracker.History()
	sorted := slices.IsSortedFunc(h, func(a, b Sample) int { return int(a.Evaluations - b.Evaluations) })
	if len(h) > maxSamples+1 || !sorted || h[0].Objective != 0 || h[len(h)-1].Objective != 1-10*maxSamples {
		t.Errorf("%d samples from %v to %v", len(h), h[0], h[len(h)-1])
	}
}

func TestAWaitForKernelsShowsWhileAnIslandRuns(t *testing.T) {
	tracker, waiting := newTracker(2), report(0, 0, 1)
	waiting.Building = true
	tracker.Observe(0, waiting)
	if islands := tracker.Result().Islands; !islands[0].Compiling || islands[1].Compiling || tracker.Building() {
		t.Errorf("beside one that searches: %+v", islands)
	}
	tracker.SetState(1, spec.Lost)
	all := tracker.Building()
	tracker.SetState(0, spec.Finished)
	if !all || tracker.Building() || tracker.Result().Islands[0].Compiling {
		t.Errorf("alone %v, and at the end %+v", all, tracker.Result().Islands)
	}
}

func TestOnlyASearchOnTheHostThatWasCutShortIsRepeatedForFree(t *testing.T) {
	for state, want := range map[spec.State]int64{spec.Left: 700, spec.Finished: 1200} {
		before, onHost := newTracker(1), report(0, 0, 1)
		onHost.Evaluations = 500
		before.Observe(0, onHost)
		before.SetState(0, state)
		after, _ := Resume(before.task, before.Stored())
		after.Observe(0, report(70, 0, 1))
		if r := after.Result(); r.Evaluations != want || r.Islands[0].Evaluations != want || after.Forfeits() != nil {
			t.Errorf("after an island had %s: %+v", state, r)
		}
	}
}

func TestNoRestartAgreesWithAnAnswerThatALastCheckFound(t *testing.T) {
	tracker, r := newTracker(1), report(9, 0, 1)
	r.Tally = core.Tally{Best: &r.Best.Fitness, Finished: 9, Agreeing: 8}
	tracker.Observe(0, r)
	before := *tracker.Result().Restarts
	tracker.Conclude(&answer.Answer{Elsewhere: true})
	if after := *tracker.Result().Restarts; before.Agreeing != 8 || after != (spec.Restarts{Finished: 9}) {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestARunThatNeverSearchedSaysSo(t *testing.T) {
	for evaluations, want := range map[int64]string{0: "before its first evaluation", 10: "was found"} {
		err := Failure(newTracker(1).task, spec.Result{Evaluations: evaluations})
		if !errors.Is(err, spec.ErrNoFeasiblePoint) || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("after %d evaluations: %v", evaluations, err)
		}
	}
}
