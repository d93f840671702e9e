package refine

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/skerry-ea/skerry/internal/discover/algebra"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// refinerOf has 400 rows of x and y from 1 to 3.
func refinerOf(law func(x, y float64) float64, noise float64, loss Loss) *Refiner {
	random, inputs := rand.New(rand.NewPCG(1, 1)), make([][]float64, 2)
	var target []float64
	for range 400 {
		x, y := 1+2*random.Float64(), 1+2*random.Float64()
		inputs[0], inputs[1], target = append(inputs[0], x), append(inputs[1], y), append(target, law(x, y)+noise*random.NormFloat64())
	}
	loss.Exact = 1e-16
	return New(inputs, target, loss)
}

func textOf(g genome.Graph) string {
	return algebra.Print("t", algebra.New().Outputs(g, []string{"x", "y"})...).Outputs[0]
}

// graphOf builds one from x, y, and makers of nodes and constants.
func graphOf(build func(b *genome.Builder, x, y genome.Cell) genome.Cell) genome.Graph {
	b := &genome.Builder{Inputs: 2}
	return b.Graph(build(b, b.Input(0), b.Input(1)))
}

func TestSlopesAreThoseOfTheValues(t *testing.T) {
	r := refinerOf(math.Hypot, 0, Loss{})
	for f := range genome.Less {
		g := graphOf(func(b *genome.Builder, x, y genome.Cell) genome.Cell {
			return b.Apply(f, b.Apply(genome.Multiply, x, b.Constant(0.7)), b.Apply(genome.Add, y, b.Constant(0.2)))
		})
		before := r.run(g)[0]
		r.differentiate(g, nil)
		for i := range g.Constants {
			moved := g
			moved.Constants = []float64{0.7, 0.2}
			moved.Constants[i] += 1e-7
			if got, want := r.slopes[2+i][0], (moved.Evaluate(r.inputs)[0][0]-before)/1e-7; math.Abs(got-want) > 1e-5 {
				t.Errorf("the slope of %v by constant %d is %v, want %v", f, i, got, want)
			}
		}
	}
}

func TestAMissingConstantIsAdded(t *testing.T) {
	r := refinerOf(func(x, y float64) float64 { return y * math.Exp(-0.8*x) }, 0, Loss{})
	stages := r.Refined(graphOf(func(b *genome.Builder, x, y genome.Cell) genome.Cell {
		return b.Apply(genome.Multiply, b.Constant(1.2), b.Apply(genome.Divide, y, b.Apply(genome.Exp, x, x)))
	}))
	if got := textOf(r.Rounded(stages[len(stages)-1].Graph)); got != "y/exp(0.8*x)" {
		t.Error(got)
	}
}

func TestWhatOnlyFitsTheNoiseIsPruned(t *testing.T) {
	r := refinerOf(func(x, y float64) float64 { return 3 * x / (x + y) }, 0.01, Loss{})
	g := graphOf(func(b *genome.Builder, x, y genome.Cell) genome.Cell {
		times := func(c float64, cell genome.Cell) genome.Cell { return b.Apply(genome.Multiply, b.Constant(c), cell) }
		below := b.Apply(genome.Add, b.Apply(genome.Add, times(2, x), times(1.7, y)), b.Constant(0.3))
		return b.Apply(genome.Add, b.Apply(genome.Divide, times(5, x), below), times(0.1, b.Apply(genome.Sin, y, y)))
	})
	if got := textOf(r.Rounded(r.Pruned(g))); got != "3*x/(x + y)" {
		t.Error(got)
	}
}

func TestAnAbsoluteLossPassesOverAnOutlier(t *testing.T) {
	r := refinerOf(func(x, _ float64) float64 { return 2.5 * x }, 0, Loss{Absolute: true})
	r.target[7] += 1000
	g := r.Rounded(graphOf(func(b *genome.Builder, x, _ genome.Cell) genome.Cell {
		return b.Apply(genome.Multiply, b.Constant(4), x)
	}))
	if !testkit.Near(g.Constants[0], 2.5, 1e-6) {
		t.Error(textOf(g))
	}
}
