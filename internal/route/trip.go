package route

import (
	"cmp"
	"slices"
)

// AppendTrip appends the round trip that a permutation stands for.
func (r *Route) AppendTrip(trip []uint32, genes []float64) []uint32 {
	for _, item := range genes {
		trip = append(trip, uint32(item))
	}
	if r.Places > r.Items {
		trip = append(trip, uint32(r.Items+1), uint32(r.Items))
	}
	return trip
}

// ReadTrip turns any round trip of the places into a permutation. A closed route begins with item 0.
func (r *Route) ReadTrip(genes []float64, trip []uint32) {
	n, at, step := r.Places, slices.Index(trip, 0), 1
	if r.Places > r.Items {
		at = slices.Index(trip, uint32(r.Items))
		if r.Symmetric && int(trip[(at+1)%n]) == r.Items+1 {
			step = n - 1
		}
	}
	for filled := 0; filled < r.Items; at = (at + step) % n {
		if int(trip[at]) < r.Items {
			genes[filled] = float64(trip[at])
			filled++
		}
	}
}

// Length is that of a round trip.
func (r *Route) Length(trip []uint32) (length float64) {
	from := trip[len(trip)-1]
	for _, to := range trip {
		length, from = length+r.Leg(int(from), int(to)), to
	}
	return length
}

// Nearest lists for each place the Neighbours others with the shortest legs from it, the nearest first. With too few places the last is repeated.
func (r *Route) Nearest() (all []uint32) {
	for from := range r.Places {
		byLeg := func(a, b uint32) int { return cmp.Compare(r.Leg(from, int(a)), r.Leg(from, int(b))) }
		var nearest []uint32
		for k := 1; k < r.Places; k++ {
			to := uint32((from + k) % r.Places) // Of equal legs, each place gets others.
			if len(nearest) < Neighbours || byLeg(to, nearest[Neighbours-1]) < 0 {
				at, _ := slices.BinarySearchFunc(nearest, to, byLeg)
				nearest = slices.Insert(nearest, at, to)[:min(Neighbours, len(nearest)+1)]
			}
		}
		for len(nearest) < Neighbours {
			nearest = append(nearest, nearest[len(nearest)-1])
		}
		all = append(all, nearest...)
	}
	return all
}
