package island

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// A checkpoint is a format byte, then gobs of a checkpointHead and of each
// engine's snapshot as bytes, the lead's first. Fields may be added but never renamed.
const checkpointFormat = 1

type checkpointHead struct {
	Digest                  string
	Start                   []float64
	Best                    *core.Individual
	Record                  core.Fitness
	Gained                  int64
	Front                   core.Front
	Tally                   core.Tally
	Sent, Received, Dropped int64
	Failures                int64
	Failure                 string

	Books   books
	Helpers []storedHelper
}

type storedHelper struct {
	Account  account
	Progress core.Progress
}

type checkpoint struct {
	head    checkpointHead
	engines []encoding.BinaryMarshaler
}

func (c checkpoint) MarshalBinary() ([]byte, error) {
	data := bytes.NewBuffer([]byte{checkpointFormat})
	encoder := gob.NewEncoder(data)
	errs := []error{encoder.Encode(c.head)}
	for _, engine := range c.engines {
		snapshot, err := engine.MarshalBinary()
		errs = append(errs, err, encoder.Encode(snapshot))
	}
	return data.Bytes(), errors.Join(errs...)
}

// Checkpoint copies all of the island's state. Another goroutine may encode
// the copy while the island goes on.
func (i *Island) Checkpoint() (encoding.BinaryMarshaler, error) {
	r := i.Report()
	c := checkpoint{head: checkpointHead{
		Digest: i.problem.Digest, Start: i.problem.Start, Best: r.Best, Record: i.record, Gained: r.Gained, Tally: r.Tally, Front: r.Front,
		Sent: r.Sent, Received: r.Received, Dropped: r.Dropped, Failures: r.Failures, Failure: r.Failure, Books: i.team.books,
	}}
	for _, h := range i.team.helpers {
		c.head.Helpers = append(c.head.Helpers, storedHelper{h.account, h.Progress()})
	}
	for _, e := range i.team.engines() {
		snapshot, err := e.Snapshot()
		if err != nil {
			return nil, err
		}
		c.engines = append(c.engines, snapshot)
	}
	return c, nil
}

// Restore takes a new island to the state of a checkpoint of the same problem,
// from any device.
func (i *Island) Restore(data []byte) error {
	if err := core.CheckFormat("the checkpoint", data, checkpointFormat); err != nil {
		return err
	}
	var head checkpointHead
	decoder := gob.NewDecoder(bytes.NewReader(data[1:]))
	errs := []error{decoder.Decode(&head)}
	snapshots := make([][]byte, 1+len(head.Helpers))
	for k := range snapshots {
		errs = append(errs, decoder.Decode(&snapshots[k]))
	}
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("read the checkpoint: %w", err)
	}
	if head.Digest != i.problem.Digest {
		return errors.New("the checkpoint is of another problem")
	}
	r := &i.report
	if head.Tally.Coarse != r.Tally.Coarse { // Costs of another precision may be too good to reach.
		head.Tally, head.Books.Record = r.Tally, core.Worst()
	}
	if err := i.team.restore(head, snapshots); err != nil {
		return fmt.Errorf("restore the checkpoint: %w", err)
	}
	r.Best, i.record, r.Gained, r.Tally = head.Best, head.Record, head.Gained, head.Tally
	r.Sent, r.Received, r.Dropped = head.Sent, head.Received, head.Dropped
	r.Failures, r.Failure, r.Front = head.Failures, head.Failure, head.Front
	if !slices.Equal(head.Start, i.problem.Start) {
		return i.start()
	}
	return nil
}

// restore gives each helper its own snapshot. If the settings have changed so
// that one is gone, its counts are kept, and the lead gets the island's best.
func (t *team) restore(head checkpointHead, snapshots [][]byte) error {
	t.books = head.Books
	errs := []error{t.lead.Restore(snapshots[0])}
	for k, stored := range head.Helpers {
		if at := slices.IndexFunc(t.helpers, func(h *helper) bool { return h.Method == stored.Account.Method }); at >= 0 {
			t.helpers[at].account = stored.Account
			errs = append(errs, t.helpers[at].Restore(snapshots[1+k]))
			continue
		}
		t.Retired.Evaluations += stored.Progress.Evaluations
		if t.Retired.Restarts += stored.Progress.Restarts; head.Best != nil {
			_, err := t.lead.Admit([][]float64{head.Best.Genes})
			errs = append(errs, err)
		}
	}
	t.announce()
	return errors.Join(errs...)
}
