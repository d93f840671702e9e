// Package elites keeps the distinct good points at which searches have ended, and draws
// boxes round them for later searches to start in. The idea is that of Wolz's coordinated retry, in fcmaes.
package elites

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

const (
	// most is the most elites in a set, and mostGenes the most genes of all together.
	most, mostGenes = 200, 1 << 16
	// leastApart is the least distance between two: the root mean square over the genes, in parts of their ranges.
	leastApart = 0.15

	// A box round one elite reaches from widest of each range down by so many decades.
	widest, decades = 0.3, 2
)

// Set is elites within some bounds. It is never changed in place.
type Set struct {
	Bounds  core.Bounds
	Members []core.Individual // the best first
}

// With returns the set after some searches have ended. Of two points that are close, it keeps
// the better. The order of the ends makes no difference.
func (s Set) With(ends []core.Individual) Set {
	room := min(most, max(2, mostGenes/s.Bounds.Genes()))
	// Most ends add nothing, and are not worth sorting.
	ends = slices.DeleteFunc(slices.Clone(ends), func(end core.Individual) bool { return !end.Finite() || s.placeOf(end, room) >= room })
	slices.SortFunc(ends, byPrecedence)
	s.Members = slices.Clone(s.Members)
	for _, end := range ends {
		if place := s.placeOf(end, room); place < room {
			apart := slices.DeleteFunc(s.Members, func(other core.Individual) bool { return s.close(end.Genes, other.Genes) })
			s.Members = slices.Insert(apart, place, end)[:min(room, len(apart)+1)]
		}
	}
	return s
}

// placeOf is the rank that a point would have, or math.MaxInt if a better elite is close to it or there is no room.
func (s Set) placeOf(point core.Individual, room int) int {
	if len(s.Members) >= room && s.Members[room-1].Precedes(&point) {
		return math.MaxInt
	}
	for place := range s.Members {
		if point.Precedes(&s.Members[place]) {
			return place
		} else if s.close(point.Genes, s.Members[place].Genes) {
			return math.MaxInt
		}
	}
	return len(s.Members)
}

// byPrecedence breaks ties of fitness, so that any order of ends sorts alike.
func byPrecedence(a, b core.Individual) int {
	switch {
	case a.Precedes(&b):
		return -1
	case b.Precedes(&a):
		return 1
	default:
		return 0
	}
}

func (s Set) close(a, b []float64) bool {
	room := leastApart * leastApart * float64(len(a))
	for j, lower := range s.Bounds.Lower {
		if a[j] != b[j] {
			part := (a[j] - b[j]) / (s.Bounds.Upper[j] - lower)
			room -= part * part
		}
		if room <= 0 {
			return false
		}
	}
	return true
}

// Box is a part of the bounds: the points within Reach of Centre, gene by gene.
type Box struct {
	Centre, Reach []float64
	ToBeat        core.Fitness // that a search of it has to beat
}

// pick returns the rank of a random elite, more often a good one.
func (s Set) pick(random *rand.Rand) int {
	return int(math.Pow(random.Float64(), 3) * float64(len(s.Members)))
}

// Sample returns copies of up to n elites, more often good ones, each within the bounds.
func (s Set) Sample(n int, random *rand.Rand) (sample []core.Individual) {
	ranks := make([]int, min(n, len(s.Members)))
	for k := range ranks {
		ranks[k] = s.pick(random)
	}
	slices.Sort(ranks)
	for _, rank := range slices.Compact(ranks) {
		elite := s.Members[rank]
		elite.Genes = slices.Clone(elite.Genes)
		s.Bounds.Clamp(elite.Genes) // A device's float32 may have rounded a bound outwards.
		sample = append(sample, elite)
	}
	return sample
}

// round is a box round an elite, with room for its reach.
func (s Set) round(elite core.Individual) Box {
	return Box{Centre: elite.Genes, Reach: make([]float64, 0, len(elite.Genes)), ToBeat: elite.Fitness}
}

// Around returns a box round an elite, whose sides are all one random part of the ranges.
func (s Set) Around(random *rand.Rand) Box {
	centre, part := s.Members[s.pick(random)], widest*math.Pow(10, -decades*random.Float64())
	box := s.round(centre)
	for j, lower := range s.Bounds.Lower {
		box.Reach = append(box.Reach, part*(s.Bounds.Upper[j]-lower))
	}
	return box
}

// Cross returns a box round the better of two elites. Its sides come from their differences, so
// it is narrow where they agree. If it picks one elite twice, it is Around.
func (s Set) Cross(random *rand.Rand) Box {
	first, second := s.pick(random), s.pick(random)
	if first == second {
		return s.Around(random)
	}
	centre, other := s.Members[min(first, second)], s.Members[max(first, second)]
	box, times := s.round(centre), 0.6+1.2*random.Float64()
	for j, lower := range s.Bounds.Lower {
		box.Reach = append(box.Reach, max(times*math.Abs(other.Genes[j]-centre.Genes[j]), (s.Bounds.Upper[j]-lower)/1000))
	}
	return box
}

// Reopen returns a box that is narrow round an elite in some genes, and has all of the bounds in a
// random tenth to three fifths of them. A search of it can mend one part of an answer, and keep the rest.
func (s Set) Reopen(random *rand.Rand) Box {
	elite, box := s.Members[s.pick(random)], s.Whole()
	part, share := 0.1*math.Pow(10, -random.Float64()), 0.1+0.5*random.Float64()
	for j, kept := range elite.Genes {
		if random.Float64() >= share {
			box.Centre[j], box.Reach[j] = kept, 2*part*box.Reach[j]
		}
	}
	box.ToBeat = elite.Fitness
	return box
}

// Whole returns all of the bounds as a box. A search of it has to beat most of the elites.
func (s Set) Whole() Box {
	genes := s.Bounds.Genes()
	box := Box{Centre: make([]float64, 0, genes), Reach: make([]float64, 0, genes), ToBeat: s.Members[len(s.Members)/10].Fitness}
	for j, lower := range s.Bounds.Lower {
		upper := s.Bounds.Upper[j]
		box.Centre, box.Reach = append(box.Centre, lower/2+upper/2), append(box.Reach, upper/2-lower/2)
	}
	return box
}
