package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// writeWells writes a fit for each of some wells. The kth has the rate 0.1 + k/1000, and the first has markup for a label and no signal.
func writeWells(t *testing.T, wells int) string {
	var table strings.Builder
	fmt.Fprintf(&table, "well,t,signal\n%s,0,\n", markup)
	for k := 1; k < wells; k++ {
		for time := range 12 {
			fmt.Fprintf(&table, "W%d,%d,%.4f\n", k, time, 80*math.Exp(-(0.1+float64(k)/1000)*float64(time))+0.01*math.Sin(float64(7*time+k)))
		}
	}
	data := writeFile(t, "wells.csv", []byte(table.String()))
	return write(t, fmt.Sprintf("data: %q\neach: well\nvariables: {size: [0, 500], rate: [0, 5]}\nfit: signal ~ size*exp(-rate*t)\n", data))
}

// gatedSweep has a program that never answers in the second run, unless GATE is set.
const gatedSweep = `each: {k: [1, 2, 3]}
variables: {x: [0, 1]}
let: {k: 0}
minimize: {command: [sh, -c, 'test "$1" = 2 -a -z "$GATE" && exec sleep 600; echo "$1"', sh, "{k}", "{x}"]}
stop: {evaluations: 6}
`

func TestEachResumesAfterAKill(t *testing.T) {
	r := startRun(t, write(t, gatedSweep))
	before := r.until("two runs have ended", func(s spec.Result) bool {
		finished, _ := s.CountRuns()
		return finished == 2
	})
	islands := r.children()
	r.signal(syscall.SIGKILL)
	awaitGone(t, islands)

	r = r.again("--islands=1", "GATE=open")
	result := r.result(0)
	for i, run := range result.Runs {
		if k := float64(i + 1); run.Each.Number("k") != k || run.Objective != k || run.Seed != before.Seed {
			t.Errorf("run %d is %+v", i, run)
		}
	}
	for name, want := range map[string]int{"runs.jsonl": 1 + 3, "summary.csv": 1 + 3, "trials.csv": 1 + 3*6} {
		if lines := strings.Count(r.file(name), "\n"); lines != want {
			t.Errorf("%s has %d lines, not %d", name, lines, want)
		}
	}
	if again := r.again().result(0, "has finished already"); again.Evaluations != 3*6 || again.Stop != spec.StopCompleted {
		t.Errorf("once more, it is %+v", again)
	}
}

func TestEachTriesAProgramThatFailedAgain(t *testing.T) {
	r := startRun(t, write(t, strings.Replace(gatedSweep, "exec sleep 600", "exit 3", 1)))
	if run := r.result(0).Runs[1]; run.State != spec.Failed {
		t.Fatalf("with its program failing, a run is %+v", run)
	}
	if result := r.again("GATE=open").result(0); result.Runs[1].Objective != 2 || strings.Count(r.file("runs.jsonl"), "\n") != 1+3+1 {
		t.Errorf("resumed, it is %+v, and the journal:\n%s", result.Runs[1], r.file("runs.jsonl"))
	}
}

func TestReportsShowEachRun(t *testing.T) {
	const wells = 60
	r := startRun(t, writeWells(t, wells), "--set=seed=1")
	for k, run := range r.result(0).Runs[1:] {
		if !testkit.Near(run.Variables.Number("rate"), 0.1+float64(k+1)/1000, 0.002) {
			t.Errorf("well %d has %+v", k+1, run)
		}
	}
	if lines := strings.Count(r.file("residuals.csv"), "\n"); lines != 1+12*(wells-1) {
		t.Errorf("residuals.csv has %d lines", lines)
	}
	later := writeFile(t, "later.csv", []byte("t\n20\n"))
	start(t, "coordinator", "predict", r.out, later).exits(2, "60 of the 60 runs match")
	if got := start(t, "coordinator", "predict", r.out, later, "well=W50").exits(0).stdout.String(); !strings.HasPrefix(got, "t,predicted\n20,3.98") {
		t.Errorf("80 exp(-3) is predicted as %s", got)
	}
	b := startBrowser(t)
	b.do(chromedp.Navigate("file://" + filepath.Join(r.out, "report.html")))
	b.shows("#figures", "59 of 60")
	b.shows("#runs", "has a missing value")
	b.until(`document.querySelectorAll("#runs svg").length === 59 && !document.getElementById("injected")`)
	b.screenshot("each")
	b.consoleIsClean()
}
