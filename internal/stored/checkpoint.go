package stored

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/skerry-ea/skerry/internal/core"
)

// A checkpoint is a format byte, a gob of Island, and then gobs of each engine's
// snapshot as bytes, the primary's first.
const checkpointFormat = 2

// Island is an island's state, but for its engines'.
type Island struct {
	Digest string
	Start  []float64 // the genes of the run file's start

	Best *Individual
	// Record is the best at the last gain, which was at the generation Gained.
	// A discovery keeps a graph's error in its Violation, and its size in its Cost.
	Record Fitness
	Gained int64
	Front  Front
	Tally  Tally

	Sent, Received, Dropped int64
	Failures                int64
	Failure                 string

	Books   Team
	Helpers []Helper

	// Of format 2.
	OnHost   HostSearches
	Lineages []Lineage
	Leaders  []End // of searches, which have yet to be offered to the elites

	Undominated []Individual
	RecordFront [][]float64 // their costs at the last gain

	Meeting Meeting
}

// Meeting is where an island in lockstep waits for the others, and whom it has for them.
type Meeting struct {
	Number   int64
	Migrants [][]float64
	Elites   []Individual
}

// Lineage is a set of elites.
type Lineage struct {
	Elites                   []Individual
	Number, Searches, Gained int64
	Record                   Fitness
	Stalled                  bool
}

// End is where a search has ended.
type End struct {
	Leader  Individual
	Lineage int64
}

// Team is what an island's engines have in common.
type Team struct {
	Record  Fitness  // the best when their shares of the device last changed
	Retired Progress // the counts of the search on the host, and of secondaries that earlier settings had
}

// Helper is a secondary engine.
type Helper struct {
	Account  Share
	Progress Progress
}

// Share is a secondary's part of the device.
type Share struct {
	Method string
	Favour int   // its rate is two to this power
	Credit int64 // evaluations that it has earned and not spent
}

// Checkpoint is an island and the snapshots of its engines, ready to encode.
type Checkpoint struct {
	Island  Island
	Engines []encoding.BinaryMarshaler
}

// MarshalBinary encodes the checkpoint.
func (c Checkpoint) MarshalBinary() ([]byte, error) {
	data := bytes.NewBuffer([]byte{checkpointFormat})
	encoder := gob.NewEncoder(data)
	errs := []error{encoder.Encode(c.Island)}
	for _, engine := range c.Engines {
		snapshot, err := engine.MarshalBinary()
		errs = append(errs, err, encoder.Encode(snapshot))
	}
	return data.Bytes(), errors.Join(errs...)
}

// ReadCheckpoint decodes a checkpoint, and leaves each snapshot for its engine to decode.
func ReadCheckpoint(data []byte) (island Island, snapshots [][]byte, err error) {
	// Format 1 only lacks some fields, which gob leaves at zero.
	if err := core.CheckFormat("the checkpoint", data, checkpointFormat); err != nil && !bytes.HasPrefix(data, []byte{1}) {
		return island, nil, err
	}
	decoder := gob.NewDecoder(bytes.NewReader(data[1:]))
	errs := []error{decoder.Decode(&island)}
	snapshots = make([][]byte, 1+len(island.Helpers))
	for k := range snapshots {
		errs = append(errs, decoder.Decode(&snapshots[k]))
	}
	if err := errors.Join(errs...); err != nil {
		return island, nil, fmt.Errorf("read the checkpoint: %w", err)
	}
	return island, snapshots, nil
}
