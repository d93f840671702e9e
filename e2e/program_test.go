package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// withProgram writes a run file whose objective is a script beside it.
func withProgram(t testing.TB, script, arguments string) (file string) {
	file = write(t, "variables: {x: [-5, 5], y: [-5, 5]}\nminimize:\n  command: [./sim"+arguments+"]\n  workers: 2\n")
	testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(file), "sim"), []byte("#!/bin/sh\n"+script), 0o700))
	return file
}

const (
	point    = ", {x}, {y}"
	parabola = `awk -v x="$1" -v y="$2" 'BEGIN { printf "{\"cost\": %.17g, \"constraints\": [%.17g]}\n", (x - 1)^2 + (y - 2)^2, y - 1 }'`
)

func TestAProgramThatSometimesFailsIsSolvedByDefault(t *testing.T) {
	file := withProgram(t, `echo >>calls
		case $1 in -4*) echo mesh collapsed >&2; exit 9;; -3.1*) echo garbage; exit;; -3.2*) sleep 600;; esac
		`+parabola, point)
	r := startRun(t, file, "--set=minimize.timeout=2s", "--set=seed=1").result(0)
	calls := strings.Count(string(testkit.Must(os.ReadFile(filepath.Join(filepath.Dir(file), "calls")))), "\n")
	if !testkit.Near(r.Objective, 1, 0.02) || r.Variables.Number("y") > 1 || r.Evaluations != int64(calls) || calls > 2000 ||
		r.Islands[0].Failures+r.Islands[1].Failures == 0 || !strings.Contains(strings.Join(r.Notes, ""), "gave no answer for") {
		t.Errorf("%d calls gave %+v", calls, r)
	}
}

func TestAProgramThatAlwaysFailsStopsTheRun(t *testing.T) {
	startRun(t, withProgram(t, "echo no licence >&2; exit 1", point)).exits(1, "times in a row", "no licence")
	startRun(t, withProgram(t, "", ""), "--set=minimize.command=[./absent]").exits(2, "absent")
}

func TestAStrayNumberIsBadInput(t *testing.T) {
	file := withProgram(t, "while read -r _; do echo 0; sleep 0.1; echo 7; done", "")
	startRun(t, file).exits(2, "out of step", "standard error")
}

func TestARunWaitsForASlowProgramsLastLines(t *testing.T) {
	t.Parallel()
	file := withProgram(t, `while read -r _; do echo 7; done
		mkdir restarted && exit
		until [ -e go ]; do sleep 0.1; done; echo 7`, "")
	r := startRun(t, file, "--islands=1", "--set=minimize.workers=1", "--set=stop.evaluations=100")
	r.says(`(last checks of the program)`)
	testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(file), "go"), nil, 0o600))
	r.exits(2, "out of step")
}

func TestNoProgramOutlivesItsRun(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		file := withProgram(t, "setsid sleep 600 & echo $! >>pids; wait", "")
		r := startRun(t, file)
		var pids []int
		testkit.Eventually(t, "four programs run", func() bool {
			text, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "pids"))
			for _, field := range strings.Fields(string(text))[len(pids):] {
				pids = append(pids, testkit.Must(strconv.Atoi(field)))
			}
			return len(pids) == 4
		})
		r.signal(signal)
		awaitGone(t, pids)
	}
}

func TestAnIslandFromElsewhereRunsAProgramOnlyIfAllowed(t *testing.T) {
	file := withProgram(t, parabola, point)
	r := startRun(t, file, "--islands=0", "--set=stop.evaluations=100")
	r.join().exits(1, "needs --allow-command")
	r.join("--allow-command").exits(1, "declined the run", "sim")
	r.until("it says why", func(s spec.Result) bool {
		return s.State == spec.Waiting && strings.Contains(strings.Join(s.Notes, ""), "declined")
	})
	start(t, "SKERRY_TOKEN="+r.savedToken(), "/usr/bin/env", "--chdir", filepath.Dir(file),
		filepath.Join(bin, "island"), "join", r.url(), "--allow-command", "--device="+testkit.Device()).exits(0)
	result := r.result(0)
	if result.Evaluations > 100 || result.Evaluations < 80 {
		t.Errorf("%+v", result)
	}
}

func TestAnErrorInOpenCLIsBadInput(t *testing.T) {
	source := writeFile(t, "cost.cl", []byte("real cost(variables v, table data) {\n  return v.y;\n}"))
	startRun(t, write(t, "variables: {x: [0, 1]}\nminimize:\n  opencl: "+source)).exits(2, "cost.cl:2:12:")
}

func TestThousandsOfGenes(t *testing.T) {
	r := startRun(t, write(t, "variables: {x: {min: -1, max: 1, count: 20000}}\nminimize: sum(c^2 for c in x)\npopulation: {size: 16, demes: 1}"),
		"--set=algorithm=de", "--set=stop={time: 1h, converged: false}")
	first := r.until("both report", all(2, evolving))
	r.until("they migrate, and gain", func(s spec.Result) bool { return all(2, migrating)(s) && s.Objective < first.Objective })
	r.signal(syscall.SIGINT)
	if r.result(130).Islands[0].Layout != "staged" {
		t.Error("the layout is not staged")
	}
}
