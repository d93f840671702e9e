package island

import (
	"errors"
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine/enginetest"
)

// rebalanceEvery is that of a portfolio of fake engines.
const rebalanceEvery = 2 * core.Review

// shareAfter is the first secondary's evaluations for each of the primary's, once the shares have had time to settle.
func (f *fakes) shareAfter(i *Island) float64 {
	from := i.stepTo(i.Report().Generation + 8*rebalanceEvery).Generation
	before := f.secondaries[0].Generation
	to := i.stepTo(from + 2*rebalanceEvery).Generation
	return float64(f.secondaries[0].Generation-before) / float64(to-from)
}

func TestTheEngineThatGainsGetsMoreOfTheDevice(t *testing.T) {
	f := newFakes(1)
	i, secondary, gaining := f.island(t), f.secondaries[0], f.primary.Cost
	// A secondary earns one evaluation more than its share in each generation, so that it never starves.
	expect := func(when string, want float64) {
		if got := f.shareAfter(i); math.Abs(got-want) > 1.2/enginetest.Size {
			t.Errorf("when %s, the secondary's share is %v, not %v", when, got, want)
		}
	}
	secondary.Cost = constant(1)
	expect("the primary gains", 0.25)
	f.primary.Cost, secondary.Cost = constant(1), func(generation int64) float64 { return gaining(generation) / 1000 }
	expect("it gains", 4)
	secondary.Cost = constant(1)
	expect("neither gains", 1)
	if f.primary.Rival != secondary.Best() || i.Report().Best.Cost != secondary.Least {
		t.Errorf("the secondary found %v, but the primary heard of %v, and the island reports %v", secondary.Least, f.primary.Rival, i.Report().Best)
	}
	secondary.Seconds = 2
	expect("its evaluations take twice as long", 0.5)
	secondary.Seconds = 0.1
	expect("its evaluations are quicker", 1)
}

func TestAPortfolioSpendsItsAllowanceAndNoMore(t *testing.T) {
	for secondaries := range 3 {
		for _, allowance := range []int64{10, 25, 601, 5000, 12_345} {
			i := newFakes(secondaries).island(t)
			i.spend(allowance)
			if spent := i.Report().Evaluations; spent > allowance || spent <= allowance-enginetest.Size {
				t.Errorf("with %d secondaries, it spent %d of %d", secondaries, spent, allowance)
			}
		}
	}
}

func TestSharesDoNotDependOnTheLengthOfRounds(t *testing.T) {
	short, long := newFakes(2), newFakes(2)
	short.primary.RoundLength, long.primary.RoundLength = 1, 512
	if a, b := short.island(t).stepTo(512), long.island(t).stepTo(512); a.Progress != b.Progress || a.Best.Cost != b.Best.Cost {
		t.Errorf("%+v and %+v", a, b)
	}
}

func TestASecondarysErrorEndsTheRound(t *testing.T) {
	f, broken := newFakes(1), errors.New("the device is gone")
	f.secondaries[0].After = failAt(1, broken)
	if _, err := f.island(t).Step(math.MaxInt64); !errors.Is(err, broken) {
		t.Error(err)
	}
}
