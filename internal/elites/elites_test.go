package elites

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
)

// The last gene is fixed.
var empty = Set{Bounds: core.Bounds{Lower: []float64{0, 0, 7}, Upper: []float64{1, 1000, 7}}}

func end(cost, x, y float64) core.Individual {
	return core.Individual{Genes: []float64{x, y, 7}, Fitness: core.Fitness{Cost: cost}}
}

func TestOfClosePointsTheBetterIsKept(t *testing.T) {
	first := empty.With([]core.Individual{end(5, 0.1, 100), end(3, 0.9, 100), end(4, 0.85, 150), end(math.NaN(), 0.5, 900)})
	second := first.With([]core.Individual{end(2, 0.15, 50), end(9, 0.1, 900), end(3, 0.9, 100)})
	if want := []core.Individual{end(3, 0.9, 100), end(5, 0.1, 100)}; !reflect.DeepEqual(first.Members, want) {
		t.Errorf("got %v", first.Members)
	}
	if want := []core.Individual{end(2, 0.15, 50), end(3, 0.9, 100), end(9, 0.1, 900)}; !reflect.DeepEqual(second.Members, want) {
		t.Errorf("got %v", second.Members)
	}
}

func TestASetIsBoundedAndIgnoresTheOrderOfEnds(t *testing.T) {
	const genes = 30
	random, wide := rand.New(rand.NewPCG(1, 2)), Set{Bounds: core.Bounds{Lower: make([]float64, genes), Upper: slices.Repeat([]float64{1}, genes)}}
	ends := make([]core.Individual, 3*most)
	for i := range ends {
		ends[i].Cost = float64(random.IntN(most))
		for range genes {
			ends[i].Genes = append(ends[i].Genes, random.Float64())
		}
	}
	forwards := wide.With(ends)
	slices.Reverse(ends)
	if !reflect.DeepEqual(wide.With(ends), forwards) || len(forwards.Members) != most || forwards.Members[most-1].Cost > most/2 {
		t.Errorf("%d members, the worst at %v", len(forwards.Members), forwards.Members[len(forwards.Members)-1].Cost)
	}
}

func TestBoxesFavourTheBestAndAreNarrowWhereElitesAgree(t *testing.T) {
	s, random := empty.With([]core.Individual{end(1, 0.1, 500), end(2, 0.5, 500), end(3, 0.9, 500)}), rand.New(rand.NewPCG(3, 4))
	centres, crossed := map[float64]int{}, 0
	for range 2000 {
		box := s.Cross(random)
		centres[box.ToBeat.Cost]++
		switch x, y := box.Reach[0], box.Reach[1]/1000; {
		case box.Reach[2] != 0 || box.Centre[0] != s.Members[int(box.ToBeat.Cost)-1].Genes[0]:
			t.Fatalf("%+v", box)
		case y == 0.001 && x > 0.2:
			crossed++
		case math.Abs(x-y) > 1e-12 || x < 0.003 || x > 0.3:
			t.Fatalf("%+v", box)
		}
	}
	if !(centres[1] > centres[2] && centres[2] > centres[3] && centres[3] > 0) || crossed < 800 || crossed > 1100 {
		t.Errorf("the centres are %v, and %d are crossed", centres, crossed)
	}
}
