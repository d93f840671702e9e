package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestAPrintedReportHasTheProblemAndTheWholeAnswer(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	r := startRun(t, example("decay.yaml"), "--set=seed=18446744073709551615")
	result := r.result(0)
	written := testkit.Must(os.Stat(filepath.Join(r.out, "report.html"))).ModTime()
	b.do(chromedp.Navigate(r.report()))
	b.prints("counts ~ amount * exp(-rate * seconds) + background", "by least squares", "rate: from 0 to 10", "counts.csv: 40 row(s)",
		"seed 18446744073709551615", result.Version, fmt.Sprint(written.Year()), "1202.4 ± 2.7", "0.03002 to 0.03060", "15.0 to 19.3")
	if report := r.file("report.html"); strings.Contains(report, example("")) || strings.Contains(report, r.out) {
		t.Error("the report names a folder")
	}

	r = startRun(t, example("doses.yaml"))
	r.exits(0)
	b.do(chromedp.Navigate(r.report()))
	b.prints("compound in the data", "SK-01", "SK-12", "pic50")

	long := statuspage.Snapshot{Result: spec.Result{State: spec.Finished, Feasible: true, Islands: []spec.IslandResult{}}}
	var wanted []string
	add := func(v spec.Variable) {
		value := spec.Value{Name: v.Name, IsArray: v.Count > 0}
		for range v.Genes() {
			value.Numbers = append(value.Numbers, 10_000.25+float64(len(wanted)))
			wanted = append(wanted, fmt.Sprint(value.Numbers[len(value.Numbers)-1]))
		}
		long.Variables, long.Result.Variables = append(long.Variables, v), append(long.Result.Variables, value)
	}
	add(spec.Variable{Name: "x", Count: 2500, Max: 1e5})
	for i := range 60 {
		add(spec.Variable{Name: fmt.Sprint(strings.Repeat("long_", 12), i), Min: -1.23456789e-100, Max: 1.23456789e100})
	}
	b.open(long)
	b.until(`(box => box.scrollHeight <= box.clientHeight)($("variables").parentElement)`)
	b.prints(wanted...)

	b.open(sphereFront([]string{"mass", "stiffness"}))
	b.prints("n = 1000", "n = 1099", "the compromise")
	b.consoleIsClean()
}

func TestARunWithNoAnswerSaysSoFirst(t *testing.T) {
	t.Parallel()
	b := startBrowser(t)
	const isFirst = `$("verdict") === $("main").firstElementChild && $("state").classList.contains("failed")`
	r := startRun(t, write(t, endless+"subject_to:\n  - x[0] >= 7\n"), "--islands=1")
	b.do(chromedp.Navigate(r.page()))
	b.shows("#verdict", "No feasible point yet")
	r.until("it is as near as it can get", func(s spec.Result) bool { return len(s.Constraints) > 0 && s.Constraints[0].Slack > -2-1e-9 })
	r.stop(r.savedToken())
	r.exits(3)
	b.shows("#state", "no feasible point")
	b.do(chromedp.Navigate(r.report()))
	b.shows("#broken", "x[0] >= 7broken by 2")
	b.until(isFirst)

	for shortfall, result := range map[string]spec.Result{
		"no finite point":      {Evaluations: 100},
		"no point scored":      {},
		"no run has an answer": {Runs: []*spec.Result{{State: spec.Failed, Error: "it has no rows"}}},
	} {
		result.State, result.Stop, result.Objective, result.Islands = spec.Finished, spec.StopConverged, math.NaN(), []spec.IslandResult{}
		b.open(statuspage.Snapshot{Result: result})
		b.shows("#state", shortfall)
		b.until(isFirst)
	}

	r = startRun(t, write(t, "each: {need: [0.5, 2]}\nlet: {need: 1}\nvariables: {x: [0, 1]}\nminimize: x\nsubject_to: [x >= need, x <= 9]\nstop: {evaluations: 2000}"))
	r.exits(0)
	b.do(chromedp.Navigate(r.report()))
	b.shows("#runs article:last-child p:last-of-type", "x >= need is broken by 1")
}
