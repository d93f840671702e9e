package e2e

import (
	"fmt"
	"math"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// pictured is a finished run with some answer.
func pictured(tk *task.Task, a *answer.Answer) statuspage.Snapshot {
	return statuspage.Snapshot{
		Variables: tk.Run.Variables, Picture: func() *answer.Picture { return tk.Picture(a, answer.Full) },
		Result: spec.Result{State: spec.Finished, Feasible: true, Objective: a.Cost, Variables: a.Variables, Fit: a.Fit, Islands: []spec.IslandResult{}},
	}
}

// openPolished shows a run that the host has concluded from some values.
func (b *browser) openPolished(runFile string, lines []string, from ...float64) {
	tk := testkit.Must(tasktest.Load(b.t, runFile, lines))
	b.open(pictured(tk, tasktest.Conclude(tk, testkit.Must(tk.Problem.Encode(from)))))
}

// is fails unless a JavaScript expression has some value.
func (b *browser) is(expression, want string) {
	b.t.Helper()
	if got := b.value(expression); got != want {
		b.t.Errorf("%s is %q, and not %q", expression, got, want)
	}
}

// hasInk waits until a chart's canvas has a colour of the page, at about full strength.
func (b *browser) hasInk(chart, colour string) {
	b.t.Helper()
	b.until(fmt.Sprintf(`(({ctx}, want) => {
		const {data} = ctx.getImageData(0, 0, ctx.canvas.width, ctx.canvas.height), parts = [1, 3, 5].map(k => parseInt(want.slice(k, k + 2), 16));
		return data.some((alpha, i) => i %% 4 === 3 && alpha > 200 && parts.every((part, k) => Math.abs(data[i - 3 + k] - part) < 4));
	})(charts.get(%q).chart, colour(%q)())`, chart, colour))
}

// noTextIsClipped draws again, and checks that every text of a chart is within it, and that no two on one line touch.
func (b *browser) noTextIsClipped() {
	b.t.Helper()
	b.value(`window.texts = [], CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
		const {actualBoundingBoxLeft: left, actualBoundingBoxRight: right} = this.measureText(text);
		if (this.getTransform().b === 0) texts.push({text, y, left: x - left, right: x + right, box: this.canvas, width: this.canvas.width});
	}, draw()`)
	b.value(`texts.push(...[...document.querySelectorAll("#plots text, #runs text")].map(e => (({x, y, width}) => (
		{text: e.textContent, y, left: x, right: x + width, box: e.ownerSVGElement, width: e.ownerSVGElement.viewBox.baseVal.width}))(e.getBBox())))`)
	b.is(`texts.map((t, _, all) => t.left < 0 || t.right > t.width || all.some(u => u.box === t.box && u.y === t.y && u.left > t.left && u.left < t.right) ? t.text : "").join("")`, "")
	b.is(`[texts.length > 0, document.documentElement.scrollWidth <= innerWidth]`, "true,true")
}

func TestTheReportDrawsAFit(t *testing.T) {
	t.Parallel()
	const card, chart = "#response-0-section ", `charts.get("response-0-chart-0")`
	const yTicks = chart + `.chart.axes[1]._values.join(" ")`
	b := startBrowser(t)

	// Data over decades, with a zero, a wild row of weight 0, and too many rows to draw.
	lines := []string{"x,y,ok", "0,0,1", "3e9,-9999,0"}
	for i := range 1000 {
		x := math.Pow(10, 7+float64(i)/200)
		lines = append(lines, fmt.Sprintf("%v,%v,1", x, 2e-19*x*(1+0.1*math.Sin(float64(i*i)))))
	}
	b.openPolished("variables: {a: [0, 1e-18], b: [0.5, 2]}\nfit: y ~ a*x^b\nweight: ok\nsigma: 1e-13 + 1e-20*x", lines, 2e-19, 1)
	for _, phrase := range []string{
		"400 of 1002 rows", "weight 0, not fitted", "off the scale", "95% confidence band", "95% prediction band", "divided by its row's sigma", "1 of these rows of y stands apart",
	} {
		b.shows(card, phrase)
	}
	b.is(yTicks, "0 1e-12 1e-11 1e-10 1e-9 1e-8 1e-7")
	b.is(`[...document.querySelectorAll("`+card+`.chart")].map(e => e.ariaLabel)`, "y against x,standardised residual against x,standardised residual against fitted y")
	b.is(chart+`.placed.at(-3).y.filter(at => at >= 0 && at <= 1).length`, "399")
	b.hasInk("response-0-chart-0", "accent")
	b.hasInk("response-0-chart-0", "second")
	b.is(`[1e-30, 0, -1].map(scaleOf([{values: [0, 1, 100]}], {log: true, margin: 0.1}).place).map(at => at < 0 ? "off" : at)`, "0.1,0.1,off")
	b.shows("#matrix", "-0.9")

	b.is(`document.querySelector("`+card+`.readout").hidden`, "true")
	b.value(`(({chart, placed}) => chart.setCursor({left: placed.at(-3).x[0]*chart.over.clientWidth, top: (1 - placed.at(-3).y[0])*chart.over.clientHeight}))(` + chart + `)`)
	b.shows(card+".readout", "y 0 at x 0")

	b.do(chromedp.Click(chromedp.CSS(card + ".log-y input")))
	b.until(yTicks + `.endsWith("e-7 2e-7")`)
	b.do(chromedp.EmulateViewport(360, 700))
	b.until(chart + `.chart.width < 360`)
	b.noTextIsClipped()
	b.do(chromedp.EmulateViewport(1200, 800))

	// Two responses of trajectories, whose labels are markup.
	lines = []string{"who,t,first,second"}
	for i := range 24 {
		time := float64(i / 2)
		left := math.Exp(-time / float64(2+3*(i%2)))
		lines = append(lines, fmt.Sprintf("%s,%v,%v,%v", []string{"ann", markup}[i%2], time, left+math.Sin(float64(i*i))/50, 2*left))
	}
	b.openPolished(`
variables: {k: {min: 0, max: 1, per: who}}
ode: {time: t, by: who, states: {A: {start: 1, rate: -k*A}, unseen: {start: 0, rate: k*A}}}
fit: [first ~ A, second ~ 2*A]`, lines, 0.3, 0.3)
	b.shows(card+".key", "who:ann"+markup)
	b.is(`document.getElementById("injected") + " " + document.getElementById("states-chart-1").ariaLabel`, "null unseen against t")
	for _, id := range []string{"response-0-chart-0", "response-1-chart-1", "states-chart-1"} {
		b.hasInk(id, "series-0")
		b.hasInk(id, "series-1")
	}
	b.value(`document.querySelector("` + card + `select").value = "ann", draw()`)
	b.is(chart+`.given.series.map(s => s.style.label)`, "prediction 0,confidence 0,first of ann,model of ann")
	b.prints("fitted curve: first who: ann "+markup, "fitted curve: second", "Trajectories", "Correlations")

	// Several inputs, and many variables.
	lines = []string{"u,v,y"}
	for i := range 30 {
		lines = append(lines, fmt.Sprintf("%v,%d,%v", float64(i)/15-1, i%4, math.Sin(float64(i*i))))
	}
	b.openPolished("variables: {c: {min: -999, max: 999, count: 9}}\nfit: y ~ c[0]*v + sum(c[i]*u^i for i in range(1, 9))", lines, make([]float64, 9)...)
	b.is(`[...document.querySelectorAll("`+card+`.chart")].map(e => e.ariaLabel)`, "y against predicted,residual against predicted,residual against row")
	b.shows("#correlations-note", "12 of 36 pairs")
	b.shows("#correlations tbody tr", "-0.9")

	// A discovered formula.
	tk := testkit.Must(tasktest.Load(t, "discover: {target: y}", tasktest.Scatter(50, 1, func(x float64) float64 { return 3 * x })))
	b.open(pictured(tk, &answer.Answer{Model: &spec.Model{Outputs: spec.Definitions{{Name: "y", Formula: "3*x"}}}}))
	b.shows(card+".key", "trainingheld out")
	b.is(chart+`.given.series.slice(1).map(s => s.style.label + " " + s.x.length)`, "y 40,y (held out) 10")

	// A model in OpenCL C.
	tk = testkit.Must(task.New(testkit.Must(spec.Load(example("river.yaml")))))
	b.open(pictured(tk, &answer.Answer{}))
	b.shows("#columns-section", "cannot see what it predicts")
	b.is(`[...document.querySelectorAll("#columns-section .chart")].map(e => e.ariaLabel)`, "rain against row,flow against row")
	b.hasInk("columns-chart-1", "accent")

	// The plots of trials, on a phone.
	b.do(chromedp.EmulateViewport(360, 700))
	b.open(madeUpTrials(t, "variables: {c: [-1.2345e-10, -1.2341e-10], f: [1e9, 2.5e10]}\nsimulate: {command: [sh], outputs: [loss]}\nminimize: loss", 20,
		func(x []float64) []float64 { return []float64{x[0] * 1e-100} }))
	b.shows("#plots", "e-110")
	b.noTextIsClipped()
	b.consoleIsClean("willReadFrequently") // That is of hasInk.
}
