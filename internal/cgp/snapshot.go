package cgp

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// snapshot is all of an engine's state. It is stored as a gob, so fields may be
// added but never renamed.
type snapshot struct {
	Bits                              int
	Generation, Evaluations, Restarts int64
	Executed                          float64

	Lives       []life
	Standings   []standing
	Parents     []parent
	Front, News core.Front
	Waiting     [][]float64
}

// snapshotFields is snapshot without MarshalBinary, which gob would call.
type snapshotFields snapshot

func (s *snapshot) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode((*snapshotFields)(s))
	return data.Bytes(), err
}

// Snapshot copies the engine's state off the device.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	return &snapshot{
		e.device.Bits, e.generation, e.evaluations, e.restarts, e.executed,
		slices.Clone(e.lives), e.standings, e.device.readParents(0, len(e.lives)), e.front, e.news, e.waiting,
	}, e.device.queue.Err()
}

// Restore takes a new engine to the state of a snapshot of the same problem,
// with as many of its demes as there is room for.
func (e *Engine) Restore(data []byte) error {
	var s snapshot
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode((*snapshotFields)(&s)); err != nil {
		return err
	}
	d := e.device
	if len(s.Standings) != len(s.Lives) || len(s.Parents) != len(s.Lives) ||
		slices.ContainsFunc(s.Parents, func(p parent) bool { return len(p.Cells) != 2*d.cells() || len(p.Constants) != d.Constants }) {
		return errors.New("the snapshot does not fit the problem")
	}
	e.generation, e.evaluations, e.restarts, e.executed = s.Generation, s.Evaluations, s.Restarts, s.Executed
	if e.news, e.waiting = s.News, s.Waiting; s.Bits == d.Bits { // Errors of another precision may be too good to beat.
		e.front = s.Front
	}
	for deme := range e.lives {
		if deme >= len(s.Lives) {
			e.lives[deme] = e.newLife(deme, int64(deme))
			continue
		}
		if e.lives[deme], e.standings[deme] = s.Lives[deme], s.Standings[deme]; s.Bits != d.Bits {
			e.lives[deme].Fresh = max(e.lives[deme].Fresh, unscored)
		}
		d.writeParent(deme, s.Parents[deme], s.Standings[deme])
	}
	d.writeLives(e.lives)
	return d.queue.Err()
}
