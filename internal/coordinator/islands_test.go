package coordinator

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func testTask(overrides ...string) *task.Task {
	return testkit.Must(task.New(testkit.Must(spec.Parse("test", []byte("{variables: {x: [0, 1]}, minimize: x}"), overrides...))))
}

// coordinatorIn takes up whatever run the folder holds.
func coordinatorIn(t *testing.T, path string, local int, overrides ...string) *Coordinator {
	c := Config{Task: testTask(overrides...), Folder: &runfolder.Folder{Path: path}, Log: zap.NewNop()}
	c.State = testkit.Must(c.Folder.Open(t.Context(), c.Task, runfolder.Options{}))
	r := testkit.Must(New(c))
	testkit.Check(t, r.planLocal(local))
	r.self = grid.Coordinator{Name: grid.NewName(), Epoch: 1}
	return r
}

func noReport(io.Writer, Snapshot) error { return nil }

// member is an island as the coordinator sees it.
type member struct {
	coordinator *Coordinator
	grid.Status
}

func join(r *Coordinator, slot *int) *member {
	name := grid.NewName()
	w := testkit.Must(r.admit(grid.Hello{Name: name, Slot: slot}))
	return &member{r, grid.Status{Name: name, Slot: w.Slot, Epoch: w.Epoch, State: spec.Running, Report: core.Report{Progress: core.Progress{Next: 10}}}}
}

func (m *member) reports(generation int64, x float64) grid.Orders {
	m.Serial++
	m.Report.Generation, m.Report.Evaluations = generation, 10*generation
	m.Report.Best = &core.Individual{Genes: []float64{x}, Fitness: core.Fitness{Cost: x}}
	return testkit.Must(m.coordinator.hear(m.Status, true))
}

func TestSlots(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 1)
	a, b := join(r, nil), join(r, nil)
	a.State = spec.Left
	a.reports(1, 0.5)
	if c := join(r, nil); a.Slot != 1 || b.Slot != 2 || c.Slot != 1 || c.Epoch != 2 {
		t.Errorf("the slots are %d, %d and %d", a.Slot, b.Slot, c.Slot)
	}
	if w := testkit.Must(r.admit(grid.Hello{Name: "n", Slot: new(0)})); w.Refusal == "" {
		t.Error("a local island's slot was given away")
	}
	if w := testkit.Must(r.admit(grid.Hello{Name: "n"})); len(w.Leaders) != 1 || w.Leaders[0][0] != 0.5 {
		t.Errorf("a newcomer starts from %v", w.Leaders)
	}
	if successor := join(r, &b.Slot); !b.reports(9, 0.1).StandDown || successor.reports(1, 0.9).StandDown {
		t.Error("the wrong holder stands down")
	}
}

func TestStaleAndMalformedReportsAreDropped(t *testing.T) {
	m := join(coordinatorIn(t, t.TempDir(), 0), nil)
	m.reports(1, 0.5)
	for name, spoil := range map[string]func(*grid.Status){
		"stale": func(s *grid.Status) { s.Serial-- }, "slot": func(s *grid.Status) { s.Slot = -1 }, "state": func(s *grid.Status) { s.State = "odd" },
		"genes": func(s *grid.Status) { s.Report.Best = &core.Individual{Genes: []float64{0, 0}} },
	} {
		s := m.Status
		s.Serial++
		spoil(&s)
		if _, err := m.coordinator.hear(s, true); err == nil {
			t.Errorf("a bad %s was accepted", name)
		}
	}
}

func TestLossTakesBothGossipAndSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, c := range []struct {
			silence                        time.Duration
			alive, connected, frozen, lost bool
		}{
			{time.Second, false, true, false, false}, {20 * time.Second, true, true, false, false}, {20 * time.Second, false, true, false, true},
			{time.Hour, true, true, false, true}, {time.Hour, true, false, false, false}, {time.Hour, false, true, true, false},
		} {
			r := coordinatorIn(t, t.TempDir(), 0)
			join(r, nil).reports(1, 0.5)
			r.holders[0].heard, r.reviewed = time.Now().Add(-c.silence), time.Now()
			if c.frozen {
				r.reviewed = r.holders[0].heard
			}
			if lost := r.review(func(string) bool { return c.alive }, c.connected); (len(lost) > 0) != c.lost {
				t.Errorf("%+v: lost %v", c, lost)
			}
		}
	})
}

func TestTimeWithNoIslandDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := coordinatorIn(t, t.TempDir(), 0, "stop.stall=10m")
		join(r, nil).reports(1, 0.5)
		r.clock, r.countsUntil = r.clock.Add(-time.Hour), r.countsUntil.Add(-time.Hour)
		r.review(func(string) bool { return true }, true)
		if r.over() || r.current().Result.Seconds > 2 {
			t.Errorf("got %+v", r.current().Result)
		}
	})
}

func TestAFailureElsewhereEndsTheRunOnlyIfItIsTheLast(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0)
	for i, m := range []*member{join(r, nil), join(r, nil)} {
		m.State, m.Error = spec.Failed, "no room"
		m.reports(0, 0.5)
		result := r.current().Result
		if (result.State == spec.Failed) != (i == 1) || !strings.Contains(result.Error+strings.Join(result.Notes, ""), "no room") {
			t.Errorf("after %d failures: %+v", i+1, result)
		}
	}
}

