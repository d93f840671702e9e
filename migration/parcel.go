package migration

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// A parcel is a byte for its kind, the problem's digest, and some records of little-endian
// float64, so that unlike devices mix. A migrant's record is its genes. An elite's has its violation and its cost after them.
const (
	migrantsKind, elitesKind = 1, 2

	maxParcelBytes = 512 << 10 // half of what NATS takes by default
)

// packer packs and unpacks the parcels of one problem.
type packer struct {
	digest string
	bounds core.Bounds
}

// recordLength is the numbers in a record of a kind.
func (p packer) recordLength(kind byte) int {
	if kind == elitesKind {
		return p.bounds.Genes() + 2
	}
	return p.bounds.Genes()
}

// capacity is the number of records that fit in a parcel, on a server with that max_payload.
func (p packer) capacity(kind byte, maxPayload int64) int {
	return (int(min(maxParcelBytes, maxPayload)) - 1 - len(p.digest)) / (8 * p.recordLength(kind))
}

// split shares out travellers among parcels. Elites get only one, since they are sent again and again.
func (p packer) split(all core.Travellers, maxPayload int64) (parts []core.Travellers) {
	for migrants := range slices.Chunk(all.Migrants, max(1, p.capacity(migrantsKind, maxPayload))) {
		parts = append(parts, core.Travellers{Migrants: migrants})
	}
	if n := min(len(all.Elites), p.capacity(elitesKind, maxPayload)); n > 0 {
		parts = append(parts, core.Travellers{Elites: all.Elites[:n]})
	}
	return parts
}

// pack takes travellers of one kind.
func (p packer) pack(part core.Travellers) []byte {
	kind, numbers := byte(migrantsKind), slices.Concat(part.Migrants...)
	for _, elite := range part.Elites {
		kind, numbers = elitesKind, append(append(numbers, elite.Genes...), elite.Violation, elite.Cost)
	}
	parcel, _ := binary.Append(append([]byte{kind}, p.digest...), binary.LittleEndian, numbers) // Floats always encode.
	return parcel
}

func (p packer) unpack(parcel []byte) (part core.Travellers, err error) {
	if len(parcel) == 0 || len(parcel) > maxParcelBytes {
		return part, fmt.Errorf("a parcel of %d bytes", len(parcel))
	}
	kind := parcel[0]
	if kind != migrantsKind && kind != elitesKind {
		return part, fmt.Errorf("a parcel of the kind %d, which this build does not know", kind)
	}
	body, ours := bytes.CutPrefix(parcel[1:], []byte(p.digest))
	if !ours {
		return part, errors.New("a parcel for another problem")
	}
	if len(body) == 0 || len(body)%(8*p.recordLength(kind)) != 0 {
		return part, errors.New("a parcel with records of the wrong length")
	}
	numbers := make([]float64, len(body)/8)
	if _, err := binary.Decode(body, binary.LittleEndian, numbers); err != nil {
		return part, err
	}
	n := p.bounds.Genes()
	for record := range slices.Chunk(numbers, p.recordLength(kind)) {
		switch genes := record[:n:n]; {
		case !p.bounds.Contains(genes):
			return core.Travellers{}, errors.New("a parcel with a point out of bounds")
		case kind == migrantsKind:
			part.Migrants = append(part.Migrants, genes)
		default:
			part.Elites = append(part.Elites, core.Individual{Genes: genes, Fitness: core.Fitness{Violation: record[n], Cost: record[n+1]}})
		}
	}
	return part, nil
}
