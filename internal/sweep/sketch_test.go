package sweep_test

import (
	"math"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestASketchHasItsOutlierOnALogarithmicAxis(t *testing.T) {
	lines := tasktest.Scatter(1001, 0, func(x float64) float64 { return math.Pow(10, -x/100) })
	lines[1+701], lines[1+300] = "701,0.1", "300,9999"
	tk := testkit.Must(tasktest.Load(t, "variables: {k: [0, 1]}\nfit: y ~ 10^(-k*x)\nweight: x != 300", lines))
	s := sweep.SketchOf(tk, &spec.Result{Variables: tk.Problem.Values([]float64{0.01})})
	if !s.Y.Log || s.X.Log || s.Y.High != 1 || len(s.Points) != 59 || !slices.Contains(s.Points, [2]int{701, 900}) || !slices.Equal(s.Apart, [][2]int{{300, 1050}}) {
		t.Errorf("got %+v", s)
	}
	for _, at := range s.Lines[0] {
		if sum := at[0] + at[1]; sum < 999 || sum > 1001 {
			t.Errorf("the curve goes through %v", at)
		}
	}
}
