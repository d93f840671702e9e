package fit

import (
	"math"
	"testing"

	"github.com/skerry-ea/skerry/internal/local"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestADescentFollowsALongCurvedValley(t *testing.T) {
	data := columns{"y": func(x float64) float64 { return 0.005 * math.Exp(6000/(5*x+400)) }}
	for variables, evaluations := range map[string]int64{
		"{a: [0, 20], b: [0, 1e6], c: [0, 1e5]}": 300,
		"{a: {min: 1e-9, max: 20, scale: log}, b: {min: 1, max: 1e6, scale: log}, c: {min: 1, max: 1e5, scale: log}}": 100,
	} {
		f := fitOf("fit: y ~ a*exp(b/(5*x + c))\nvariables: "+variables, 16, data)
		budget := &local.Budget{Work: math.Inf(1), Evaluations: evaluations}
		if end := f.Minimize(f.At([]float64{1, 2400, 245}), budget); !testkit.Near(end.Values[1], 6000, 1e-6) {
			t.Errorf("%s: ended at %v", variables, end)
		}
	}
}
