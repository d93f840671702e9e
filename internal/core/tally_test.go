package core

import "testing"

func TestTallyCountsWhatAgreesInAnyUnits(t *testing.T) {
	for name, c := range map[string]struct {
		opening  float64
		endings  []float64
		agreeing int64
	}{
		"ordinary":         {50, []float64{2, 2, 1 + 1e-8, 1, 1.001, 1}, 3},
		"tiny":             {5e-200, []float64{2e-200, 1e-200, 1.00000001e-200}, 2},
		"a large constant": {1e9 + 50, []float64{1e9 + 2, 1e9 + 1, 1e9 + 1.5, 1e9 + 1}, 2},
		"zero":             {50, []float64{3e-31, 0, 4e-15, 1e-3}, 3},
		"a vast box":       {1e12, []float64{1, 1.001}, 1},
	} {
		var tally Tally
		for _, cost := range c.endings {
			tally.Add(Ending{Best: Fitness{Cost: cost}, Opening: Fitness{Cost: c.opening}})
		}
		if tally.Agreeing != c.agreeing || tally.Finished != int64(len(c.endings)) {
			t.Errorf("%s: %+v", name, tally)
		}
	}
}
