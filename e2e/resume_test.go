package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestAnInterruptedIslandEqualsAnUninterruptedOne(t *testing.T) {
	file := write(t, valley)
	r := startRun(t, file, "--islands=1", often)
	var reached int64
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM} {
		status := r.until("it gets further", all(1, func(i spec.IslandResult) bool { return checkpointed(i) && i.Generations > reached }))
		r.signal(signal)
		reached = status.Islands[0].Generations
		if signal != syscall.SIGKILL {
			reached = r.result(128+int(signal), "to resume").Islands[0].Generations
		}
		testkit.Eventually(t, "it ends", r.ended)
		if signal != syscall.SIGTERM {
			r = r.again()
		}
	}
	budget := fmt.Sprintf("--set=stop.generations=%d", reached+100)
	resumed := r.again(budget).result(0, "resuming")
	whole := startRun(t, file, "--islands=1", budget, fmt.Sprintf("--set=seed=%d", resumed.Seed)).result(0)
	whole.Seconds = resumed.Seconds
	if !reflect.DeepEqual(whole, resumed) {
		t.Errorf("resumed %+v\nwhole   %+v", resumed, whole)
	}
}

func TestAFinishedRun(t *testing.T) {
	r := startRun(t, write(t, endless), "--set=algorithm=de", "--set=population.size=100", "--set=stop.generations=20")
	first := r.result(0)
	again := r.again().result(0, "finished already")
	if !reflect.DeepEqual(again, first) {
		t.Errorf("%+v became %+v", first, again)
	}

	before := contents(t, r.out)
	r.again("--set=variables.x.max=4").exits(2, "different problem")
	r.again(fmt.Sprintf("--set=seed=%d", first.Seed+1)).exits(2, "the seed")
	if !reflect.DeepEqual(contents(t, r.out), before) {
		t.Error("a refused run changed the folder")
	}

	// It goes further with more islands, then with fewer and in another precision.
	more := r.again("--set=stop.generations=40", "--islands=3", "--set=migration.topology=ring").result(0)
	fewer := r.again("--set=stop.generations=300", "--islands=1", "--set=precision=float32").result(0)
	unpolished := func(r spec.Result) float64 { return *r.Islands[0].Objective }
	if unpolished(more) >= unpolished(first) || unpolished(fewer) >= unpolished(more) || fewer.Seed != first.Seed ||
		!all(3, func(i spec.IslandResult) bool { return i.Generations == 40 })(more) || fewer.Islands[0].Generations != 300 ||
		!strings.Contains(r.file("logs/island-0.log"), `"generation":40`) {
		t.Errorf("%+v\n%+v\n%+v", first, more, fewer)
	}
}

func TestBudgetsSpanAResume(t *testing.T) {
	r := startRun(t, write(t, endless), "--set=stop.evaluations=1e12", often)
	r.until("both checkpoint", all(2, checkpointed))
	// The islands are frozen, so that the run gets no further however long the test takes.
	islands := r.children()
	signalAll := func(signal syscall.Signal) {
		for _, pid := range islands {
			_ = syscall.Kill(pid, signal) // It may have gone with its coordinator.
		}
	}
	signalAll(syscall.SIGSTOP)
	before := r.status()
	r.signal(syscall.SIGKILL)
	signalAll(syscall.SIGKILL)
	awaitGone(t, islands)
	budget := before.Evaluations + 20_000_000
	after := r.again(fmt.Sprintf("--set=stop.evaluations=%d", budget)).result(0)
	if after.Stop != spec.StopEvaluations || after.Evaluations > budget || after.Evaluations < budget-200_000 || after.Seconds <= before.Seconds {
		t.Errorf("%+v became %+v", before, after)
	}
	late := r.again(fmt.Sprintf("--set=stop={time: %vs, converged: false}", before.Seconds)).result(0)
	if late.Stop != spec.StopTime || late.Evaluations != after.Evaluations {
		t.Errorf("with its time spent: %+v", late)
	}
}

func TestASecondCoordinatorInOneFolderIsRefused(t *testing.T) {
	r := startRun(t, write(t, endless), "--islands=0")
	r.url()
	r.again().exits(2, "another coordinator")
}

func TestAStoreTornOnDiskFallsBack(t *testing.T) {
	r := startRun(t, write(t, endless), "--islands=1", "--set=population.demes=2", "--set=stop.generations=20")
	r.result(0)
	r.again("--set=stop.generations=40").result(0)
	for path, data := range contents(t, r.out) {
		if at := strings.LastIndex(data, "blob.slot.0.2.1.0"); strings.HasSuffix(path, ".blk") && at >= 0 {
			testkit.Check(t, os.WriteFile(path, append([]byte(data[:at+500]), bytes.Repeat([]byte{0}, 100)...), 0o600))
		}
	}
	r.again("--set=stop.generations=60").result(0)
	if log := r.file("logs/island-0.log"); strings.Count(log, `"generation":20`) != 2 {
		t.Errorf("it did not go back to generation 20:\n%s", log)
	}
}

// The fixtures are never rewritten: what a release stored must open in every later one.
func TestRunsStoredInFormat1Resume(t *testing.T) {
	for name, want := range map[string]float64{"design": 1.25, "circuit": 5} {
		out := filepath.Join(t.TempDir(), "out")
		testkit.Check(t, os.CopyFS(out, os.DirFS("testdata/format-1/"+name)))
		r := run{out: out}
		var before spec.Result
		testkit.Check(t, json.Unmarshal([]byte(r.file("result.json")), &before))
		history := strings.SplitAfter(r.file("history.csv"), "\n")

		r = startRun(t, filepath.Join(out, "run.yaml"), "--out="+out, "--islands=1", fmt.Sprintf("--set=stop={target: %v}", want+1e-6))
		result := r.result(0, "resuming")
		if !strings.Contains(r.file("logs/island-0.log"), `"generation":10}`) || result.Evaluations <= before.Evaluations ||
			!testkit.Near(result.Objective, want, 1e-6) || !strings.HasPrefix(r.file("history.csv"), history[0]+history[1]) {
			t.Errorf("%s: %+v became %+v", name, before, result)
		}
	}
}
