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
	s.Members = slices.Clone(s.Members)
	for _, end := range slices.SortedFunc(slices.Values(ends), byFitness) {
		place, _ := slices.BinarySearchFunc(s.Members, end, byFitness)
		isClose := func(other core.Individual) bool { return s.close(end.Genes, other.Genes) }
		if !end.Finite() || place >= room || slices.ContainsFunc(s.Members[:place], isClose) {
			continue
		}
		s.Members = slices.Insert(slices.DeleteFunc(s.Members, isClose), place, end)
		s.Members = s.Members[:min(room, len(s.Members))]
	}
	return s
}

func byFitness(a, b core.Individual) int {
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

// Around returns a box round an elite, whose sides are all one random part of the ranges.
func (s Set) Around(random *rand.Rand) Box {
	centre, part := s.Members[s.pick(random)], widest*math.Pow(10, -decades*random.Float64())
	box := Box{Centre: centre.Genes, ToBeat: centre.Fitness}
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
	box, times := Box{Centre: centre.Genes, ToBeat: centre.Fitness}, 0.6+1.2*random.Float64()
	for j, lower := range s.Bounds.Lower {
		box.Reach = append(box.Reach, max(times*math.Abs(other.Genes[j]-centre.Genes[j]), (s.Bounds.Upper[j]-lower)/1000))
	}
	return box
}

// Whole returns all of the bounds as a box. A search of it has to beat most of the elites.
func (s Set) Whole() Box {
	box := Box{ToBeat: s.Members[len(s.Members)/10].Fitness}
	for j, lower := range s.Bounds.Lower {
		upper := s.Bounds.Upper[j]
		box.Centre, box.Reach = append(box.Centre, lower/2+upper/2), append(box.Reach, upper/2-lower/2)
	}
	return box
}