func TestASuccessorKnowsEveryGrantAndAllThatWasShown(t *testing.T) {
	path := t.TempDir()
	r := coordinatorIn(t, path, 0, "stop.evaluations=1000")
	a := join(r, nil)
	granted := a.reports(0, 0.5).Allowance
	a.reports(1, 0.25)
	if shown := r.shown.Load().Result.Objective; shown != 0.5 {
		t.Errorf("%v is shown before it is saved", shown)
	}

	r = coordinatorIn(t, path, 1, "stop.evaluations=1000")
	b, last := join(r, nil), int64(0)
	for range 50 {
		last = b.reports(last/10, 0.9).Allowance
	}
	a.coordinator = r
	if last+granted > 1000 || !slices.Equal(r.local, []int{1}) || a.reports(2, 0.7).StandDown || r.current().Result.Objective != 0.5 {
		t.Errorf("granted %d and %d; local slots %v; %+v", granted, last, r.local, r.current().Result)
	}
}

func TestDamagedState(t *testing.T) {
	path := t.TempDir()
	r := coordinatorIn(t, path, 0)
	m := join(r, nil)
	for _, x := range []float64{0.5, 0.25} {
		m.reports(1, x)
		testkit.Check(t, r.commit())
	}
	saved := contents(t, path)
	newest := filepath.Join("state", fmt.Sprint(r.stored.Serial%2, ".json"))
	good := saved[newest]
	// Each coordinator saves a state of its own, so each gets a copy of the folder.
	damagedCopy := func(files map[string]string, text string) string {
		folder := t.TempDir()
		testkit.Check(t, os.Mkdir(filepath.Join(folder, "state"), 0o700))
		for name, content := range files {
			testkit.Check(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
		}
		testkit.Check(t, os.WriteFile(filepath.Join(folder, newest), []byte(text), 0o600))
		return folder
	}
	for _, damaged := range []string{"", good[:len(good)/2], strings.Replace(good, "0.25", "0.15", 1)} {
		if got := coordinatorIn(t, damagedCopy(saved, damaged), 0).current().Result.Objective; got != 0.5 {
			t.Errorf("fell back to %v", got)
		}
	}
	testkit.Check(t, r.out.SaveResults(r.task, r.current().Result, nil, nil, func(io.Writer) error { return nil }))
	if got := coordinatorIn(t, damagedCopy(contents(t, path), ""), 0).current().Result.Objective; got != 0.25 {
		t.Errorf("%v would overwrite the better result.json", got)
	}
	later := &runfolder.Folder{Path: damagedCopy(saved, `{"format": 3}`)}
	if _, err := later.Open(t.Context(), r.task, runfolder.Options{}); err == nil || !strings.Contains(err.Error(), "format 3") {
		t.Errorf("a later format gave %v", err)
	}
}

// contents is every file below a folder, by its path there.
func contents(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	testkit.Check(t, fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = string(testkit.Must(os.ReadFile(filepath.Join(folder, path))))
		}
		return err
	}))
	return files
}

func TestAWaitForKernelsIsNotTheRunsTimeAndHasALimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := coordinatorIn(t, t.TempDir(), 0, "stop.time=1h")
		m := join(r, nil)
		reportFor := func(d time.Duration) {
			for range d / time.Minute {
				m.reports(1, 0.5)
				<-time.After(time.Minute)
				r.review(func(string) bool { return true }, true)
			}
		}
		reportFor(2 * startUpLimit)
		before := r.current().Result.Seconds
		m.Report.Building = true
		reportFor(startUpLimit)
		if now := r.current().Result; now.Seconds != before || now.State != spec.Running {
			t.Errorf("after %v s: %+v", before, now)
		}
		reportFor(time.Minute)
		if now := r.current().Result; now.State != spec.Failed {
			t.Errorf("got %+v", now)
		}
	})
}

func TestATargetEndsTheRunAtOnceAndWithoutIslandsThatAreLate(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 1, "stop.target=0.2")
	useless := func() []int { return r.review(func(string) bool { return true }, true) }
	m := join(r, nil)
	if orders := m.reports(1, 0.5); orders.End != "" || useless() != nil {
		t.Errorf("got %+v", orders)
	}
	if orders := m.reports(2, 0.1); orders.End != spec.Finished || !slices.Equal(useless(), r.LocalSlots()) {
		t.Errorf("got %+v, and %v to kill", orders, useless())
	}
}

func TestAPanicInAnsweringAnIslandFailsTheRun(t *testing.T) {
	r := coordinatorIn(t, t.TempDir(), 0)
	_, err := failOnPanic(r, func(grid.Status) (orders grid.Orders, _ error) {
		r.update(func() { panic("a bad run") })
		return orders, nil
	})(grid.Status{})
	result, failure, unsaved := r.Deliver(noReport)
	if err == nil || failure == nil || unsaved != nil || result.State != spec.Failed || !strings.Contains(result.Error, "a bad run") {
		t.Errorf("the island got %v, and the run ended with %v: %+v", err, failure, result)
	}
}
