package surrogate

import (
	"fmt"
	"testing"
)

// Each bar is far below what random points reach, and well above the usual result.
func TestEachKindOfProblemIsSolved(t *testing.T) {
	for _, c := range []struct {
		name    string
		workers int
		bar     float64
	}{
		{"line", 1, 1e-4}, {"ellipsoid4", 1, 1e-6}, {"ellipsoid4", 8, 1e-3}, {"decades4", 2, 1e-6}, {"vertex5", 1, 0.01},
		{"equality3", 1, 1e-3}, {"failing4", 1, 0.2}, {"penalty4", 1, 1e-6}, {"shares5", 2, 1e-6}, {"mixed5", 2, 0.04},
		{"spring", 1, 0.01}, {"funnel8", 1, 5}, {"noisyvertex3", 1, 0.1}, {"front5", 2, 0.04},
	} {
		if got := regrets(t, named(c.name), 1, c.workers)[0]; !(got <= c.bar) {
			t.Errorf("%s with %d workers: %g, want at most %g", c.name, c.workers, got, c.bar)
		}
	}
}

// BenchmarkSimulators gives the time of a proposal, and the median and worst regrets of as many seeds as it has iterations.
func BenchmarkSimulators(b *testing.B) {
	for _, s := range simulators {
		for _, workers := range []int{1, 16} {
			b.Run(fmt.Sprintf("%s/workers=%d", s.name, workers), func(b *testing.B) {
				all := regrets(b, s, b.N, workers)
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*s.budget), "ms/proposal")
				b.ReportMetric(all[b.N/2], "median")
				b.ReportMetric(all[b.N-1], "worst")
			})
		}
	}
}
