package migration

import (
	"reflect"
	"slices"
	"testing"

	"github.com/skerry-ea/skerry/internal/core"
)

func TestRandomDestinationsFollowFromTheSeed(t *testing.T) {
	l, counts := Lockstep{Topology: "random", Slot: 1, Islands: 3, Seed: 7}, make([]int, 3)
	for meeting := range int64(1000) {
		to := l.Destinations(meeting)
		if again := l.Destinations(meeting); !slices.Equal(to, again) {
			t.Fatalf("%v, and then %v", to, again)
		}
		counts[to[0]]++
	}
	if counts[1] > 0 || min(counts[0], counts[2]) < 420 {
		t.Errorf("the slots get %v", counts)
	}
}

func TestASendingKeepsMigrantsBeforeElites(t *testing.T) {
	const genes = 1 << 12 // Seven records fit.
	point := make([]float64, genes)
	l := Lockstep{Digest: "d", Bounds: core.Bounds{Lower: point, Upper: point}}
	migrants, elites := slices.Repeat([][]float64{point}, 4), slices.Repeat([]core.Individual{{Genes: point}}, 16)
	parcels, count := l.Pack(core.Travellers{Migrants: migrants, Elites: elites})
	if got := l.Unpack(parcels); count != 4 || !reflect.DeepEqual(got, core.Travellers{Migrants: migrants, Elites: elites[:3]}) {
		t.Errorf("%d migrants are counted, and %d arrive with %d elites", count, len(got.Migrants), len(got.Elites))
	}
}
