package island

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

// BenchmarkTraps counts the runs with no target that find a trap's true minimum, which is below 0.9, and
// do not end in its false one, which is 1. Each run has another seed, and the trap lies in another direction.
func BenchmarkTraps(b *testing.B) {
	const (
		bowl = "1 + sum(c^2 for c in x)"
		dip  = bowl + " - 30*exp(-gap/width^2)"
	)
	for _, trap := range []struct {
		name, formula   string
		genes           int
		distance, width float64
	}{
		{"a narrow dip", dip, 2, 3, 0.015},
		{"a dip beside the minimum", dip, 2, 0.1, 0.0005},
		{"a dip in 10 dimensions", dip, 10, 4, 1.2},
		{"a needle in a bowl", "0 if gap < width^2 else " + bowl, 3, 3, 0.1},
		{"a needle in a plateau", "min(1, gap/width^2)", 3, 3, 0.05},
		{"a wide false basin", "min(1 + sum(c^2 for c in x)/10, gap/width^2)", 6, 5, 0.8},
		{"a rugged funnel", "min(" + bowl + ", sum((x[i] - at[i])^2 + 2 - 2*cos((x[i] - at[i] + x[i - 1 if i else 5] - at[i - 1 if i else 5])/width) for i in range(6)))", 6, 5, 0.1},
	} {
		for name, solve := range map[string]func(context.Context, *spec.Run, ...Option) (*spec.Result, error){"default": Optimize, "device alone": Measure} {
			b.Run(trap.name+"/"+name, func(b *testing.B) {
				var runs, found uint64
				for b.Loop() {
					runs++
					random, at := rand.New(rand.NewPCG(runs, 0)), make([]float64, trap.genes)
					for j := range at {
						at[j] = random.NormFloat64()
					}
					floats.Scale(trap.distance/floats.Norm(at, 2), at)
					text := fmt.Sprintf("variables: {x: {min: -5, max: 5, count: %d}}\nlet:\n  at: %s\n  width: %v\n  gap: sum((x[i] - at[i])^2 for i in range(len(x)))\nminimize: %q\nseed: %d",
						trap.genes, strings.ReplaceAll(fmt.Sprint(at), " ", ", "), trap.width, trap.formula, runs)
					if r := testkit.Must(solve(b.Context(), testkit.Must(spec.Parse("trap", []byte(text))), WithDevice(testkit.Device()))); r.Objective < 0.9 {
						found++
					}
				}
				b.ReportMetric(math.Round(100*float64(found)/float64(runs)), "%found")
			})
		}
	}
}
