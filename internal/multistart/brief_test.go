package multistart_test

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/multistart"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// oneOfMany is configOf for the first of a hundred runs.
func oneOfMany(t *testing.T, runFile string, lines []string) multistart.Config {
	const each = "\nlet: {j: 0, k: 0}\nreport: {well: 10*j + k}\neach: {j: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9], k: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}"
	p := testkit.Must(tasktest.Load(t, runFile+each, lines)).Sweep.Sample
	return multistart.Config{Search: p.Multistart, Stream: core.Stream{Seed: 1}, Cores: 1, Evaluations: math.MaxInt64, Converges: true}
}

func peakAt(x, height, centre, width float64) float64 {
	return height * math.Exp(-(x-centre)*(x-centre)/(2*width*width))
}

func TestOnlyAPlainFitTakesTheShortcut(t *testing.T) {
	for _, rows := range []int{100, 2000} { // A single run of so many rows would need the device.
		c := oneOfMany(t, "variables: {a: [0, 20], r: [0, 1], b: [-5, 5]}\nfit: y ~ a*exp(-r*x) + b", tasktest.Scatter(rows, 0.1, func(x float64) float64 { return 9 * math.Exp(-x/50) }))
		if m := search(c); !converged(c, m) || m.NeedsDevice() || m.Evidence().Finished > 50 {
			t.Errorf("a decay of %d rows took %+v", rows, m.Evidence())
		}
	}
	if oneOfMany(t, inBox(2, "x[0]^2 + x[1]^2 + j + k"), nil).Shortcut != nil {
		t.Error("a formula has no residuals to show that its answer is plain")
	}
}

func TestOneOfManyFitsDoesNotSettleForABroadPeakBesideANarrowOne(t *testing.T) {
	const onePeak = "variables: {a: [0, 20], c: [0, 100], w: [0.2, 30], b: [-5, 5]}\nfit: y ~ a*exp(-((x - c)/w)^2/2) + b"
	lines := tasktest.Scatter(100, 0.1, func(x float64) float64 { return peakAt(x, 1.5, 40, 10) + peakAt(x, 8, 83, 0.45) })
	for _, seed := range []uint64{2, 4} { // With these, the first searches agree on the broad one.
		c := oneOfMany(t, onePeak, lines)
		c.Stream.Seed = seed
		if m := search(c); converged(c, m) && math.Abs(m.Ends()[0].Genes[1]-83) > 1 {
			t.Errorf("with the seed %d, it ends at %v", seed, m.Ends()[0].Genes)
		}
	}
}
