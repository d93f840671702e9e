package island

import (
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
)

func TestRoundsDoubleAndEndAtFixedGenerations(t *testing.T) {
	for _, c := range []struct {
		setting   string
		allowance int64
		want      []int64
	}{
		{"stop.generations=30", math.MaxInt64, []int64{1, 2, 4, 8, 16, 24, 30}},
		{"stop.generations=30", 209, []int64{1, 2, 4, 8, 16, 20}},
		{"stop.generations=30", 9, nil},
		{"migration.generations=7", 220, []int64{1, 2, 4, 7, 8, 14, 16, 21, 22}},
	} {
		if got := newFakes(0).island(t, c.setting).spend(c.allowance); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyAnUnpredictableTaskHasTimedRounds(t *testing.T) {
	for _, c := range []struct {
		predictable bool
		generation  time.Duration
		want        int64
	}{{true, time.Second, 16}, {false, time.Second, 1}, {false, 5 * time.Millisecond, 8}, {false, time.Microsecond, rebalanceEvery}} {
		synctest.Test(t, func(t *testing.T) {
			f := newFakes(0)
			f.primary.RoundLength, f.primary.After = 16, takes(c.generation)
			i := f.island(t)
			i.task.Predictable = c.predictable
			from := i.stepTo(256).Generation
			if got := i.stepTo(from+1).Generation - from; got != c.want {
				t.Errorf("%+v: a round of %d", c, got)
			}
		})
	}
}

func TestTheHostScoresCandidatesAgain(t *testing.T) {
	f := newFakes(0)
	f.primary.Cost = func(generation int64) float64 { return max(0.25, 1/float64(generation)) }
	if r := f.island(t, "minimize=x + 2").stepTo(32); r.Best.Cost != 2.25 || r.Gained != 4 || r.Tally.Best.Cost != 0.25 {
		t.Errorf("%+v, with the best %+v", r, r.Best)
	}
}

func TestEndingsOfAllEnginesAreCountedOnce(t *testing.T) {
	f := newFakes(1)
	ending := func(cost float64) core.Ending {
		return core.Ending{Best: core.Fitness{Cost: cost}, Opening: core.Fitness{Cost: 1}, Independent: true}
	}
	f.primary.Cost, f.secondaries[0].Cost = constant(0.25), constant(0.5)
	f.primary.Endings, f.secondaries[0].Endings = []core.Ending{ending(0.25), ending(0.25)}, []core.Ending{ending(0.5)}
	if tally := f.island(t).stepTo(8).Tally; tally.Finished != 3 || tally.Agreeing != 2 {
		t.Errorf("%+v", tally)
	}
}

func TestARoundThatEndsEarlyKeepsItsFinds(t *testing.T) {
	broken := errors.New("the device is gone")
	for cause, want := range map[error]error{broken: broken, engine.ErrInterrupted: nil} {
		f := newFakes(0)
		f.primary.After = failAt(9, cause)
		i := f.island(t)
		i.stepTo(8)
		if _, err := i.Step(math.MaxInt64); !errors.Is(err, want) || i.Report().Best.Cost != 0.1 {
			t.Errorf("%v: got %v, and the best %+v", cause, err, i.Report().Best)
		}
	}
}
