package ordering

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/route"
)

// assemblyCrossover is edge assembly (Nagata and Kobayashi, 1997), for a symmetric route. The legs in which two trips differ
// fall into cycles that alternate between them. The child is a with each cycle of b's that makes it shorter, once any subtours are joined up again.
func assemblyCrossover(r *route.Route) crossover {
	nearest := r.Nearest()
	return func(child, a, b []float64, random *rand.Rand) {
		best := linksOf(r.AppendTrip(nil, a))
		tried := assembly{Route: r, nearest: nearest, links: slices.Clone(best), subtour: make([]int, r.Places)}
		for _, cycle := range alternatingCycles(best, linksOf(r.AppendTrip(nil, b)), random) {
			if tried.gainsBy(cycle) {
				copy(best, tried.links)
			} else {
				copy(tried.links, best)
			}
		}
		var trip []uint32
		best.follow(0, func(place int) { trip = append(trip, uint32(place)) })
		r.ReadTrip(child, trip)
	}
}

// links gives each place its two neighbours.
type links [][2]int

const noPlace = -1

func linksOf(trip []uint32) links {
	l := make(links, len(trip))
	for i, place := range trip {
		l[place] = [2]int{int(trip[(i+len(trip)-1)%len(trip)]), int(trip[(i+1)%len(trip)])}
	}
	return l
}

func (l links) has(a, b int) bool { return l[a][0] == b || l[a][1] == b }

// relink makes one of a's neighbours another.
func (l links) relink(a, from, to int) { l[a][slices.Index(l[a][:], from)] = to }

func (l links) cut(a, b int)  { l.relink(a, b, noPlace); l.relink(b, a, noPlace) }
func (l links) join(a, b int) { l.relink(a, noPlace, b); l.relink(b, noPlace, a) }

// follow visits the places of the subtour that one is on.
func (l links) follow(start int, visit func(place int)) {
	for from, at := l[start][0], start; ; {
		visit(at)
		from, at = at, l[at][0]+l[at][1]-from
		if at == start {
			return
		}
	}
}

// alternatingCycles shares out the legs that only one of two trips has. A cycle lists its places, the first again at the end, and begins with a leg of a.
func alternatingCycles(a, b links, random *rand.Rand) (cycles [][]int) {
	left := [2]links{slices.Clone(a), slices.Clone(b)}
	for place, neighbours := range a {
		for _, other := range neighbours {
			if place < other && b.has(place, other) {
				left[0].cut(place, other)
				left[1].cut(place, other)
			}
		}
	}
	for _, start := range random.Perm(len(a)) {
		for path := []int{start}; len(path) > 1 || left[0][start] != [2]int{noPlace, noPlace}; {
			at, whose, k := path[len(path)-1], left[(len(path)-1)%2], random.IntN(2)
			if whose[at][k] == noPlace {
				k = 1 - k
			}
			to := whose[at][k]
			whose.cut(at, to)
			path = append(path, to)
			for i := len(path) - 3; i >= 0; i -= 2 {
				if path[i] == to {
					cycles, path = append(cycles, slices.Concat(path[i+i%2:], path[i+1:i+1+i%2])), path[:i+1]
					break
				}
			}
		}
	}
	return cycles
}

// assembly is a trip that is being changed.
type assembly struct {
	*route.Route
	nearest []uint32
	links   links
	subtour []int // of each place, named by one of its places
}

// gainsBy takes a cycle's legs of b in place of those of a, and reports whether that has led to a shorter trip. If not, the links are spoilt.
func (s *assembly) gainsBy(cycle []int) bool {
	gain := 0.0
	for i := 0; i+1 < len(cycle); i += 2 {
		if !s.links.has(cycle[i], cycle[i+1]) || s.links.has(cycle[i+1], cycle[i+2]) { // An earlier join has changed them.
			return false
		}
		s.links.cut(cycle[i], cycle[i+1])
		gain += s.Leg(cycle[i], cycle[i+1]) - s.Leg(cycle[i+1], cycle[i+2])
	}
	for i := 1; i+1 < len(cycle); i += 2 {
		s.links.join(cycle[i], cycle[i+1])
	}
	for gain > 0 {
		start, size := s.smallestSubtour()
		if size == s.Places {
			return true
		}
		gain -= s.joinUp(start)
	}
	return false
}

func (s *assembly) smallestSubtour() (start, size int) {
	for place := range s.subtour {
		s.subtour[place] = noPlace
	}
	size = math.MaxInt
	for first := range s.subtour {
		if s.subtour[first] != noPlace {
			continue
		}
		count := 0
		s.links.follow(first, func(place int) { s.subtour[place], count = first, count+1 })
		if count < size {
			start, size = first, count
		}
	}
	return start, size
}

// joinUp exchanges a leg of a subtour and a leg near it for the two that join them at least cost, and returns that. It is infinite if no other subtour is near.
func (s *assembly) joinUp(start int) (cost float64) {
	cost = math.Inf(1)
	var a, b, c, d int
	s.links.follow(start, func(place int) {
		for _, near := range s.nearest[place*route.Neighbours:][:route.Neighbours] {
			if s.subtour[near] == start {
				continue
			}
			for k := range 4 {
				mine, its := s.links[place][k/2], s.links[near][k%2]
				if added := s.Leg(place, int(near)) + s.Leg(mine, its) - s.Leg(place, mine) - s.Leg(int(near), its); added < cost {
					cost, a, b, c, d = added, place, mine, int(near), its
				}
			}
		}
	})
	if !math.IsInf(cost, 1) {
		s.links.cut(a, b)
		s.links.cut(c, d)
		s.links.join(a, c)
		s.links.join(b, d)
	}
	return cost
}
