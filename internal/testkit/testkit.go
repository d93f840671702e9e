// Package testkit holds what the tests of several packages share.
package testkit

import (
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"
)

// Device selects the device to test on. By default that is the best one.
func Device() string { return os.Getenv("SKERRY_TEST_DEVICE") }

// Must returns v, or panics, which fails the test with a trace.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Eventually polls until holds does. The deadline only turns a hang into a failure.
//
// A costly poll, such as one that starts a program, comes less often in a long wait, and so leaves the cores to what is awaited.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	began := time.Now()
	for polled := began; !holds(); polled = time.Now() {
		waited, cost := time.Since(began), time.Since(polled)
		if waited > 2*time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(max(10*time.Millisecond, min(waited/10, 10*cost, time.Second)))
	}
}

// Near reports whether two numbers are the same, NaN included, or within a relative tolerance.
func Near(a, b, tolerance float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*min(math.Abs(a), math.Abs(b))
}

// The tests of distributions use fixed seeds, and fail by chance once in 100,000 choices of seed.
const significance = 1e-5

// HasFrequencies fails unless counts pass a chi-squared test against weights.
func HasFrequencies(t testing.TB, counts, weights []float64) {
	t.Helper()
	var n, total, statistic, classes float64
	for i := range counts {
		n, total = n+counts[i], total+weights[i]
	}
	for i, count := range counts {
		expected := n * weights[i] / total
		if expected == 0 && count > 0 {
			t.Fatalf("class %d cannot happen, but did %v times", i, count)
		} else if expected >= 5 {
			statistic, classes = statistic+(count-expected)*(count-expected)/expected, classes+1
		}
	}
	if n < 1000 || (distuv.ChiSquared{K: classes}).Survival(statistic) < significance {
		t.Fatalf("chi-squared is %.1f over %v classes\ncounts  %v\nweights %.3g", statistic, classes, counts, weights)
	}
}

// HasDistribution fails unless a sample passes a Kolmogorov-Smirnov test against cdf.
func HasDistribution(t testing.TB, sample []float64, cdf func(float64) float64) {
	t.Helper()
	n, gap := float64(len(sample)), 0.0
	for i, x := range slices.Sorted(slices.Values(sample)) {
		gap = max(gap, math.Abs(cdf(x)-(float64(i)+0.5)/n))
	}
	if fits := gap <= math.Sqrt(-math.Log(significance/2)/2/n); n < 1000 || !fits {
		t.Fatalf("a sample of %v is %.4f from its distribution", n, gap)
	}
}
