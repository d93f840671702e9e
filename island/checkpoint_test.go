package island

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestARestoredIslandKeepsItsCountsAndShares(t *testing.T) {
	unequal := func() *fakes {
		f := newFakes(2)
		f.link, f.secondaries[0].Cost, f.secondaries[1].Seconds = new(fakeLink), constant(1), 3
		return f
	}
	f, next := unequal(), unequal()
	f.objective.Failed, f.link = 3, &fakeLink{waiting: [][]float64{{0}, {0}, {0}}}
	f.primary.Endings = []core.Ending{{Best: core.Fitness{Cost: 0.5}, Independent: true}}
	old, successor := f.island(t, "migration.generations=5"), next.island(t, "migration.generations=5")
	old.stepTo(203)
	testkit.Check(t, successor.Restore(old.saved()))
	if next.primary.Rival != f.primary.Rival || next.primary.Rescored {
		t.Errorf("%+v became %+v", f.primary, next.primary)
	}
	for _, generation := range []int64{203, 500} {
		if got, want := successor.stepTo(generation), old.stepTo(generation); !reflect.DeepEqual(got, want) || !slices.Equal(successor.saved(), old.saved()) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestCountsAndTheBestOutliveASecondary(t *testing.T) {
	f, next := newFakes(1), newFakes(0)
	f.secondaries[0].Cost = constant(1e-6)
	old, successor := f.island(t), next.island(t)
	before := old.stepTo(64)
	testkit.Check(t, successor.Restore(old.saved()))
	if successor.Report().Evaluations != before.Evaluations || !reflect.DeepEqual(next.primary.Admitted, [][]float64{{1e-6}}) {
		t.Errorf("%+v became %+v, and the primary got %v", before, successor.Report(), next.primary.Admitted)
	}
	successor.spend(before.Evaluations + 100)
	if more := successor.Report().Evaluations - before.Evaluations; more != 100 {
		t.Errorf("it spent %d of 100 more", more)
	}
}

func TestAStartThatIsAddedLaterIsTaken(t *testing.T) {
	old := newFakes(0).island(t)
	old.stepTo(8)
	i := newFakes(0).island(t, "variables.x={min: 0, max: 1, start: 0.001}")
	testkit.Check(t, i.Restore(old.saved()))
	if r := i.Report(); r.Best.Cost != 0.001 || r.Generation != 8 {
		t.Errorf("%+v", r)
	}
}

func TestAnotherPrecisionStartsTheTallyAgain(t *testing.T) {
	f := newFakes(0)
	f.primary.Endings = []core.Ending{{Best: core.Fitness{Cost: 0.5}, Independent: true}}
	old, i := f.island(t), newFakes(0).island(t, "precision=float32")
	before := old.stepTo(8)
	testkit.Check(t, i.Restore(old.saved()))
	if r := i.Report(); before.Tally.Finished != 1 || r.Tally != (core.Tally{Coarse: true}) || r.Best.Cost != before.Best.Cost {
		t.Errorf("%+v became %+v", before, r)
	}
}

func TestAForeignCheckpointIsRefused(t *testing.T) {
	good := newFakes(0).island(t).saved()
	for want, data := range map[string][]byte{
		"format 3": append([]byte{3}, good[1:]...), "read the checkpoint": good[:len(good)/2],
		"another problem": newFakes(0).island(t, "variables.x=[0, 2]").saved(),
	} {
		if err := newFakes(0).island(t).Restore(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestElitesReachEveryEngineAndOutliveTheIsland(t *testing.T) {
	ending := func(x float64) core.Ending {
		return core.Ending{Leader: &core.Individual{Genes: []float64{x}, Fitness: core.Fitness{Cost: x}}}
	}
	f, next := newFakes(1), newFakes(1)
	old, successor := f.island(t), next.island(t)
	f.primary.Endings, f.secondaries[0].Endings = []core.Ending{ending(0.9), ending(0.55)}, []core.Ending{ending(0.5)}
	old.stepTo(rebalanceEvery)
	f.secondaries[0].Endings = []core.Ending{ending(0.1)}
	old.stepTo(rebalanceEvery + 1)
	testkit.Check(t, successor.Restore(old.saved()))
	if want := []core.Individual{*ending(0.5).Leader, *ending(0.9).Leader}; !reflect.DeepEqual(next.primary.Elites.Main().Members, want) {
		t.Errorf("restored %v", next.primary.Elites)
	}
	if r := successor.stepTo(2 * rebalanceEvery); len(next.secondaries[0].Elites.Main().Members) != 3 || r.Tally.Finished != 0 {
		t.Errorf("%v, with the tally %+v", next.secondaries[0].Elites, r.Tally)
	}
}
