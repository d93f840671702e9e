package island

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/skerry-ea/skerry/internal/core"
)

// A checkpoint is a format byte, then gobs of a checkpointHead and of the
// engine's snapshot as bytes. Fields may be added but never renamed.
const checkpointFormat = 1

type checkpointHead struct {
	Digest                  string
	Best                    *core.Individual
	Record                  core.Fitness
	Gained                  int64
	Sent, Received, Dropped int64
}

type checkpoint struct {
	head   checkpointHead
	engine encoding.BinaryMarshaler
}

func (c checkpoint) MarshalBinary() ([]byte, error) {
	snapshot, err := c.engine.MarshalBinary()
	if err != nil {
		return nil, err
	}
	data := bytes.NewBuffer([]byte{checkpointFormat})
	encoder := gob.NewEncoder(data)
	err = errors.Join(encoder.Encode(c.head), encoder.Encode(snapshot))
	return data.Bytes(), err
}

// Checkpoint copies all of the island's state. Another goroutine may encode
// the copy while the island goes on.
func (i *Island) Checkpoint() (encoding.BinaryMarshaler, error) {
	snapshot, err := i.engine.Snapshot()
	r := i.Report()
	return checkpoint{checkpointHead{i.problem.Digest, r.Best, i.record, r.Gained, r.Sent, r.Received, r.Dropped}, snapshot}, err
}

// Restore takes a new island to the state of a checkpoint of the same problem,
// from any device.
func (i *Island) Restore(data []byte) error {
	if err := core.CheckFormat("the checkpoint", data, checkpointFormat); err != nil {
		return err
	}
	var head checkpointHead
	var snapshot []byte
	decoder := gob.NewDecoder(bytes.NewReader(data[1:]))
	if err := errors.Join(decoder.Decode(&head), decoder.Decode(&snapshot)); err != nil {
		return fmt.Errorf("read the checkpoint: %w", err)
	}
	if head.Digest != i.problem.Digest {
		return errors.New("the checkpoint is of another problem")
	}
	if err := i.engine.Restore(snapshot); err != nil {
		return fmt.Errorf("restore the checkpoint: %w", err)
	}
	r := &i.report
	r.Best, i.record, r.Gained, r.Sent, r.Received, r.Dropped = head.Best, head.Record, head.Gained, head.Sent, head.Received, head.Dropped
	return nil
}
