package stored

import (
	"bytes"
	"encoding/gob"
)

// Snapshot is an engine's part of a checkpoint, in no device's terms. It is stored as a gob of State.
type Snapshot[T Population | Graphs | Orderings | Fronts] struct{ State T }

// MarshalBinary encodes the snapshot.
func (s *Snapshot[T]) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(&s.State)
	return data.Bytes(), err
}

// ReadSnapshot decodes a snapshot.
func ReadSnapshot[T Population | Graphs | Orderings | Fronts](data []byte) (state T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&state)
	return state, err
}

// Population is the state of an engine of real genes.
type Population struct {
	Method      string
	Bits, Genes int
	Traits      int // strategy parameters of an individual
	Notebook    int // the length of a deme's Notes
	Size        int // of the largest deme

	Generation, Evaluations, Restarts int64
	Offered                           Fitness // the best that the host has been given
	Demes                             []Deme
}

// Deme is a deme of a Population.
type Deme struct {
	Life DemeSearch

	Leader Fitness // at the last survey, as is Spread
	Spread float64

	Notes    []float64   // what the kernels keep for it, with its operator's state
	Champion []float64   // the best that it has ever held: genes, violation and cost
	Rows     [][]float64 // one for each gene and strategy parameter, then violations and costs
}

// DemeSearch is a deme's search since its last restart.
type DemeSearch struct {
	Size, Top int
	Born      int64
	Lenient   int64 // generations for which it overlooks small violations
	Fresh     bool  // none of it has been scored
	Near      bool  // it was seeded round the deme's champion
	Mixed     bool  // it has admitted migrants
	Closed    bool  // it admits none

	Best, Record Fitness // of its leaders; and that best when it last gained
	Gained       int64

	// Of format 2.
	ExtraBatches int   // of Size, in which CMA-ES samples the rest of its population
	Lineage      int64 // of elites
	Deadline     int64 // at which a learning search ends, unless it has gained on ToBeat
	ToBeat       Fitness
}

// Graphs is the state of a discovery's engine. Each deme has an entry of Lives, Standings and Parents.
type Graphs struct {
	Bits                              int
	Generation, Evaluations, Restarts int64
	Executed                          float64 // nodes, each times its rows

	Lives       []GraphSearch
	Standings   []GraphScore
	Parents     []Graph
	Front, News Front       // News is the part that the host has yet to be given
	Waiting     [][]float64 // migrants

	// Of the host's refining, since version 2.
	Credit               float64
	ViewRecords, Refined []float64 // nil until a search has settled
}

// GraphSearch is a deme's search since its last restart.
type GraphSearch struct {
	Span, Outputs       int
	Functions, Pressure uint32
	Fresh               uint32 // 0 if its parent is scored, 1 if not, and 2 if that is yet to be drawn

	Born, Gained, Patience int64
	Record                 GraphScore

	// Since version 2.
	View, FurtherConstants int
	OtherInputs            uint32 // a bit for each of the run's inputs that it does without, and for each scaled one that it has
}

// GraphScore is a graph's error, by the device's measure, and its active nodes.
type GraphScore struct {
	Error float64
	Nodes int
}

// Graph is a deme's parent. It has the run's own inputs and constants, unless it needs those of a regression's wider space.
type Graph struct {
	Cells     []uint32
	Constants []float64
}
