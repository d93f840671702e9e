package elites

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
)

// fruitless is enough ends, all at one poor point, to stall a young lineage.
func fruitless(lineage int64) []End {
	return slices.Repeat([]End{{end(50, 0.5, 500), lineage}}, searchesPerGene*3+1)
}

func numbers(ls Lineages) (numbers []int64) {
	for _, l := range ls {
		numbers = append(numbers, l.Number)
	}
	return numbers
}

func TestSideLineagesBeginWhenTheMainOneStalls(t *testing.T) {
	const demes = 8
	ls, random := NewLineages(empty.Bounds).With([]End{{Individual: end(5, 0.1, 100)}}, demes), rand.New(rand.NewPCG(1, 2))
	if len(ls) != 1 || ls.Pick(random).Number != MainLineage {
		t.Fatalf("at first there are %v", numbers(ls))
	}
	ls = ls.With(fruitless(MainLineage), demes)
	picks := map[int64]int{}
	for range 1000 {
		picks[ls.Pick(random).Number]++
	}
	if len(picks) != 2 || picks[1] < 700 || picks[1] > 800 || len(ls[1].Members) > 0 {
		t.Fatalf("after a stall the picks are %v, and the side has %v", picks, ls[1].Members)
	}

	// A side sees only its own searches. When it beats the main lineage, that has all the searches again.
	ls = ls.With([]End{{end(1, 0.9, 900), 1}, {end(2, 0.1, 900), MainLineage}}, demes)
	if best, _ := ls.SideBest(1); best.Cost != 1 || len(ls[1].Members) != 1 || ls.Main().Members[0].Cost != 1 || ls[0].Stalled {
		t.Errorf("got %+v", ls)
	}
}

func TestAStalledSideIsDroppedAndItsSearchesCannotSeedTheNext(t *testing.T) {
	const demes = 8
	ls := NewLineages(empty.Bounds).With(fruitless(MainLineage), demes).With(fruitless(MainLineage), demes)
	ls = ls.With([]End{{end(20, 0.9, 900), 1}}, demes).With(fruitless(1), demes).With([]End{{end(19, 0.9, 900), 1}}, demes)
	if _, found := ls.SideBest(1); found || !slices.Equal(numbers(ls), []int64{0, 2}) || len(ls[1].Members) > 0 || ls.Main().Members[0].Cost != 19 {
		t.Errorf("got %+v", ls)
	}
}

func TestALargeIslandHasSeveralSidesAndMorePatience(t *testing.T) {
	const demes = 4 * demesPerSide
	ls := NewLineages(empty.Bounds).With([]End{{Individual: end(5, 0.1, 100)}}, demes).With(fruitless(MainLineage), demes)
	if len(ls) != 1 {
		t.Fatalf("it has stalled after %d searches", ls[0].Searches)
	}
	if ls = ls.With(slices.Repeat(fruitless(MainLineage)[:1], searchesPerDeme*demes), demes); !slices.Equal(numbers(ls), []int64{0, 1, 2, 3, 4}) {
		t.Errorf("got %v", numbers(ls))
	}
}

func TestAReopenedBoxIsWholeInSomeGenesAndNarrowInTheRest(t *testing.T) {
	s, random, whole := empty.With([]core.Individual{end(1, 0.1, 900)}), rand.New(rand.NewPCG(3, 4)), 0
	for range 2000 {
		switch box := s.Reopen(random); {
		case box.Centre[1] == 500 && box.Reach[1] == 500:
			whole++
		case box.Centre[1] != 900 || box.Reach[1] < 10 || box.Reach[1] > 100 || box.ToBeat.Cost != 1:
			t.Fatalf("%+v", box)
		}
	}
	if whole < 630 || whole > 770 {
		t.Errorf("%d of 2000 are whole", whole)
	}
}
