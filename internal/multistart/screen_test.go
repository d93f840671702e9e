package multistart

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/dataset"
	"github.com/skerry-ea/skerry/internal/fit"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/internal/symbols"
	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestScreeningSavesWorkAndLosesNoBetterPoint(t *testing.T) {
	random, x, y := rand.New(rand.NewPCG(1, 2)), make([]float64, 90), make([]float64, 90)
	for i := range x {
		x[i], y[i] = float64(i), 3+0.5*float64(i)+random.NormFloat64()
	}
	f := testkit.Must(fit.New(fit.Definition{
		Variables: []spec.Variable{{Name: "a", Max: 10}, {Name: "b", Max: 10}},
		Formulas:  testkit.Must(symbols.Parse(&spec.Run{Fit: "y ~ a + b*interp(x - 0.5, x, x)", Loss: spec.Loss{Name: "absolute"}})),
	}, dataset.Data{Columns: []dataset.Column{{Name: "x", Numbers: x}, {Name: "y", Numbers: y}}}))
	c, bar, gains := newScreen(f.Search), f.Fitness([]float64{3, 0.55}), 0
	for range 50 {
		points := make([][]float64, problem.BatchSize)
		for i := range points {
			points[i] = []float64{10 * random.Float64(), 10 * random.Float64()}
		}
		want, _, whole := c.best(points, core.Worst())
		got, _, work := c.best(points, bar)
		if want.Better(bar) {
			gains++
		}
		if got.Better(bar) != want.Better(bar) || want.Better(bar) && !reflect.DeepEqual(got, want) || work > whole*0.6 {
			t.Errorf("got %v for %v of work, want %v for less than %v", got, work, want, whole)
		}
	}
	if gains == 0 || gains == 50 {
		t.Errorf("%d batches had a better point", gains)
	}
}
