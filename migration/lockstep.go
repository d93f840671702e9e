package migration

import (
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// maxSendingBytes leaves room for a sending in a report, beside the best individual.
const maxSendingBytes = 256 << 10

// Lockstep packs and addresses the travellers of an island in lockstep. Its parcels go
// with the island's report, and nothing about them depends on timing or on the server.
type Lockstep struct {
	Digest string
	Bounds core.Bounds

	Topology      string
	Slot, Islands int
	Seed          uint64
}

// Destinations returns the slots that the island sends to at a meeting.
func (l Lockstep) Destinations(meeting int64) []int {
	var others []int
	for slot := range l.Islands {
		if slot != l.Slot {
			others = append(others, slot)
		}
	}
	switch {
	case len(others) == 0:
		return nil
	case l.Topology == "random":
		draw := rand.New(rand.NewPCG(l.Seed, uint64(meeting)*core.MaxSlots+uint64(l.Slot)))
		return []int{others[draw.IntN(len(others))]}
	default:
		return Topologies()[l.Topology](l.Slot, others)
	}
}

// Pack returns parcels with as many of the travellers as fit in a sending, the migrants first, and counts those migrants.
func (l Lockstep) Pack(all core.Travellers) (parcels [][]byte, migrants int) {
	p := packer{l.Digest, l.Bounds}
	room := int64(maxSendingBytes)
	migrants = min(len(all.Migrants), p.capacity(migrantsKind, room))
	if migrants > 0 {
		parcels = append(parcels, p.pack(core.Travellers{Migrants: all.Migrants[:migrants]}))
		room -= int64(len(parcels[0]))
	}
	if elites := min(len(all.Elites), p.capacity(elitesKind, room)); elites > 0 {
		parcels = append(parcels, p.pack(core.Travellers{Elites: all.Elites[:elites]}))
	}
	return parcels, migrants
}

// Unpack returns the travellers of all the parcels, in their order. It passes over
// one that cannot be read, as a Link does.
func (l Lockstep) Unpack(parcels [][]byte) (all core.Travellers) {
	for _, parcel := range parcels {
		if part, err := (packer{l.Digest, l.Bounds}).unpack(parcel); err == nil {
			all.Migrants, all.Elites = slices.Concat(all.Migrants, part.Migrants), slices.Concat(all.Elites, part.Elites)
		}
	}
	return all
}
