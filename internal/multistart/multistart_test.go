package multistart_test

import (
	"fmt"
	"math"
	"reflect"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/multistart"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func configOf(t *testing.T, runFile string, lines []string) multistart.Config {
	p := testkit.Must(tasktest.Load(t, runFile, lines))
	return multistart.Config{Search: p.Multistart, Stream: core.Stream{Seed: 1}, Cores: 1, Evaluations: math.MaxInt64, Converges: true}
}

func inBox(genes int, formula string) string {
	return fmt.Sprintf("variables: {x: {min: -5, max: 5, count: %d}}\nminimize: %q", genes, formula)
}

// search goes on until it is done, or has reached its target.
func search(c multistart.Config) *multistart.Multistart {
	m := multistart.New(c)
	for !m.Done() {
		m.Round(math.MaxInt64)
		if ends := m.Ends(); c.Target != nil && len(ends) > 0 && ends[0].Feasible() && ends[0].Cost <= *c.Target {
			break
		}
	}
	return m
}

func reportOf(m *multistart.Multistart) core.Report {
	r := core.Report{OnHost: m.Evidence()}
	if ends := m.Ends(); len(ends) > 0 {
		r.Best = &ends[0]
	}
	return r
}

func converged(c multistart.Config, m *multistart.Multistart) bool {
	return multistart.Evidence(c.Search, []core.Report{reportOf(m)}).Suffices()
}

func TestItReachesTargets(t *testing.T) {
	for name, c := range map[string]struct {
		runFile string
		target  float64
	}{
		"a curved valley":             {inBox(50, "sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(49))"), 1e-12},
		"independent ripples":         {inBox(24, "sum((c - 1.3)^2 + 10 - 10*cos(2*pi*(c - 1.3)) for c in x)"), 1e-9},
		"ripples on a large constant": {inBox(8, "1e12 + sum((c - 1.3)^2 + 2 - 2*cos(2*pi*(c - 1.3)) for c in x)"), 1e12 + 0.01},
		"a corner of the box":         {inBox(30, "sum((x[i] - 7*(-1)^i)^2 for i in range(30))"), 120},
		"half of it not finite":       {inBox(3, "sum(c - log(c) for c in x)"), 3 + 1e-12},
		"a maximum":                   {"variables: {x: [0, 9]}\nmaximize: x*exp(-x)", -1/math.E + 1e-15},
		"constraints":                 {inBox(6, "sum(x)") + "\nsubject_to: [sum(c^2 for c in x) <= 6, 'x[0] == x[1]']", -6 + 1e-9},
		"a start in a needle":         {"variables: {x: {min: -5, max: 5, count: 8, start: 1.001}}\nminimize: min(1, 1e3*sum((c - 1)^2 for c in x))", 1e-15},
		"every coding": {`
variables: {n: {min: -50, max: 50, type: integer}, on: {type: binary, count: 9}, bolt: {choices: [12, 4, 6.5]}, rate: {min: 1e-12, max: 1e3, scale: log}}
minimize: (n + 7)^2 + sum(on) + abs(bolt - 6.5) + log(rate/2e-9)^2`, 1e-18},
	} {
		config := configOf(t, c.runFile, nil)
		config.Target, config.Converges = &c.target, false
		best := search(config).Ends()[0]
		if again := config.Score(best.Genes); !config.Bounds.Contains(best.Genes) || !again.Feasible() || again.Cost > c.target {
			t.Errorf("%s: ended at %v, which gives %v", name, best, again.Fitness)
		}
	}
}

func TestASmallFitIsConclusiveWithoutADevice(t *testing.T) {
	lines := tasktest.Scatter(8, 0.01, func(x float64) float64 { return 40 * math.Exp(-0.3*x) })
	c := configOf(t, "variables: {a: [0, 1000], k: [0, 10]}\nfit: y ~ a*exp(-k*x)", lines)
	m := multistart.New(c)
	for !m.Done() {
		m.Round(math.MaxInt64)
		if !m.Done() && m.NeedsDevice() {
			t.Fatalf("it asks for a device after %+v", m.Evidence())
		}
	}
	if best := m.Ends()[0]; !converged(c, m) || m.Evidence().Finished < 400 || !testkit.Near(best.Genes[0], 40, 1e-3) || !testkit.Near(best.Genes[1], 0.3, 1e-3) {
		t.Errorf("%+v after %+v", best, m.Evidence())
	}
}

