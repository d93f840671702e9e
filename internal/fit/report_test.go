package fit_test

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
)

func TestAReportMayUseItsEarlierEntries(t *testing.T) {
	const run = `variables: {a: {min: 0, max: 9, per: who}}
fit: y ~ a
report:
  y: 2*a           # has the name of a column, which the fit still reads
  a: 0             # has the name of a variable, which keeps its meaning
  more: y + a
  gap: a["bob"] - a["ann"]
  loop: sum(gap*a for a in range(3))`
	a, _ := tasktest.ConcludeFrom(t, run, []string{"who,y", "ann,1", "ann,3", "bob,5", "bob,7"}, 1, 1)
	values, errors := a.Report.Values, a.Report.StandardErrors
	wantNear(t, 1e-9, map[string][2]float64{
		"more": {values.Per("more").Number("bob"), 18}, "its error": {errors.Per("more").Number("bob"), 3},
		"loop": {values.Number("loop"), 12}, "the error of loop": {errors.Number("loop"), 3 * math.Sqrt2},
	})
}

func TestAReportMayUseItsEarlierEntriesBesideEquations(t *testing.T) {
	const run = `variables: {k: [1, 2]}
ode: {from: 0, to: 1, states: {x: {start: 1, rate: -k*x}}}
maximize: x
report: {lost: 1 - x, percent: 100*lost}`
	a, _ := tasktest.ConcludeFrom(t, run, nil, 1)
	wantNear(t, 1e-6, map[string][2]float64{"percent": {a.Report.Values.Number("percent"), 100 * (1 - 1/math.E)}})
}
