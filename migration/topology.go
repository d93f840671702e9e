// Package migration carries migrants between islands: a Topology says where
// they go, a parcel is how they are packed, and a Link sends them over NATS.
//
// Who leaves and who is replaced is decided on the device, by the same code
// that serves the demes of one island: see operators/kernels/migrants.cl.
//
// It is for Skerry's own commands, and may change in any release.
package migration

import (
	"math/rand/v2"
	"slices"
)

// Topology chooses where an island's migrants go. It is given the slots of the
// other live islands, in order and at least one, so a ring closes round a dead
// island by itself.
type Topology func(self int, others []int) (destinations []int)

// Topologies returns the topology of each name in a run file.
func Topologies() map[string]Topology {
	return map[string]Topology{"random": random, "ring": ring, "full": full, "none": none}
}

func random(_ int, others []int) []int { return []int{others[rand.IntN(len(others))]} }

func ring(self int, others []int) []int {
	next, _ := slices.BinarySearch(others, self)
	return []int{others[next%len(others)]}
}

func full(_ int, others []int) []int { return others }

func none(int, []int) []int { return nil }
