package fit_test

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestFeaturesInResidualsAreNoNoise(t *testing.T) {
	const line = "each: {seed: [1, 2, 3]}\nvariables: {a: [0, 9]}\nfit: y ~ a*x"
	for name, c := range map[string]struct {
		deviation float64
		feature   func(x float64) float64
		isNoise   bool
	}{
		"none":        {0.1, func(float64) float64 { return 0 }, true},
		"rounding":    {0, func(x float64) float64 { return 1e-9 * x }, true},
		"a spike":     {0.1, func(x float64) float64 { return math.Exp(-9 * (x - 30) * (x - 30)) }, false},
		"a slow wave": {0.1, func(x float64) float64 { return 0.2 * math.Sin(x/5) }, false},
		"a fast wave": {0.1, func(x float64) float64 { return 40 * math.Sin(2*x) }, false},
	} {
		lines := tasktest.Scatter(100, c.deviation, func(x float64) float64 { return x + c.feature(x) })
		one := testkit.Must(tasktest.Load(t, line, lines)).Sweep.Sample
		if got := one.Multistart.Shortcut.IsPlain([]float64{1}); got != c.isNoise {
			t.Errorf("%s is noise: %v", name, got)
		}
	}
}
