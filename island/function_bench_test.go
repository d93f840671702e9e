package island

import (
	"fmt"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// BenchmarkOptimizeFunction measures what Skerry adds to a call of a Go function of
// 20 variables, under the default search. The time to build the kernels is left out.
func BenchmarkOptimizeFunction(b *testing.B) {
	var named []spec.Variable
	for j := range 20 {
		named = append(named, spec.Variable{Name: fmt.Sprint("x", j), Min: -5, Max: 5})
	}
	sphere := func(point spec.Values) (sum float64) {
		for _, variable := range point {
			for _, x := range variable.Numbers {
				sum += x * x
			}
		}
		return sum
	}
	for name, variables := range map[string][]spec.Variable{"array": {{Name: "x", Count: 20, Min: -5, Max: 5}}, "named": named} {
		b.Run(name, func(b *testing.B) {
			var calls, seconds float64
			for b.Loop() {
				result := testkit.Must(Optimize(b.Context(), &spec.Run{
					Variables: variables, Minimize: spec.Objective{Func: sphere},
					Seed: new(uint64(1)), Stop: spec.Stop{Evaluations: 1_000_000, Converged: new(false)},
				}, WithDevice(testkit.Device())))
				calls, seconds = calls+float64(result.Evaluations), seconds+result.Seconds
			}
			b.ReportMetric(calls/seconds, "calls/s")
		})
	}
}
