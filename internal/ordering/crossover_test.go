package ordering

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/task/tasktest"
	"github.com/skerry-ea/skerry/internal/testkit"
)

// eachChild crosses random permutations of many lengths, which differ by a few swaps or by many.
func eachChild(t *testing.T, cross crossover, holds func(child, a, b []float64) bool) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		n := 2 + random.IntN(20)
		a, child := make([]float64, n), make([]float64, n)
		core.Bounds{Permutations: []core.Permutation{{Count: n}}}.Shuffle(a, random)
		b := slices.Clone(a)
		for range random.IntN(n) {
			move{kind: swap, first: random.IntN(n), last: random.IntN(n)}.apply(b, core.Bounds{})
		}
		cross(child, a, b, random)
		if core.PermutationFault(child) != "" || !holds(child, a, b) {
			t.Fatalf("%v and %v have the child %v", a, b, child)
		}
	}
}

func TestOrderCrossoverHasAStretchOfOneParentAndTheOrderOfTheOther(t *testing.T) {
	eachChild(t, orderCrossover, func(child, a, b []float64) bool {
		for from := range a {
			for to := from + 1; to <= len(a) && child[to-1] == a[to-1]; to++ {
				rest := slices.DeleteFunc(slices.Clone(b), func(item float64) bool { return slices.Contains(a[from:to], item) })
				if slices.Equal(slices.Concat(child[:from], child[to:]), rest) {
					return true
				}
			}
		}
		return false
	})
}

func TestPositionCrossoverKeepsTheSharedPositions(t *testing.T) {
	eachChild(t, positionCrossover, func(child, a, b []float64) bool {
		for i := range child {
			if a[i] == b[i] && child[i] != a[i] {
				return false
			}
		}
		return true
	})
}

func TestEdgeCrossoverLeavesTheParentsEdgesOnlyAtADeadEnd(t *testing.T) {
	for _, isDirected := range []bool{false, true} {
		eachChild(t, edgeCrossover(nil, isDirected), func(child, a, b []float64) bool {
			for i := 1; i < len(child); i++ {
				parentsWith := func(item float64) (count int) {
					for _, parent := range [][]float64{a, b} {
						if gap := slices.Index(parent, item) - slices.Index(parent, child[i-1]); gap == 1 || gap == -1 && !isDirected {
							count++
						}
					}
					return count
				}
				if slices.ContainsFunc(child[i:], func(item float64) bool { return parentsWith(item) > parentsWith(child[i]) }) {
					return false
				}
			}
			return true
		})
	}
}

func TestEdgeAssemblyTakesWhatIsShorterInTheOtherTrip(t *testing.T) {
	tk := testkit.Must(tasktest.Load(t, circle, nil))
	cross, random, child := assemblyCrossover(tk.Route()), rand.New(rand.NewPCG(1, 2)), make([]float64, 31)
	cost := func(genes []float64) float64 { return tk.Problem.Score(genes).Cost }
	for range 200 {
		a, b := tk.Bounds.Random(random), tk.Bounds.Random(random)
		cross(child, a, b, random)
		if !tk.Bounds.Contains(child) || cost(child) > cost(a)+1e-12 {
			t.Fatalf("%v and %v have the child %v", a, b, child)
		}
	}
	polygon := make([]float64, 31)
	for i := range polygon {
		polygon[i] = float64(13 * i % 31)
	}
	a, b := slices.Clone(polygon), slices.Clone(polygon)
	slices.Reverse(a[2:6])
	slices.Reverse(a[20:23])
	slices.Reverse(b[10:15])
	cross(child, a, b, random)
	if !testkit.Near(cost(child), cost(polygon), 1e-12) {
		t.Errorf("two trips with different faults have the child %v", child)
	}
}

func TestTheMoves(t *testing.T) {
	for m, want := range map[move][]float64{
		{kind: swap, first: 1, last: 4}:                                {0, 4, 2, 3, 1, 5},
		{kind: inversion, first: 1, last: 4}:                           {0, 4, 3, 2, 1, 5},
		{kind: insertion, first: 1, last: 4, shift: 1}:                 {0, 2, 3, 4, 1, 5},
		{kind: insertion, first: 0, last: 4, shift: 3}:                 {3, 4, 0, 1, 2, 5},
		{kind: step, first: 5, last: 1, amounts: [2]float64{7, -0.25}}: {0, 0.75, 2, 3, 4, 9},
	} {
		genes := []float64{0, 1, 2, 3, 4, 5}
		m.apply(genes, core.Bounds{Lower: make([]float64, 6), Upper: slices.Repeat([]float64{9}, 6)})
		if !slices.Equal(genes, want) {
			t.Errorf("%+v gives %v, want %v", m, genes, want)
		}
	}
}
