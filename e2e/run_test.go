package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestExamples(t *testing.T) {
	right := map[string]func(spec.Result) bool{
		"island-ga": func(r spec.Result) bool { return r.Stop == spec.StopTarget },
		"island-es": func(r spec.Result) bool { return r.Stop == spec.StopTarget },
		"rastrigin": func(r spec.Result) bool { return r.Objective < 1e-9 },
		"cluster":   func(r spec.Result) bool { return testkit.Near(r.Objective, -16.505384, 1e-7) },
		"adder":     func(r spec.Result) bool { return r.Feasible && r.Objective <= 6 },
		"beam":      func(r spec.Result) bool { return r.Feasible && testkit.Near(r.Objective, 57.831908, 1e-6) },
		"epidemic":  func(r spec.Result) bool { return testkit.Near(r.Variables.Number("contact"), 0.6, 0.01) },
		"enzyme":    func(r spec.Result) bool { return testkit.Near(r.Variables.Per("K").Number("A"), 2.4, 0.01) },
		"river":     func(r spec.Result) bool { return testkit.Near(r.Variables.Number("capacity"), 40, 0.01) },
		"pendulum":  func(r spec.Result) bool { return r.Objective < 1e-12 },
		"drill":     func(r spec.Result) bool { return testkit.Near(r.Objective, 567.6543367, 1e-6) },
		"throw":     func(r spec.Result) bool { return r.Objective > 59 },
		"doses": func(r spec.Result) bool {
			finished, _ := r.CountRuns()
			return finished == 12 && r.Runs[3].Each.Text("compound") == "SK-04" && testkit.Near(r.Runs[3].Variables.Number("ic50"), 20, 0.2)
		},
		"spring": func(r spec.Result) bool {
			return r.Feasible && testkit.Near(r.Objective, 55.332, 0.02) && r.Outputs.Number("stress") <= 600.001 && r.Evaluations <= 100
		},
		"tradeoff": func(r spec.Result) bool {
			return len(r.Front) == 100 && r.Stop == spec.StopConverged && testkit.Near(r.Front[99].Objectives.Number("mass"), 182.12, 1e-9)
		},
		"decay": func(r spec.Result) bool {
			return testkit.Near(r.Variables.Number("amount"), 1200, 0.01) && testkit.Near(r.Variables.Number("rate"), 0.03, 0.02)
		},
	}
	flags := map[string][]string{"spring": {"--set=simulate.workers=1"}} // Several would answer in any order.
	for _, file := range testkit.Must(filepath.Glob("../examples/*.yaml")) {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			r := startSeeded(t, example(name+".yaml"), flags[name]...).result(0)
			if !right[name](r) {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestTheFolderOfARun(t *testing.T) {
	r := startRun(t, write(t, sphere), "--set=stop.generations=1e9") // That leaves convergence to the devices, so both islands take part.
	result := r.result(0)
	finished := func(i spec.IslandResult) bool { return i.State == spec.Finished }
	if result.Stop != spec.StopConverged || !testkit.Near(result.Objective, 1, 1e-12) || !all(2, finished)(result) {
		t.Errorf("got %+v", result)
	}
	if history := r.file("history.csv"); !strings.HasSuffix(history, fmt.Sprintf(",%d,%v\n", result.Evaluations, result.Objective)) {
		t.Errorf("the history is\n%s", history)
	}
	if stored := testkit.Must(spec.Load(filepath.Join(r.out, "run.yaml"))); *stored.Seed != result.Seed {
		t.Errorf("run.yaml has the seed %d, and the result %d", *stored.Seed, result.Seed)
	}
	if mode := testkit.Must(os.Stat(filepath.Join(r.out, "token"))).Mode(); mode != 0o600 {
		t.Errorf("the token has mode %v", mode)
	}
	said := r.stdout.String() + r.stderr.String() + r.file("logs/coordinator.log") + r.file("logs/island-0.log")
	if strings.Contains(said, r.savedToken()) {
		t.Error("the token was printed")
	}
}

func TestAnEasyRunNeedsNoKernelAndCanGoOnWithThem(t *testing.T) {
	const noCompiler = "POCL_EXTRA_BUILD_FLAGS=-Dvreal=@" // Any build would fail.
	r := startSeeded(t, write(t, sphere), noCompiler, "--device=portable")
	first := r.result(0)
	if first.Stop != spec.StopConverged || first.Objective != 1 || first.Islands[0].Generations != 0 || first.Restarts.Agreeing < 400 {
		t.Errorf("got %+v", first)
	}
	more := startRun(t, write(t, sphere), "--out="+r.out, "--islands=1", "--set=stop.generations=20").result(0, "resuming")
	if more.Objective != 1 || more.Islands[0].Generations != 20 || more.Evaluations <= first.Evaluations {
		t.Errorf("it went on to %+v", more)
	}
}

func TestAFolderMayHaveAnyName(t *testing.T) {
	if r := startRun(t, write(t, sphere), "--set=stop.target=2", "--out="+filepath.Join(t.TempDir(), "r\xe9sultat")).result(0); r.Objective != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestMigrationInEveryTopology(t *testing.T) {
	t.Parallel()
	for _, migration := range []string{"{}", "{topology: ring, generations: 50, replace: random}", "{topology: full, every: 20ms, send: best}"} {
		r := startRun(t, write(t, endless), "--islands=3", "--set=population.demes=2", "--set=migration="+migration)
		r.until("all migrate under "+migration, all(3, migrating))
		r.signal(syscall.SIGINT)
		r.exits(130)
	}
	isolated := startRun(t, write(t, endless), "--set=migration.topology=none", "--set=stop.time=1s").result(0)
	if isolated.Stop != spec.StopTime || !all(2, func(i spec.IslandResult) bool { return i.Sent+i.Received == 0 })(isolated) {
		t.Errorf("got %+v", isolated)
	}
}

func TestOneIslandRepeatsBitForBit(t *testing.T) {
	for _, stop := range []string{"{}", "{generations: 45}", "{generations: 1e6}", "{evaluations: 30000}", "{evaluations: 12e6, converged: false}"} {
		var results [2]spec.Result
		for i := range results {
			results[i] = startRun(t, write(t, sphere), "--islands=1", "--set=seed=5", "--set=stop="+stop).result(0)
			results[i].Seconds = 0
		}
		if !reflect.DeepEqual(results[0], results[1]) {
			t.Errorf("%s gave\n%+v\n%+v", stop, results[0], results[1])
		}
	}
}

func TestBudgetsOfSeveralIslands(t *testing.T) {
	const deme = "--set=population={size: 100, demes: 2}"
	r := startRun(t, write(t, endless), deme, "--set=stop.evaluations=300_150").result(0)
	if r.Stop != spec.StopEvaluations || r.Evaluations > 300_150 || r.Evaluations < 299_800 {
		t.Errorf("got %+v", r)
	}
	r = startRun(t, write(t, endless), deme, "--set=algorithm=de", "--set=stop.generations=77").result(0)
	if r.Stop != spec.StopGenerations || r.Evaluations != 2*77*200 {
		t.Errorf("got %+v", r)
	}
}

func TestCtrlC(t *testing.T) {
	r := startRun(t, write(t, endless))
	status, islands := r.until("both evolve", all(2, evolving)), r.children()
	r.signal(syscall.SIGINT)
	result := r.result(130)
	if status.State != spec.Running || result.Stop != spec.StopInterrupted || !(result.Objective <= status.Objective) {
		t.Errorf("%+v became %+v", status, result)
	}
	awaitGone(t, islands)
}

func TestNoIslandOutlivesAKilledCoordinator(t *testing.T) {
	r := startRun(t, write(t, endless))
	r.until("both evolve", all(2, evolving))
	islands := r.children()
	r.signal(syscall.SIGKILL)
	awaitGone(t, islands)
}

func TestAnIslandJoinsWithTheToken(t *testing.T) {
	r := startRun(t, write(t, endless), "--islands=0", "--set=stop.generations=100")
	start(t, "SKERRY_TOKEN=wrong", "island", "join", r.url()).exits(1, "refused the token")
	start(t, "island", "join", r.url()).exits(2, "SKERRY_TOKEN")
	r.until("it waits", func(s spec.Result) bool { return s.State == spec.Waiting && math.IsNaN(s.Objective) })
	r.join().exits(0)
	result := r.result(0)
	if len(result.Islands) != 1 || result.Islands[0].Generations != 100 {
		t.Errorf("got %+v", result)
	}
}

func TestFailures(t *testing.T) {
	vast := startRun(t, write(t, endless), "--set=variables.x.count=1024", "--set=population={size: 1024, demes: 65536}")
	r := vast.result(1, "cannot allocate")
	if r.State != spec.Failed {
		t.Errorf("got %+v", r)
	}
	startRun(t, write(t, endless), "POCL_EXTRA_BUILD_FLAGS=-Dvreal=@", "--device=portable").exits(1, "cannot build")
	startRun(t, write(t, sphere), "--islands=1", "--set=algorithm=de", "--set=minimize=log(x[0] - 9)", "--set=stop.generations=5").exits(3, "no feasible point")
	startRun(t, write(t, sphere), "--set=minimize=x[8]").exits(2, `the index of "x" reaches 8`)
	startRun(t, "nowhere.yaml").exits(2, "nowhere.yaml: no such file")
	start(t, "coordinator", "run", "--bogus").exits(2, "unknown flag")

	first := startRun(t, write(t, sphere), "--islands=0")
	startRun(t, write(t, sphere), "--listen="+strings.TrimPrefix(first.url(), "nats://")).exits(1, "address already in use")
}

func TestABadFlagIsBadInputAndLeavesNoFolder(t *testing.T) {
	for _, flag := range []string{"--http=8080", "--listen=4222", "--replicas=3", "--replicas=-1", "--checkpoint=0", "--islands=-1"} {
		r := startRun(t, write(t, sphere), flag)
		name, _, _ := strings.Cut(flag, "=")
		r.exits(2, name)
		if _, err := os.Stat(r.out); err == nil {
			t.Errorf("%s left a folder", flag)
		}
	}
}

func TestARunWithNoDeviceLeavesNothingBehind(t *testing.T) {
	folder, file := t.TempDir(), write(t, sphere)
	for _, out := range []string{folder, filepath.Join(folder, "new", "out")} {
		startRun(t, file, "--out="+out, "OCL_ICD_VENDORS="+t.TempDir(), "OCL_ICD_FILENAMES=").exits(1, "no OpenCL device")
		startRun(t, file, "--out="+out, "--device=abacus").exits(2, `no device matches "abacus"`)
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("with --out %s, the folder holds %v (%v)", out, left, err)
		}
	}
}

func TestCheck(t *testing.T) {
	got := start(t, "coordinator", "check", example("rastrigin.yaml"), "x=1").exits(0).stdout.String()
	if got != "32\n" {
		t.Errorf("the objective is %q", got)
	}
	pole := write(t, "variables: {x: [0, 1]}\nminimize: x\nsubject_to: [-1/x <= 2]")
	got = start(t, "coordinator", "check", pole, "x=0").exits(0).stdout.String()
	if !strings.Contains(got, "BROKEN: not finite") {
		t.Errorf("at a pole: %q", got)
	}
	resolved := start(t, "coordinator", "check", example("decay.yaml"), "--set=algorithm=ga").exits(0).stdout.String()
	again := start(t, "coordinator", "check", write(t, resolved)).exits(0).stdout.String()
	if again != resolved || !strings.Contains(resolved, "crossover: sbx") || !strings.Contains(resolved, "40 row(s)") {
		t.Errorf("%s\nbecame\n%s", resolved, again)
	}
}

func TestShellsCanCompleteFlags(t *testing.T) {
	for typed, want := range map[string]string{
		"coordinator __complete run x.yaml --set stop.ti": "stop.time=\t", "coordinator __complete run --device g": "gpu\n",
		"island __complete bench --set algorithm.cr": "algorithm.crossover=\t", "coordinator __complete check x": "yaml\n",
		"island completion bash": "complete -o default", "island --version": "island version ",
	} {
		got := start(t, strings.Fields(typed)...).exits(0).stdout.String()
		if !strings.Contains(got, want) {
			t.Errorf("%s gives %q, without %q", typed, got, want)
		}
	}
}
