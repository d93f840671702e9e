package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func (r run) saved() (result spec.Result) {
	testkit.Check(r.t, json.Unmarshal([]byte(r.file("result.json")), &result))
	return result
}

// releasedRun is a copy of a run that a release wrote. scripts/fixtures has made those of format 2.
type releasedRun struct {
	run
	runFile string
}

const format1, format2 = "format-1/interrupted/", "format-2/"

func copyReleased(t *testing.T, fixture string) releasedRun {
	home := t.TempDir()
	testkit.Check(t, os.CopyFS(home, os.DirFS("testdata/"+fixture)))
	return releasedRun{run{process: &process{t: t}, out: filepath.Join(home, "out")}, filepath.Join(home, "problem.yaml")}
}

// resumes continues the run for a few generations, and checks that it has lost nothing.
func (old releasedRun) resumes() spec.Result {
	before := old.saved()
	end := 4 + max(before.Islands[0].Generations, before.Islands[1].Generations)
	r := startRun(old.t, old.runFile, "--out="+old.out, fmt.Sprint("--set=stop.generations=", end))
	after := r.result(0, "resuming")
	isWorse := after.Objective > before.Objective*(1+1e-9)
	if after.Front != nil { // Its compromise may move either way.
		isWorse = len(after.Front) < len(before.Front) || after.Front[0].Objectives[0].Numbers[0] > before.Front[0].Objectives[0].Numbers[0]
	}
	if after.Discovery != nil { // The first release chose a model that fits the noise. Its search's best must be kept, but the table's law be chosen.
		best := func(r spec.Result) float64 { return min(*r.Islands[0].Objective, *r.Islands[1].Objective) }
		isWorse = best(after) > best(before)*(1+1e-9) || after.Model.Line() != "y = x^2/z"
	}
	if after.Seed != before.Seed || isWorse || after.Seconds < before.Seconds {
		old.t.Errorf("%+v\nbecame %+v", before, after)
	}
	for slot, was := range before.Islands {
		now, perGeneration := after.Islands[slot], 1+was.Evaluations/was.Generations
		if !strings.Contains(r.file(fmt.Sprintf("logs/island-%d.log", slot)), fmt.Sprintf(`"generation":%d}`, was.Generations)) ||
			now.Generations != end || now.Evaluations <= was.Evaluations || now.Evaluations > was.Evaluations+5*perGeneration*(end-was.Generations) ||
			now.Restarts < was.Restarts || now.Failures < was.Failures || now.Nodes < was.Nodes || now.Sent < was.Sent || now.Received < was.Received {
			old.t.Errorf("%+v\nbecame %+v", was, now)
		}
	}
	return after
}

func TestStoredSearchesResume(t *testing.T) {
	for _, fixture := range []string{
		format1 + "formula", format1 + "fit", format1 + "program", format1 + "discovery",
		format2 + "lockstep", format2 + "discovery", format2 + "front", format2 + "ordering",
	} {
		t.Run(fixture, func(t *testing.T) {
			old := copyReleased(t, fixture)
			history := strings.SplitAfter(old.file("history.csv"), "\n")
			notes := strings.Join(old.resumes().Notes, "\n")
			if strings.Contains(notes, "checkpoint") {
				t.Error(notes)
			}
			if !strings.HasPrefix(old.file("history.csv"), history[0]+history[1]) {
				t.Error("the history has started afresh")
			}
		})
	}
}

func TestStoredRunsThatHaveFinishedGiveTheirAnswersAgain(t *testing.T) {
	for kind, table := range map[string]string{"fit": "residuals.csv", "each": "summary.csv"} {
		old := copyReleased(t, format2+kind)
		before, rows := old.saved(), strings.Count(old.file(table), "\n")
		testkit.Check(t, os.Remove(filepath.Join(old.out, table)))
		after := startRun(t, old.runFile, "--out="+old.out).result(0, "has finished already")
		if after.Evaluations != before.Evaluations || !reflect.DeepEqual(after.Runs, before.Runs) || strings.Count(old.file(table), "\n") != rows ||
			after.Runs == nil && !testkit.Near(after.Objective, before.Objective, 1e-9) {
			t.Errorf("%+v\nbecame %+v", before, after)
		}
	}
}

func TestAStoredJournalOfTrialsGoesOn(t *testing.T) {
	old := copyReleased(t, format2+"program")
	before, table := old.saved(), old.file("trials.csv")
	testkit.Check(t, os.Remove(filepath.Join(old.out, "trials.csv")))
	after := startRun(t, old.runFile, "--out="+old.out, "--islands=1", "--set=stop.evaluations=20").result(0, "resuming")
	if now := old.file("trials.csv"); !strings.HasPrefix(now, table) || strings.Count(now, "\n") != 1+20 || after.Objective > before.Objective {
		t.Errorf("%s\nbecame\n%s", table, now)
	}
}

