package minimum_test

import (
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func archiveOf(t *testing.T, objective string) answer.Archive {
	return testkit.Must(tasktest.Load(t, "variables: {x: [0, 10]}\nminimize: "+objective, nil)).NewArchive()
}

// scored is a point with the cost that a device gave it.
func scored(x, cost float64) core.Individual {
	return core.Individual{Genes: []float64{x}, Fitness: core.Fitness{Cost: cost}}
}

func submit(a answer.Archive, x, cost float64) (gained bool) {
	return a.Submit([]core.Individual{scored(x, cost)}, 1)
}

func TestTheOrderOfMergesMakesNoDifference(t *testing.T) {
	infeasible := core.Individual{Genes: []float64{0}, Fitness: core.Fitness{Violation: 1}}
	finds := []core.Finds{{}, {Best: new(scored(3, 3))}, {Best: new(scored(2, 2))}, {Best: &infeasible}}
	for first := range finds {
		a := archiveOf(t, "x")
		for _, f := range slices.Concat(finds[first:], finds) {
			a.Merge(f)
		}
		if a.Finds().Best != finds[2].Best {
			t.Errorf("from the find %d on, the best is %+v", first, a.Finds().Best)
		}
	}
}

func TestSmallImprovementsAddUpToAGain(t *testing.T) {
	a := archiveOf(t, "x")
	for _, step := range []struct {
		x, best float64
		gained  bool
	}{
		{5, 5, true},
		{6, 5, false},
		{5 - 3*core.GainMargin, 5 - 3*core.GainMargin, false},
		{5 - 6*core.GainMargin, 5 - 6*core.GainMargin, true},
		{-1, 0, true}, // It is brought within the bounds.
	} {
		if gained := submit(a, step.x, step.x); gained != step.gained || a.Finds().Best.Cost != step.best {
			t.Errorf("%+v: got %v, and %+v", step, gained, a.Finds().Best)
		}
	}
}

func TestTheArchiveApproachesACliffThatTheDeviceRoundedAway(t *testing.T) {
	a := archiveOf(t, "x if x > 2 else 100")
	submit(a, 5, 5)
	submit(a, 2, 2)
	if best := a.Finds().Best; best.Cost <= 2 || best.Cost > 2+1e-8 {
		t.Errorf("the best is %+v", best)
	}
}

func TestTheArchiveRepairsWhatOnlyTheDeviceFindsFeasible(t *testing.T) {
	a := archiveOf(t, "x\nsubject_to: [x >= 2]")
	submit(a, 2-1e-7, 2-1e-7)
	if best := a.Finds().Best; !best.Feasible() || !testkit.Near(best.Cost, 2, 1e-10) {
		t.Errorf("the best is %+v", best)
	}
}

func TestAResumedArchiveGainsOnlyOnItsRecord(t *testing.T) {
	before, after := archiveOf(t, "x"), archiveOf(t, "x")
	submit(before, 5, 5)
	if want := (stored.Fitness{Cost: 5}); before.Record().Best != want {
		t.Fatalf("the record is %+v", before.Record())
	}
	after.SetRecord(before.Record())
	again, better := submit(after, 5, 5), submit(after, 4, 4)
	if again || !better {
		t.Errorf("the same point gains: %v; a better one: %v", again, better)
	}
}

func TestAProgramsEqualPointsGiveOneBestInAnyOrder(t *testing.T) {
	for _, order := range [][]float64{{1, 2}, {2, 1}} {
		a := archiveOf(t, "{command: [sh]}")
		for _, x := range order {
			submit(a, x, 5)
		}
		if got := a.Finds().Best.Genes; got[0] != 1 {
			t.Errorf("the order %v gave %v", order, got)
		}
	}
}

func TestTheArchiveApproachesNoPointBetweenTwoPermutations(t *testing.T) {
	a := testkit.Must(tasktest.Load(t, "variables: {p: {type: permutation, count: 2}}\nminimize: p[0] - 4*p[0]*p[1]", nil)).NewArchive()
	a.Submit([]core.Individual{{Genes: []float64{0, 1}}}, 1)
	a.Submit([]core.Individual{{Genes: []float64{1, 0}}}, 1) // The device has it at 0, and the host at 1.
	if best := a.Finds().Best; !slices.Equal(best.Genes, []float64{0, 1}) {
		t.Errorf("the best is %+v", best)
	}
}
