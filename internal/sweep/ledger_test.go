package sweep

import (
	"errors"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func threeRuns(t *testing.T, overrides ...string) *task.Task {
	rows := []string{"well,x,y", "=A(),1,2", `"B,b",1,3`, "C,1,4"}
	return testkit.Must(tasktest.Load(t, "each: well\nvariables: {a: [0, 9]}\nfit: y ~ a*x\n", rows, overrides...))
}

func finished(of *task.Task, run int) *Outcome {
	r := Blank(of, run)
	r.State, r.Stop, r.Feasible, r.Objective = spec.Finished, spec.StopConverged, true, float64(run)
	r.Variables = spec.Values{{Name: "a", Numbers: []float64{-1.5}}}
	return &Outcome{Run: run, Settings: SettingsOf(of), Result: r}
}

func faulted(of *task.Task, run int) *Outcome {
	o := finished(of, run)
	o.Faulted = true
	Fail(o.Result, errors.New("no such file"))
	return o
}

// ask returns the run that a worker is dealt, or -1.
func ask(l *Ledger, holder string, number int, o *Outcome) int {
	if r := testkit.Must(l.Exchange(Request{Worker: Worker{Holder: holder, Number: number}, Outcome: o})); r.Run != nil {
		return *r.Run
	}
	return -1
}

func TestARequestMayBeRepeated(t *testing.T) {
	of, recorded := threeRuns(t), 0
	l := New(of, nil, func(Outcome) error { recorded++; return nil })
	got := [...]int{ask(l, "a", 0, nil), ask(l, "a", 0, nil), ask(l, "a", 0, finished(of, 0)), ask(l, "a", 0, finished(of, 0))}
	if got != [...]int{0, 0, 1, 1} || recorded != 1 {
		t.Errorf("dealt %v, and recorded %d", got, recorded)
	}
}

func TestARunThatKillsItsIslandsFailsAlone(t *testing.T) {
	of := threeRuns(t)
	l := New(of, []Outcome{*finished(of, 2)}, nil)
	die := func() { testkit.Check(t, l.Abandon(func(int, string) bool { return true })) }
	ask(l, "a", 0, nil)
	ask(l, "a", 1, nil)
	die()
	killer, beside := ask(l, "b", 0, nil), ask(l, "b", 1, nil)
	if other := ask(l, "c", 0, nil); beside != -1 || other != 1-killer {
		t.Fatalf("one island got the runs %d and %d, and another %d", killer, beside, other)
	}
	ask(l, "c", 0, finished(of, 1-killer))
	die()
	ask(l, "d", 0, nil)
	die()
	results := l.Results()
	if ended, _ := l.Progress(); ended != 3 || results[killer].State != spec.Failed || !results[1-killer].Feasible {
		t.Errorf("%d have ended: %+v and %+v", ended, results[0], results[1])
	}
}

func TestAFaultyIslandFailsNoRunThatAnotherCanMake(t *testing.T) {
	of := threeRuns(t)
	l := New(of, []Outcome{*finished(of, 2)}, nil)
	fault := func(holder string, run int) Response {
		return testkit.Must(l.Exchange(Request{Worker: Worker{Holder: holder}, Outcome: faulted(of, run)}))
	}
	ask(l, "good", 0, nil)
	if response := fault("faulty", ask(l, "faulty", 0, nil)); !response.Wait {
		t.Fatalf("the faulty island is told %+v", response)
	}
	if run := ask(l, "good", 0, finished(of, 0)); run != 1 {
		t.Fatalf("the good island is dealt %d", run)
	}
	fault("good", 1)
	if l.Results()[1].Error != "no such file" {
		t.Errorf("a run that no island can make is %+v", l.Results()[1])
	}
}

func TestAResumeMakesOnlyWhatIsMissingOrOutdated(t *testing.T) {
	of := threeRuns(t)
	cutShort, outdated := finished(of, 1), finished(threeRuns(t, "stop.time=1s"), 2)
	cutShort.Result.Stop = spec.StopInterrupted
	l := New(of, []Outcome{*finished(of, 0), *cutShort, *outdated, {Run: 9}}, nil)
	if got := [...]int{ask(l, "a", 0, nil), ask(l, "a", 1, nil), ask(l, "a", 2, nil)}; got != [...]int{1, 2, -1} {
		t.Errorf("dealt %v", got)
	}
	if results := l.Results(); results[1].Objective != 1 || results[2].Objective != 2 || l.Outdated() != 1 {
		t.Errorf("the earlier results are gone: %+v and %+v", results[1], results[2])
	}
}

func TestFaultsAreTriedAgainOnceAllRunsHadEnded(t *testing.T) {
	of := threeRuns(t)
	infeasible := finished(of, 1)
	Fail(infeasible.Result, spec.ErrNoFeasiblePoint)
	journal := []Outcome{*faulted(of, 0), *infeasible}
	for _, want := range []int{2, 0, -1} {
		l := New(of, journal, nil)
		if got := [...]int{ask(l, "a", 0, nil), ask(l, "a", 1, nil)}; got != [...]int{want, -1} || l.Outdated() != 0 {
			t.Fatalf("after %d outcomes, dealt %v", len(journal), got)
		}
		journal = append(journal, *finished(of, max(0, want)))
	}
}

func TestTheTablesKeepTextAsText(t *testing.T) {
	of := threeRuns(t)
	first, second, third := finished(of, 0), finished(of, 1), finished(of, 2)
	Fail(first.Result, errors.New("-it broke"))
	second.Tables = map[string]string{"residuals.csv": "x,well\n1,2\n"}
	third.Tables = map[string]string{"residuals.csv": "z,x\n3,4\n5,6\n"}
	var got strings.Builder
	for _, file := range New(of, []Outcome{*first, *second, *third}, nil).Files() {
		testkit.Check(t, file.Write(&got))
	}
	want := `well,state,objective,a,stop,evaluations,seconds,error,notes
'=A(),failed,,,converged,0,0,'-it broke,
"B,b",finished,1,-1.5,converged,0,0,,
C,finished,2,-1.5,converged,0,0,,
well,x,well_,z
"B,b",1,2,
C,4,,3
C,6,,5
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}
