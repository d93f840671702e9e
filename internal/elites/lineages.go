package elites

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// Searches round elites breed more of their kind, until one family of minima fills the set and
// nothing new can enter. So once the main set has stalled, most searches go to side sets. Each of
// those grows from nothing, sees only its own searches, and is dropped when it stalls in turn.

const (
	// MainLineage is the number of the lineage that sees every search, and is never dropped.
	MainLineage = 0

	sideShare    = 0.75 // of the searches, while the main lineage is stalled
	demesPerSide = 160

	// A lineage has stalled when it has not gained in half as many searches as it took to get there,
	// and in at least so many for each gene and for each deme that serves it.
	searchesPerGene, searchesPerDeme = 40, 8
	// A gain is this part of the way from its middle elite to its best.
	gainPart = 0.05
)

// Lineage is a set of elites, with the record of its progress.
type Lineage struct {
	Set
	Number   int64
	Searches int64        // that have ended
	Gained   int64        // the Searches at its last gain
	Record   core.Fitness // its best at that gain
	Stalled  bool
}

// End is the best point of a search that has ended, and the number of that search's lineage.
type End struct {
	core.Individual
	Lineage int64
}

// Lineages are all of an island's, the main one first. They are never changed in place.
type Lineages []Lineage

// NewLineages returns an empty main lineage.
func NewLineages(bounds core.Bounds) Lineages {
	return Lineages{{Set: Set{Bounds: bounds}, Number: MainLineage, Record: core.Worst()}}
}

// Main is the set that has the island's best elites.
func (ls Lineages) Main() Set { return ls[0].Set }

// With returns the lineages after some searches have ended, on an island of so many demes.
func (ls Lineages) With(ends []End, demes int) Lineages {
	sides, newest := max(1, demes/demesPerSide), int64(MainLineage)
	next := Lineages{ls[0].with(ends, demes)}
	for _, side := range ls[1:] {
		newest = max(newest, side.Number)
		if side = side.with(ends, demes/sides); !side.Stalled {
			next = append(next, side)
		}
	}
	// A new side takes a new number, so that the searches of one that was dropped cannot seed it.
	for len(next) <= sides && (next[0].Stalled || len(ls) > 1) {
		newest++
		next = append(next, Lineage{Set: Set{Bounds: ls[0].Bounds}, Number: newest, Record: core.Worst()})
	}
	return next
}

func (l Lineage) with(ends []End, demes int) Lineage {
	var own []core.Individual
	for _, end := range ends {
		if l.Number == MainLineage || l.Number == end.Lineage {
			own = append(own, end.Individual)
		}
	}
	if len(own) == 0 {
		return l
	}
	l.Set, l.Searches = l.With(own), l.Searches+int64(len(own))
	if len(l.Members) > 0 {
		best, middle := l.Members[0].Fitness, l.Members[len(l.Members)/2].Fitness
		if best.GainsBy(gainPart*max(0, middle.Cost-best.Cost), l.Record) {
			l.Record, l.Gained = best, l.Searches
		}
	}
	l.Stalled = l.Searches-l.Gained > max(l.Gained/2, int64(searchesPerGene*l.Bounds.Genes()), int64(searchesPerDeme*demes))
	return l
}

// Pick returns the lineage for a new search.
func (ls Lineages) Pick(random *rand.Rand) Lineage {
	if len(ls) > 1 && ls[0].Stalled && random.Float64() < sideShare {
		return ls[1+random.IntN(len(ls)-1)]
	}
	return ls[0]
}

// SideBest is the best fitness of the side lineage with that number, if there is one and it has an elite.
func (ls Lineages) SideBest(number int64) (best core.Fitness, found bool) {
	at := slices.IndexFunc(ls, func(l Lineage) bool { return l.Number == number })
	if at < 1 || len(ls[at].Members) == 0 {
		return best, false
	}
	return ls[at].Members[0].Fitness, true
}
