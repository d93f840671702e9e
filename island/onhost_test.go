package island

import (
	"context"
	"errors"
	"math"
	"reflect"
	"sync/atomic"
	"testing"

	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/engine/enginetest"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// slowDriver builds fake engines for a run under auto, each when the test lets it.
type slowDriver struct {
	*fakes
	secondary                 *enginetest.Engine
	primaryBuilt, othersBuilt chan error
	primaryBegun, othersBegun atomic.Bool
}

func newSlowDriver() *slowDriver {
	return &slowDriver{fakes: newFakes(0), secondary: enginetest.New(), primaryBuilt: make(chan error, 1), othersBuilt: make(chan error, 1)}
}

// done lets both builds end.
func (d *slowDriver) done() *slowDriver {
	d.primaryBuilt <- nil
	d.othersBuilt <- nil
	return d
}

func (d *slowDriver) config(overrides ...string) Config {
	c := d.fakes.config(append([]string{"algorithm=auto"}, overrides...)...)
	engines := c.Engines
	c.Engines = func(ctx context.Context, c Config) (engine.Set, error) {
		d.primaryBegun.Store(true)
		if err := <-d.primaryBuilt; err != nil {
			return engine.Set{}, err
		}
		return engines(ctx, c)
	}
	c.lateSecondaries = func(Config) ([]engine.Secondary, error) {
		d.othersBegun.Store(true)
		return []engine.Secondary{{Member: d.secondary, Method: "late"}}, <-d.othersBuilt
	}
	return c
}

// fewOnHost keeps the search on the host short: it gets a quarter of the budget.
const fewOnHost = "stop.evaluations=8000"

// stepUntilBuilding steps until the island waits for its driver.
func (i *Island) stepUntilBuilding() {
	for !i.Report().Building {
		testkit.Must(i.Step(math.MaxInt64))
	}
}

func TestAnEasyRunEndsWithoutACompiler(t *testing.T) {
	for stop, want := range map[string]spec.StopReason{"{target: 1e-20}": spec.StopTarget, "{}": spec.StopConverged} {
		d := newSlowDriver()
		r := testkit.Must(optimize(t.Context(), d.config("minimize=(x - 0.3)^2", "stop="+stop), nil))
		if d.primaryBegun.Load() || r.Stop != want || !testkit.Near(r.Variables.Number("x"), 0.3, 1e-12) || r.Evaluations == 0 || r.Islands[0].Generations != 0 {
			t.Errorf("%s: %+v", stop, r)
		}
	}
}

func TestARunThatCountsGenerationsGetsThem(t *testing.T) {
	r := testkit.Must(optimize(t.Context(), newSlowDriver().done().config("minimize=(x - 0.3)^2", "stop={generations: 20}"), nil))
	if r.Stop != spec.StopGenerations || r.Islands[0].Generations != 20 {
		t.Errorf("%+v", r)
	}
}

func TestTheHostsFindsShowAtOnceAndSeedThePrimary(t *testing.T) {
	d := newSlowDriver()
	i := testkit.Must(New(t.Context(), d.config("minimize=(x - 0.3)^2", fewOnHost)))
	defer i.Close()
	testkit.Check(t, i.StartFrom([][]float64{{0.9}}))
	i.stepUntilBuilding()
	onHost := i.Report()
	if _, err := i.Checkpoint(); onHost.Best.Cost > 1e-20 || onHost.Evaluations > 2000 || onHost.Generation != 0 || !errors.Is(err, ErrNoPopulation) {
		t.Errorf("%+v, and %v", onHost, err)
	}
	d.done()
	r := i.stepTo(1)
	if r.Building || r.Evaluations != onHost.Evaluations+enginetest.Size || !reflect.DeepEqual(d.primary.Admitted[:2], [][]float64{{0.9}, onHost.Best.Genes}) {
		t.Errorf("%+v, with %v admitted", r, d.primary.Admitted)
	}
}

func TestALargeFitIsSearchedOnASampleAndScoredOnAllRows(t *testing.T) {
	lines := tasktest.Scatter(40_000, 0.1, func(x float64) float64 { return 5 * math.Exp(-1e-4*x) })
	d := newSlowDriver()
	c := d.config()
	c.Task = testkit.Must(tasktest.Load(t, "variables: {a: [0, 100], k: [0, 0.01]}\nfit: y ~ a*exp(-k*x)\nstop: {target: 100, evaluations: 20000}", lines))
	i := testkit.Must(New(t.Context(), c))
	defer d.done()
	defer i.Close()
	i.stepUntilBuilding()
	if r := i.Report(); !testkit.Near(r.Best.Cost, 400, 0.05) || !testkit.Near(r.Best.Genes[0], 5, 0.02) || r.OnHost.Finished != 0 {
		t.Errorf("%+v, at %+v", r, r.Best)
	}
}

func TestSecondariesJoinAtAFixedGenerationHoweverSlowTheDriver(t *testing.T) {
	for converged, due := range map[string]int64{"true": 64, "false": 128} {
		d := newSlowDriver()
		d.primary.RoundLength = 32
		d.primaryBuilt <- nil
		i := testkit.Must(New(t.Context(), d.config(fewOnHost, "stop.converged="+converged)))
		i.stepTo(due)
		if d.othersBegun.Load() {
			t.Error("the secondaries were built before they were due")
		}
		i.stepUntilBuilding()
		waiting := i.Report()
		d.othersBuilt <- nil
		if r := i.stepTo(due + 1); waiting.Generation != due || waiting.Demes != 1 || r.Demes != 2 || d.secondary.Generation == 0 {
			t.Errorf("it waited at %+v, and went on to %+v", waiting, r)
		}
		i.Close()
	}
}

func TestARestoredIslandDoesNotSearchOnTheHostAgain(t *testing.T) {
	start := func() *Island { return testkit.Must(New(t.Context(), newSlowDriver().done().config(fewOnHost))) }
	for _, generation := range []int64{8, 64, 100} { // before, as and after the secondaries join
		whole, successor := start(), start()
		whole.stepTo(generation)
		testkit.Check(t, successor.Restore(whole.saved()))
		if got, want := successor.stepTo(200), whole.stepTo(200); !reflect.DeepEqual(got, want) || want.OnHost.Work == 0 {
			t.Errorf("from generation %d: got %+v\nwant %+v", generation, got, want)
		}
	}
}

func TestABuildThatFailsEndsTheRun(t *testing.T) {
	d, failure := newSlowDriver(), errors.New("no room")
	d.primaryBuilt <- failure
	if _, err := optimize(t.Context(), d.config(fewOnHost), nil); !errors.Is(err, failure) {
		t.Error(err)
	}
}

func TestClosingDoesNotWaitForABuildButFreesIt(t *testing.T) {
	freed, built := make(chan int), make(chan int)
	b := &build[int]{compile: func() (int, error) { return <-built, nil }, free: func(made int) { freed <- made }}
	b.start()
	b.abandon()
	built <- 7
	if got := <-freed; got != 7 {
		t.Errorf("freed %d", got)
	}
}
