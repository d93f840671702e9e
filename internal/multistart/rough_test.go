package multistart_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/multistart"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func rowsOf(solution func(t float64) float64) []string {
	lines := []string{"t,seen"}
	for i := 1; i <= 20; i++ {
		t := float64(i) / 2
		lines = append(lines, fmt.Sprintf("%v,%v", t, solution(t)+0.001*math.Sin(float64(i*i))))
	}
	return lines
}

func TestTheHostSoonEndsAFitOfEquationsWithOneValley(t *testing.T) {
	c := configOf(t, `variables: {a: [0, 1000], b: [0, 1000]}
ode: {time: t, from: 0, states: {x: {start: 1, rate: -a*x}, y: {start: 0, rate: a*x - b*y}}}
fit: seen ~ y`, rowsOf(func(t float64) float64 { return 2 / 1.7 * (math.Exp(-0.3*t) - math.Exp(-2*t)) }))
	m := search(c)
	if best := m.Ends()[0].Genes; !converged(c, m) || m.Evidence().Finished >= 400 || !testkit.Near(best[0], 2, 1e-2) || !testkit.Near(best[1], 0.3, 1e-2) {
		t.Errorf("%v after %+v", best, m.Evidence())
	}
}

func TestStalledProbesAreExcusedOnlyWhereNearlyAllSearchesOfEquationsAgree(t *testing.T) {
	equations, best := &local.Search{Rough: new(local.Search)}, core.Fitness{Cost: 2}
	for _, c := range []struct {
		search         *local.Search
		agreeing, lone int64
		want           bool
	}{{equations, 380, 10, true}, {equations, 380, 30, false}, {equations, 300, 10, false}, {new(local.Search), 380, 10, false}} {
		report := core.Report{
			OnHost: core.HostSearches{Tally: core.Tally{Best: &best, Finished: 400, Agreeing: c.agreeing}, Work: 1e9, Probes: 100, LoneProbes: c.lone},
			Finds:  core.Finds{Best: &core.Individual{Fitness: best}},
		}
		if got := multistart.Evidence(c.search, []core.Report{report}).Suffices(); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAFitOfAnOscillatorIsFoundAmongItsValleys(t *testing.T) {
	c := configOf(t, `variables: {w: [0.1, 6]}
ode: {time: t, from: 0, states: {x: {start: 1, rate: v}, v: {start: 0, rate: -w^2*x}}}
fit: seen ~ x`, rowsOf(func(t float64) float64 { return math.Cos(4 * t) }))
	m := search(c)
	if best := m.Ends()[0].Genes; !testkit.Near(best[0], 4, 1e-3) {
		t.Errorf("%v after %+v", best, m.Evidence())
	}
}
