package island

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/engine/enginetest"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// The tests in engines_test.go, answers_test.go, blackbox_test.go and restore_test.go
// need a device, as do the released program and the examples. The others use fake engines.
func TestMain(m *testing.M) {
	// A compiler cannot be interrupted, so a build may outlive its island.
	const build = "github.com/skerry-ea/skerry/island.(*build[...])."
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction(build+"start.func1"), goleak.IgnoreAnyFunction(build+"abandon.func1"))
}

// fakes are the parts of an island that needs no device.
type fakes struct {
	primary     *enginetest.Engine
	secondaries []*enginetest.Engine
	objective   enginetest.Objective
	link        link
}

func newFakes(secondaries int) *fakes {
	f := &fakes{primary: enginetest.New()}
	for range secondaries {
		f.secondaries = append(f.secondaries, enginetest.New())
	}
	return f
}

func (f *fakes) config(overrides ...string) Config {
	set := engine.Set{Primary: f.primary, Objective: &f.objective}
	for k, e := range f.secondaries {
		set.Secondaries = append(set.Secondaries, engine.Secondary{Member: e, Method: fmt.Sprint("method ", k)})
	}
	return Config{
		Task:   testkit.Must(task.New(testkit.Must(spec.Parse("test", []byte(enginetest.RunFile), overrides...)))),
		Device: clgpu.Device{Name: "no device", Float64: true, ComputeUnits: 2}, Link: f.link,
		Engines: func(context.Context, Config) (engine.Set, error) { return set, nil },
	}
}

func (f *fakes) island(t *testing.T, overrides ...string) *Island {
	return testkit.Must(New(t.Context(), f.config(overrides...)))
}

func constant(cost float64) func(int64) float64 { return func(int64) float64 { return cost } }

// failAt makes an engine fail at the end of a generation.
func failAt(generation int64, err error) func(int64) error {
	return func(g int64) error {
		if g == generation {
			return err
		}
		return nil
	}
}

// stepTo steps until the island has reached a generation, or passed it.
func (i *Island) stepTo(generation int64) core.Report {
	for i.Report().Generation < generation {
		testkit.Must(i.Step(math.MaxInt64))
	}
	return i.Report()
}

// spend steps until the island can do no more, and returns the generations at which its rounds ended.
func (i *Island) spend(allowance int64) (ends []int64) {
	for testkit.Must(i.Step(allowance)) {
		ends = append(ends, i.Report().Generation)
	}
	return ends
}

func (i *Island) saved() []byte { return testkit.Must(testkit.Must(i.Checkpoint()).MarshalBinary()) }

func TestAnIslandDescribesAndClosesAllItsParts(t *testing.T) {
	f := newFakes(2)
	i := f.island(t, "population.compute_units=7")
	if r := i.Report(); r.Layout != "fake" || r.Precision != "float64" || r.Sizes != (core.Sizes{ComputeUnits: 7, Demes: 3}) || r.Best != nil {
		t.Errorf("%+v", r)
	}
	i.Close()
	if !f.primary.Closed || !f.secondaries[0].Closed || !f.secondaries[1].Closed || !f.objective.Closed {
		t.Errorf("%+v", f)
	}
}

func TestWithoutFloat64BoundsMustFitFloat32(t *testing.T) {
	c := newFakes(0).config("variables.x=[0, 1e200]")
	c.Device.Float64 = false
	if _, err := New(t.Context(), c); err == nil || !strings.Contains(err.Error(), "too large for float32") {
		t.Error(err)
	}
}

func TestKnownPointsJoinThePopulationIfWithinBounds(t *testing.T) {
	f := newFakes(0)
	i := f.island(t, "variables.x={min: 0, max: 1, start: 0.25}")
	testkit.Check(t, i.StartFrom([][]float64{{2}, {0.5, 0.5}, {0.75}}))
	if !reflect.DeepEqual(f.primary.Admitted, [][]float64{{0.25}, {0.75}}) || i.Report().Best.Cost != 0.25 {
		t.Errorf("admitted %v, and reports %+v", f.primary.Admitted, i.Report())
	}
}
