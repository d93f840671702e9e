package ordering

import (
	"math/rand/v2"
	"slices"
)

// crossover fills child with a permutation that is made from two others.
type crossover func(child, a, b []float64, random *rand.Rand)

// orderCrossover keeps a stretch of a in its place, and has the other items in b's order (Davis, 1985). It suits schedules.
func orderCrossover(child, a, b []float64, random *rand.Rand) {
	from, to := random.IntN(len(a)), random.IntN(len(a))
	from, to = min(from, to), max(from, to)+1
	isKept := make([]bool, len(a))
	for _, item := range a[from:to] {
		isKept[int(item)] = true
	}
	rest := slices.DeleteFunc(slices.Clone(b), func(item float64) bool { return isKept[int(item)] })
	copy(child, slices.Concat(rest[:from], a[from:to], rest[from:]))
}

// positionCrossover gives each position the item that one parent has there, as far as that is
// still free, and deals out the others at random (Tate and Smith, 1995). It suits assignments.
func positionCrossover(child, a, b []float64, random *rand.Rand) {
	isUsed := make([]bool, len(a))
	var gaps []int
	for _, i := range random.Perm(len(a)) {
		first, second := a[i], b[i]
		if random.IntN(2) == 0 {
			first, second = second, first
		}
		switch {
		case !isUsed[int(first)]:
			child[i] = first
		case !isUsed[int(second)]:
			child[i] = second
		default:
			gaps = append(gaps, i)
			continue
		}
		isUsed[int(child[i])] = true
	}
	for item, used := range isUsed {
		if !used {
			child[gaps[0]], gaps = float64(item), gaps[1:]
		}
	}
}

// edgeCrossover goes from each item to a neighbour that it has in a parent, and to one that it has in both where it can
// (Whitley, Starkweather and Fuquay, 1989). It suits routes. leg, unless it is nil, says which way out of a dead end is the shortest.
func edgeCrossover(leg func(from, to int) float64, isDirected bool) crossover {
	return func(child, a, b []float64, random *rand.Rand) {
		neighbours := neighboursIn(a, b, isDirected)
		isUsed := make([]bool, len(a))
		left := slices.Clone(a) // has all the items that are not used, and perhaps others
		item := int(a[0])
		for i := range child {
			child[i], isUsed[item] = float64(item), true
			open := slices.DeleteFunc(neighbours[item], func(other int) bool { return isUsed[other] })
			if len(open) > 0 {
				item = chooseEdge(open, random)
				continue
			}
			left = slices.DeleteFunc(left, func(other float64) bool { return isUsed[int(other)] })
			if len(left) > 0 {
				item = nearest(item, left, leg)
			}
		}
	}
}

// neighboursIn lists for each item those that follow it in two permutations and, unless edges are directed, those that it follows.
func neighboursIn(a, b []float64, isDirected bool) [][]int {
	neighbours, room := make([][]int, len(a)), make([]int, 4*len(a))
	for item := range neighbours {
		neighbours[item] = room[4*item : 4*item : 4*item+4]
	}
	for _, parent := range [][]float64{a, b} {
		for i := 1; i < len(parent); i++ {
			from, to := int(parent[i-1]), int(parent[i])
			neighbours[from] = append(neighbours[from], to)
			if !isDirected {
				neighbours[to] = append(neighbours[to], from)
			}
		}
	}
	return neighbours
}

// chooseEdge prefers a neighbour that is listed twice.
func chooseEdge(open []int, random *rand.Rand) int {
	for i, item := range open {
		if slices.Contains(open[:i], item) {
			return item
		}
	}
	return open[random.IntN(len(open))]
}

func nearest(from int, items []float64, leg func(from, to int) float64) int {
	best := int(items[0])
	if leg == nil {
		return best
	}
	for _, item := range items {
		if leg(from, int(item)) < leg(from, best) {
			best = int(item)
		}
	}
	return best
}
