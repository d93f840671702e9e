package e2e

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// rationed is a program that notes each call when it begins, and answers none while it has had more than the file "limit" says.
const rationed = `echo "$1 $2" >>calls; sleep 0.05; until [ "$(wc -l <calls)" -le "$(cat limit)" ]; do sleep 0.05; done 2>/dev/null; ` + parabola

func callsOf(file string) []string {
	text, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "calls")) // There may be none yet.
	return slices.Collect(strings.Lines(string(text)))
}

// trials returns the rows of trials.csv, each by the names of the columns.
func (r run) trials() (rows []map[string]string) {
	records := testkit.Must(csv.NewReader(strings.NewReader(strings.TrimPrefix(r.file("trials.csv"), "\ufeff"))).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for k, name := range records[0] {
			row[name] = record[k]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestKillsLoseOnlyTheCallsUnderWay(t *testing.T) {
	t.Parallel()
	const budget, workers = 160, 2
	file := withProgram(t, rationed, point)
	r := startRun(t, file, "--islands=2", "--set=seed=1", "--set=stop.evaluations="+strconv.Itoa(budget))
	allow := func(calls int) {
		testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(file), "limit"), []byte(strconv.Itoa(calls)), 0o600))
	}
	await := func(calls int) {
		allow(calls + 10)
		testkit.Eventually(t, "it gets further", func() bool { return len(callsOf(file)) >= calls })
	}
	await(30)
	testkit.Check(t, syscall.Kill(r.children()[0], syscall.SIGKILL))
	await(70)
	r.signal(syscall.SIGKILL)
	testkit.Eventually(t, "it ends", r.ended)
	if rows := len(r.trials()); rows < len(callsOf(file))-2*workers {
		t.Errorf("trials.csv has %d rows, after %d calls", rows, len(callsOf(file)))
	}
	r = r.again()
	await(110)
	r.signal(syscall.SIGINT)
	r.result(130)
	allow(budget)
	r = r.again()
	result := r.result(0)

	rows, calls, lost, checks, paid := r.trials(), callsOf(file), 0, 0, map[string]int{}
	for _, row := range rows {
		switch {
		case row["state"] == "lost":
			lost++
		case row["purpose"] == "check": // Each resume makes one, since the program's log has changed.
			checks++
		default:
			paid[row["x"]+" "+row["y"]]++
		}
	}
	if result.Evaluations != budget || len(rows) != budget || len(calls) > budget || checks != 3 || lost > (1+2+2)*workers || len(paid) != budget-lost-checks {
		t.Errorf("%d calls, of which %d were lost, gave %d rows, %d points and %+v", len(calls), lost, len(rows), len(paid), result)
	}
	if !testkit.Near(result.Objective, 1, 1e-3) {
		t.Errorf("the best is %v", result.Objective)
	}
}

func TestAnIslandFromElsewhereKeepsItsAnswersForTheNextCoordinator(t *testing.T) {
	t.Parallel()
	file := withProgram(t, `echo "$1 $2" >>calls; until [ -e go ]; do sleep 0.05; done; `+parabola, point)
	r := startRun(t, file, "--islands=0", "--set=stop.evaluations=12")
	url := r.url()
	island := start(t, "SKERRY_TOKEN="+r.savedToken(), "/usr/bin/env", "--chdir", filepath.Dir(file),
		filepath.Join(bin, "island"), "join", url, "--allow-command", "--device="+testkit.Device())
	r.until("it is at work", func(s spec.Result) bool { return s.State == spec.Running && len(callsOf(file)) == 2 })
	r.signal(syscall.SIGKILL)
	testkit.Eventually(t, "it ends", r.ended)
	testkit.Check(t, os.WriteFile(filepath.Join(filepath.Dir(file), "go"), nil, 0o600))
	r = r.again()
	result := r.result(0)
	island.exits(0)
	if rows := r.trials(); result.Evaluations != 12 || len(callsOf(file)) != 12 || slices.ContainsFunc(rows, func(row map[string]string) bool { return row["failure"] != "" }) {
		t.Errorf("%d calls gave %v", len(callsOf(file)), rows)
	}
}

// BenchmarkBusyWorkers reports the share of the run's time that 16 workers on two islands spend in calls of 0.2 to 2 s.
func BenchmarkBusyWorkers(b *testing.B) {
	const uneven = `sleep "$(awk -v x="$1" -v pid=$$ 'BEGIN { srand(pid); print 0.2 + 1.8*rand() }')"; ` + parabola
	for name, stop := range map[string]string{"model": "{evaluations: 600}", "engines": "{time: 45s, converged: false}"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r := startRun(b, withProgram(b, uneven, point), "--islands=2", "--set=minimize.workers=8", "--set=stop="+stop)
				result, busy := r.result(0), 0.0
				for _, row := range r.trials() {
					seconds, _ := strconv.ParseFloat(row["seconds"], 64) // A lost call may have none.
					busy += seconds
				}
				b.ReportMetric(100*busy/(16*result.Seconds), "%busy")
			}
		})
	}
}