// Each has a false minimum of 0 or more, and a true one below -0.5 that a device finds in most runs.
func TestTrapsAreFound(t *testing.T) {
	for name, runFile := range map[string]string{
		"a narrow dip":             inBox(2, "x[0]^2 + x[1]^2 - 30*exp(-((x[0] - 2.1)^2 + (x[1] + 1.7)^2)/0.03^2)"),
		"a dip beside the minimum": inBox(2, "x[0]^2 + x[1]^2 - 30*exp(-((x[0] - 0.06)^2 + (x[1] + 0.08)^2)/0.001^2)"),
		"a needle in a bowl":       inBox(3, "-1 if max(abs(x[0] - 3), abs(x[1] + 2), abs(x[2] - 1)) < 0.15 else sum(c^2 for c in x)"),
		"a wide false basin":       inBox(6, "min(1 + sum(c^2 for c in x)/10, -1 + sum((c - 2)^2 for c in x))"),
	} {
		for seed := range uint64(3) {
			c := configOf(t, runFile, nil)
			c.Stream.Seed, c.Target = seed, new(-0.5)
			if best := search(c).Ends()[0]; best.Cost > -0.5 {
				t.Errorf("%s, seed %d: ended at %v", name, seed, best)
			}
		}
	}
}

func TestWhatTheHostCannotJudgeIsLeftToADevice(t *testing.T) {
	for name, runFile := range map[string]string{
		"a needle in a plateau": inBox(6, "min(1, 1e6*sum((c - 1)^2 for c in x))"),
		"many minima":           inBox(5, "sum(sin(40*sum(cos(i*j + 1)*x[j] for j in range(5))^2) for i in range(8))"),
		"a rugged funnel beside a smooth basin": inBox(6,
			"min(1 + sum((c + 2.5)^2 for c in x), sum((x[i] - 2.1)^2 + 3 - 3*cos(6*pi*(x[i] + 0.6*x[(i + 1) % 6] - 3.36)) for i in range(6)))"),
		"no finite point":   inBox(2, "sqrt(-1 - x[0]^2)"),
		"no feasible point": inBox(2, "x[0]") + "\nsubject_to: ['x[0]^2 + x[1]^2 <= -1']",
	} {
		c := configOf(t, runFile, nil)
		if m := search(c); converged(c, m) {
			t.Errorf("%s: %+v is conclusive", name, m.Evidence())
		}
	}
}

func TestEvidenceAddsUpUnlessAnIslandHasDoneBetter(t *testing.T) {
	best := core.Fitness{Cost: 2}
	half := core.Report{
		OnHost: core.HostSearches{Tally: core.Tally{Best: &best, Opening: &core.Fitness{Cost: 3}, Finished: 200, Agreeing: 150}, Work: 1e8},
		Finds:  core.Finds{Best: &core.Individual{Fitness: best}},
	}
	at := func(cost float64) core.Report {
		return core.Report{Finds: core.Finds{Best: &core.Individual{Fitness: core.Fitness{Cost: cost}}}}
	}
	for name, c := range map[string]struct {
		reports []core.Report
		want    bool
	}{
		"one half":                 {[]core.Report{half}, false},
		"both halves":              {[]core.Report{half, half}, true},
		"beside one that starts":   {[]core.Report{half, half, {}}, true},
		"beside a rounding error":  {[]core.Report{half, half, at(2 - 1e-13)}, true},
		"beside a better minimum":  {[]core.Report{half, half, at(1.9)}, false},
		"with no search on a host": {[]core.Report{at(2)}, false},
	} {
		if got := multistart.Evidence(new(local.Search), c.reports).Suffices(); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestFindsDependOnTheSeedAndNotOnTheCores(t *testing.T) {
	c := configOf(t, inBox(4, "sum(sin(9*x[i]*x[(i + 1) % 4] + i) for i in range(4)) + x[0]/9"), nil)
	c.Evaluations = 200_000
	one := reportOf(search(c))
	c.Cores = 5
	several := reportOf(search(c))
	c.Stream.Slot = 1
	if other := reportOf(search(c)); !reflect.DeepEqual(one, several) || reflect.DeepEqual(one, other) {
		t.Errorf("one core: %+v\nseveral: %+v\nanother slot: %+v", one, several, other)
	}
}

func TestABudgetOfEvaluationsIsNeverOverspent(t *testing.T) {
	for _, runFile := range []string{inBox(40, "sum(abs(x[i] - x[i+1]^2) for i in range(39))"), inBox(3, "prod(x)") + "\nsubject_to: [sum(c^2 for c in x) == 1]"} {
		for _, budget := range []int64{multistart.LeastRound, 200, 777, 5000, 31_000} {
			c := configOf(t, runFile, nil)
			c.Evaluations = budget
			if m := search(c); m.Evaluations() > budget || m.Evaluations() <= budget-multistart.LeastRound || len(m.Ends()) == 0 {
				t.Errorf("%d evaluations of %d", m.Evaluations(), budget)
			}
		}
	}
}
