package e2e

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

const markup = "</script><i id=injected>"

// madeUpTrials is a finished run of random points, of which the program answers those that reply gives outputs for.
func madeUpTrials(t *testing.T, runFile string, count int, reply func(x []float64) []float64) statuspage.Snapshot {
	p := testkit.Must(tasktest.Load(t, runFile, nil)).Problem
	listing := &trials.Listing{Total: int64(count)}
	var best trials.Trial
	for k := range count {
		trial := trials.Trial{Number: int64(k + 1), Values: p.RandomPoint(k), Purpose: trials.Search, State: trials.Answered, Seconds: 40 + float64(k%7)}
		trial.Reply.Outputs = reply(trial.Values)
		trial.Outcome = p.Assess(trial.Values, trial.Reply)
		if trial.Reply.Outputs == nil {
			trial.State, trial.Failure = trials.Failed, "the program exited with status 1: the mesh folded "+markup
			listing.Failed++
		}
		if k == 0 || trial.Better(best.Fitness) {
			best = trial
		}
		listing.Trials = append(listing.Trials, trial)
	}
	return statuspage.Snapshot{Variables: p.Variables, Problem: p, Trials: listing, Result: spec.Result{
		Name: "wing", State: spec.Finished, Feasible: true, Objective: best.Cost, Variables: p.Values(best.Values), Outputs: p.OutputsOf(best.Reply.Outputs),
		Islands: []spec.IslandResult{{State: spec.Finished, Workers: 4, Evaluations: listing.Total, Failures: listing.Failed}},
	}}
}

func (b *browser) openReport(s statuspage.Snapshot) {
	var report bytes.Buffer
	testkit.Check(b.t, statuspage.WriteReport(&report, s))
	b.do(chromedp.Navigate("file://" + writeFile(b.t, "report.html", report.Bytes())))
}

func (b *browser) choose(id, value string) {
	b.value(fmt.Sprintf(`Object.assign(document.getElementById(%q), {value: %q}).dispatchEvent(new Event("change", {bubbles: true}))`, id, value))
}

func TestThePageListsAndPlotsTrials(t *testing.T) {
	t.Parallel()
	s := madeUpTrials(t, `
variables: {angle: [0, 20], gap: {min: 1e-4, max: 1, scale: log}, skin: {choices: [foam, carbon, "`+markup+`"]}, ribs: {min: 2, max: 5, type: integer}}
simulate: {command: [sh], outputs: [drag, lift]}
minimize: drag
subject_to: [lift >= 0.5]`, 80, func(x []float64) []float64 {
		if x[0] > 17 {
			return nil
		}
		return []float64{1 + x[0]*x[0]/50 + math.Abs(math.Log10(x[1])+2) + math.Abs(x[2]-1), x[0] / 10}
	})
	s.Result.Estimate = &spec.Estimate{Repeats: 12, StandardError: new(0.04321)}
	b := startBrowser(t)
	b.openReport(s)
	b.shows("#figures", fmt.Sprintf("Mean of 12 repeats%.4g ± 0.043", s.Result.Objective))
	b.shows("#figures", "Trials80")
	b.shows("#variables", "carbon")
	b.shows("#outputs", "lift")
	b.shows("#plots", "1e-40.011")
	b.shows("#plots", "foamcarbon</")
	b.shows("#trials tbody tr", "80")
	b.until(`!/generation|diversity|sent/i.test(document.body.innerText)`)

	var feasible int64
	for _, trial := range s.Trials.Trials {
		if trial.Feasible() {
			feasible++
		}
	}
	got := b.value(`["best", "feasible", "infeasible", "failed"].map(kind => document.querySelector("#plots ." + kind).getAttribute("d").split("M").length - 1)`)
	if want := fmt.Sprintf("1,%d,%d,%d", feasible-1, 80-feasible-s.Trials.Failed, s.Trials.Failed); got != want {
		t.Errorf("the marks number %s, want %s", got, want)
	}
	b.screenshot("trials")
	b.choose("order", "best")
	b.shows("#trials tbody tr", fmt.Sprintf("best%.6g", s.Result.Objective))
	b.choose("order", "failed")
	b.shows("#trials tbody tr", "the mesh folded "+markup)
	b.until(`!document.getElementById("injected")`)
	b.do(chromedp.EmulateViewport(380, 800))
	b.until("innerWidth === 380 && document.documentElement.scrollWidth <= innerWidth")
	b.screenshot("trials-narrow")

	b.openReport(madeUpTrials(t, "{variables: {x: {min: 0, max: 1, count: 300}}, simulate: {command: [sh], outputs: [y]}, minimize: y}", 5, func(x []float64) []float64 { return x[:1] }))
	b.shows("#plots-note", "24 of the 300 variables")
	b.consoleIsClean()
}

func TestThePageFollowsTrials(t *testing.T) {
	t.Parallel()
	b, r := startBrowser(t), startRun(t, write(t, `
variables: {x: {min: 1, max: 9, start: 8}}
minimize: {command: [sh, -c, 'case $0 in [1-6]*) echo $0;; *) echo too far >&2; exit 1;; esac', "{x}"], workers: 1}
stop: {evaluations: 20}
seed: 1`), "--islands=0")
	b.do(chromedp.Navigate(r.page()))
	b.shows("#trials-note", "None so far")
	r.join("--allow-command")
	r.exits(0)
	for range 2 { // the live page, and then the report
		b.shows("#state", "finished")
		b.shows("#trials", "too far")
		b.shows("#trials", "best")
		b.shows("#plots path.best", "")
		b.screenshot("trials-run")
		b.do(chromedp.Navigate(r.report()))
	}
	b.consoleIsClean()
}