func TestAStoredQueueGoesOn(t *testing.T) {
	old := copyReleased(t, format2+"server")
	var before []statuspage.Entry
	testkit.Check(t, json.Unmarshal([]byte(old.file("../list.json")), &before))
	s := startServer(t, "--out="+old.out, "--islands=2")
	ended, fit, each := s.result(before[0].ID, 0), s.result(before[1].ID, 0), s.result(before[2].ID, 0)
	if finished, _ := each.CountRuns(); finished != 2 || !testkit.Near(fit.Objective, ended.Objective, 1e-9) || len(fit.Islands) != 2 {
		t.Errorf("the runs that waited gave %+v\nand %+v", fit, each)
	}
	after := testkit.Must(s.remote.List(t.Context()))
	if !reflect.DeepEqual(after[0], before[0]) || after[1].Priority != 3 || !after[1].Submitted.Equal(before[1].Submitted) {
		t.Errorf("%+v\nbecame %+v", before, after)
	}
}

func TestEmptyStateFilesAreRebuilt(t *testing.T) {
	old := copyReleased(t, format1+"formula")
	// The second time, the folder has an identity file.
	for range 2 {
		for _, name := range []string{"0.json", "1.json"} {
			testkit.Check(t, os.Truncate(filepath.Join(old.out, "state", name), 0))
		}
		testkit.Check(t, os.WriteFile(filepath.Join(old.out, "run.yaml"),
			append(testkit.Must(os.ReadFile(old.runFile)), "seed: 1\n"...), 0o600))
		notes := strings.Join(old.resumes().Notes, "\n")
		if !strings.Contains(notes, "state was damaged") {
			t.Error(notes)
		}
	}
}

func TestCheckpointsThatAreGoneAreNoted(t *testing.T) {
	old := copyReleased(t, format1+"formula")
	before := old.saved()
	testkit.Check(t, os.RemoveAll(filepath.Join(old.out, "store")))
	after := startRun(t, old.runFile, "--out="+old.out, fmt.Sprint("--set=stop.evaluations=", before.Evaluations+20_000)).result(0)
	if !strings.Contains(strings.Join(after.Notes, "\n"), "checkpoints") || after.Objective > before.Objective*(1+1e-9) ||
		after.Evaluations > before.Evaluations+20_000 || after.Islands[0].Generations >= before.Islands[0].Generations {
		t.Errorf("%+v\nbecame %+v", before, after)
	}
}

func TestAnEditedScriptIsRefused(t *testing.T) {
	old := copyReleased(t, format1+"program")
	script := filepath.Join(filepath.Dir(old.runFile), "cost.sh")
	original := testkit.Must(os.ReadFile(script))
	// First the folder has no record of the script, and then it has.
	for range 2 {
		testkit.Check(t, os.WriteFile(script, []byte(strings.Replace(string(original), "3 +", "4 +", 1)), 0o600))
		result := old.file("result.json")
		startRun(t, old.runFile, "--out="+old.out).exits(2, "has changed")
		if old.file("result.json") != result {
			t.Error("a refused run changed the result")
		}
		testkit.Check(t, os.WriteFile(script, original, 0o600))
		old.resumes()
	}
}

func TestTheFoldersRunFileRepeatsTheRunOnOtherCores(t *testing.T) {
	first := startRun(t, write(t, sphere), "--islands=1", "--set=stop.generations=200", "POCL_MAX_PTHREAD_COUNT=1")
	want := first.result(0)
	got := startRun(t, filepath.Join(first.out, "run.yaml"), "--islands=1", "POCL_MAX_PTHREAD_COUNT=3").result(0)
	got.Seconds = want.Seconds
	if !reflect.DeepEqual(got, want) || want.Islands[0].Demes == 0 || !strings.Contains(first.file("run.yaml"), "Skerry "+want.Version) || want.Version == "" {
		t.Errorf("%+v\nbecame %+v\nby %s", want, got, first.file("run.yaml"))
	}
}

func TestARunOutlivesTheReaderOfItsOutput(t *testing.T) {
	r := run{process: &process{t: t}, out: filepath.Join(t.TempDir(), "out")}
	code := filepath.Join(t.TempDir(), "code")
	shell(t, "{ %s/coordinator run %s --out %s --http 127.0.0.1:0 --device '%s' --set stop.generations=20 2>&1; echo $? > %s; } | true",
		bin, write(t, endless), r.out, testkit.Device(), code)
	if result := r.saved(); result.Stop != spec.StopGenerations || result.Islands[0].Checkpoint != 20 || string(testkit.Must(os.ReadFile(code))) != "0\n" {
		t.Errorf("%+v", result)
	}
}
