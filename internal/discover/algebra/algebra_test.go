package algebra

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/formula"
	"github.com/skerry-ea/skerry/internal/testkit"
)

func TestSimplifying(t *testing.T) {
	a := New()
	x, y, two := a.Name("x"), a.Name("y"), a.Number(2)
	of := func(f genome.Function, args ...*Expr) *Expr { return a.Apply(f, args[0], args[len(args)-1]) }
	for want, e := range map[string]*Expr{
		"2*x":         of(genome.Add, x, x),
		"y":           of(genome.Subtract, of(genome.Add, x, y), x),
		"0.5*x/y":     of(genome.Divide, of(genome.Multiply, x, x), of(genome.Multiply, of(genome.Add, y, y), x)),
		"0.3*x":       of(genome.Multiply, a.Number(3), of(genome.Multiply, a.Number(0.1), x)),
		"2 - x":       of(genome.Subtract, two, x),
		"-x - 2":      of(genome.Subtract, of(genome.Subtract, of(genome.Subtract, x, x), x), two),
		"(x + y)^2":   of(genome.Pow, of(genome.Add, y, x), two),
		"1/(x*y)":     of(genome.Divide, of(genome.Divide, of(genome.Divide, x, x), x), y),
		"x":           of(genome.Multiply, of(genome.Sqrt, x), of(genome.Sqrt, of(genome.Log, of(genome.Exp, x)))),
		"3*(x < y)^x": of(genome.Multiply, a.Number(3), of(genome.Pow, of(genome.Less, x, y), x)),
	} {
		if got := Print("t", e).Outputs[0]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNoNumberOfANormalFormDoesAnothersWork(t *testing.T) {
	a := New()
	x, y := a.Name("x"), a.Name("y")
	line := a.Combine(8, []*Expr{x}, []float64{4})
	for want, e := range map[string]*Expr{
		"2*sqrt(x + 2)":  a.Apply(genome.Sqrt, line, nil),
		"0.25*y/(x + 2)": a.Apply(genome.Divide, y, line),
		"-y/(x + 1)":     a.Apply(genome.Divide, y, a.Combine(-1, []*Expr{x}, []float64{-1})),
		"exp(x + 101)":   a.Combine(0, []*Expr{a.Apply(genome.Exp, a.Combine(100, []*Expr{x}, []float64{1}), nil)}, []float64{math.E}),
		"sin(4*x + 8)":   a.Apply(genome.Sin, line, nil),
	} {
		if got := Print("t", a.Normal(e)).Outputs[0]; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func valueOf(printed Printed, x, y float64) float64 {
	scope := formula.NewScope()
	scope.Gene("x", 0)
	scope.Gene("y", 1)
	for _, let := range printed.Let {
		if err := scope.Define(let[0], testkit.Must(formula.Parse("", let[1]))); err != nil {
			panic(err)
		}
	}
	return testkit.Must(scope.Compile(testkit.Must(formula.Parse("", printed.Outputs[0])))).Evaluate([]float64{x, y})[0]
}

func TestWhatIsPrintedComputesWhatTheGraphDoes(t *testing.T) {
	// Sums of these are exact, so no choice hangs on rounding.
	for name, functions := range map[string][]genome.Function{
		"numbers": {genome.Add, genome.Subtract, genome.Multiply, genome.Less},
		"gates":   {genome.And, genome.Or, genome.Not, genome.Nand, genome.Nor, genome.Xor},
		"powers":  {genome.Multiply, genome.Divide, genome.Add, genome.Sqrt, genome.Pow, genome.Exp},
	} {
		rapid.Check(t, func(t *rapid.T) {
			g, x, y := genome.Graph{Inputs: 2, Constants: []float64{2, 0.5}, Outputs: []int{11}}, 1.25, 0.5
			if name == "gates" {
				g.Constants, x, y = []float64{0, 1}, float64(rapid.IntRange(0, 1).Draw(t, "x")), float64(rapid.IntRange(0, 1).Draw(t, "y"))
			}
			for cell := 4; cell < 12; cell++ {
				before := rapid.IntRange(0, cell-1)
				g.Nodes = append(g.Nodes, genome.Node{Function: rapid.SampledFrom(functions).Draw(t, "f"), A: before.Draw(t, "a"), B: before.Draw(t, "b")})
			}
			a, names, point := New(), []string{"x", "y"}, [][]float64{{x}, {y}}
			e, want := a.Outputs(g, names)[0], g.Evaluate(point)[0][0]
			printed := Print("t", e)
			for form, got := range map[string]float64{"printed": valueOf(printed, x, y), "normal": a.Graph(names, a.Normal(e)).Evaluate(point)[0][0]} {
				if math.Abs(got-want) > 1e-9*max(1, math.Abs(want)) && math.Abs(want) < 1e6 && math.Abs(got) < 1e300 {
					t.Fatalf("%+v is %v, but %s, %+v is %v", g.Active(), want, form, printed, got)
				}
			}
		})
	}
}
