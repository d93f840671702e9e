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

	// crossedShare is the part of the boxes that take their sides from a second elite.
	crossedShare = 0.6
	// The others reach from widest of each range down by so many decades.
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

// Draw returns a box round an elite, more often a good one. Its sides come from the differences
// to another elite, so that it is narrow where the two agree; or all are one random part of the ranges.
func (s Set) Draw(random *rand.Rand) Box {
	pick := func() int { return int(math.Pow(random.Float64(), 3) * float64(len(s.Members))) }
	first, second := pick(), pick()
	crossed := first != second && random.Float64() < crossedShare
	centre, other := s.Members[min(first, second)], s.Members[max(first, second)]
	box := Box{Centre: centre.Genes, ToBeat: centre.Fitness}
	part, times := widest*math.Pow(10, -decades*random.Float64()), 0.6+1.2*random.Float64()
	for j, lower := range s.Bounds.Lower {
		width := s.Bounds.Upper[j] - lower
		reach := part * width
		if crossed {
			reach = max(times*math.Abs(other.Genes[j]-centre.Genes[j]), width/1000)
		}
		box.Reach = append(box.Reach, reach)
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
