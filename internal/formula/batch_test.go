package formula

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestABatchGivesWhatSinglePointsDo(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		text := randomFormula(r, 5, nil) + " + " + randomFormula(r, 3, nil)
		scope, v := bound(text)
		program := testkit.Must(scope.Program(scope.Sum(v.ForEachRow()), scope.Number(7)))
		batch := program.Batch()
		for _, count := range []int{Lanes, 3} {
			points := make([][]float64, count)
			for i := range points {
				points[i] = []float64{r.Float64(), r.NormFloat64(), r.Float64(), r.Float64(), r.Float64()}
			}
			batch.Evaluate(points)
			for i, point := range points {
				for result, want := range program.Evaluate(point) {
					if got := batch.Value(result, i); got != want && (!math.IsNaN(got) || !math.IsNaN(want)) {
						t.Fatalf("%s at %v is %v, want %v", text, point, got, want)
					}
				}
			}
		}
	}
}

func TestABatchThinsOnlyTheRows(t *testing.T) {
	scope, v := bound("(t + 1)*sum(c for c in [a*d for d in x])")
	batch := testkit.Must(scope.Program(scope.Sum(v))).Batch()
	for stride, want := range map[int]float64{1: 1200, 2: 400, 4: 600} {
		batch.EvaluateRows([][]float64{genes}, stride)
		if got := batch.Value(0, 0); got != want {
			t.Errorf("a stride of %d gives %v, want %v", stride, got, want)
		}
	}
}

func BenchmarkBatch(b *testing.B) {
	for name, text := range map[string]string{
		"rosenbrock": "sum(100*(x[i+1] - x[i]^2)^2 + (1 - x[i])^2 for i in range(31))",
		"rastrigin":  "sum(c^2 - 10*cos(2*pi*c) + 10 for c in x)",
		"decay":      "sum((i - x[0]*exp(-x[1]*i))^2 for i in range(32))",
	} {
		scope, at := NewScope(), slices.Repeat([]float64{0.3}, 32)
		scope.Genes("x", 0, len(at))
		program := testkit.Must(scope.Compile(testkit.Must(Parse("test", text))))
		batch, points := program.Batch(), slices.Repeat([][]float64{at}, Lanes)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				batch.Evaluate(points)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*Lanes)/program.Work(), "ns/addition")
		})
		b.Run(name+"/single", func(b *testing.B) {
			for b.Loop() {
				program.Evaluate(at)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/program.Work(), "ns/addition")
		})
	}
}
