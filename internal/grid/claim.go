package grid

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/skerry-ea/skerry/internal/core"
)

// ErrSuperseded says that a later process has claimed what this one held.
var ErrSuperseded = errors.New("another process has taken this one's place")

// keptCheckpoints is how many a slot has: the newest, and one to fall back on.
const keptCheckpoints = 2

// Claim is a process's hold on a record. It serves one goroutine at a time.
type Claim struct {
	Epoch int64

	store       *Store
	key, holder string
	checkpoints []storedBlob // as at the claim, less any found corrupt, and with its own
	serial      int
}

// ClaimSlot takes a slot from whoever held it, with an epoch no lower than least.
func (s *Store) ClaimSlot(ctx context.Context, slot int, holder string, least int64) (*Claim, error) {
	return s.claim(ctx, fmt.Sprintf("slot.%d", slot), holder, least)
}

// ClaimRun is ClaimSlot for the coordinator.
func (s *Store) ClaimRun(ctx context.Context, holder string, least int64) (*Claim, error) {
	return s.claim(ctx, "coordinator", holder, least)
}

func (s *Store) claim(ctx context.Context, key, holder string, least int64) (*Claim, error) {
	c := &Claim{store: s, key: key, holder: holder}
	err := s.changeRecord(ctx, key, func(r *record) error {
		if r.Holder != holder { // If it is, an attempt that seemed to fail has landed.
			r.Holder, r.Epoch = holder, max(r.Epoch+1, least)
		}
		c.Epoch, c.checkpoints = r.Epoch, r.Checkpoints
		return nil
	})
	return c, err
}

func (s *Store) readRecord(ctx context.Context, key string) (r record, revision uint64, err error) {
	value, revision, err := s.read(ctx, key)
	if err != nil || revision == 0 {
		return record{Format: recordFormat}, 0, err
	}
	if err = json.Unmarshal(value, &r); err == nil && r.Format != recordFormat {
		err = core.FormatError{What: "the record of " + key, Found: r.Format, Known: recordFormat}
	}
	return r, revision, err
}

func (s *Store) changeRecord(ctx context.Context, key string, edit func(*record) error) error {
	for {
		r, revision, err := s.readRecord(ctx, key)
		if err != nil {
			return err
		}
		if err := edit(&r); err != nil {
			return err
		}
		value, _ := json.Marshal(r) // A record always encodes.
		err = s.write(ctx, key, value, jetstream.WithExpectLastSequencePerSubject(revision))
		if !isRefusal(err, wrongSequence, wrongSequenceInFlight) {
			return err
		}
	}
}

// holds returns ErrSuperseded if the record shows another's claim. One with a lower
// epoch does not count: it means only that the store has lost a write.
func (c *Claim) holds(r *record) error {
	if r.Epoch > c.Epoch || r.Epoch == c.Epoch && r.Holder != c.holder {
		return ErrSuperseded
	}
	return nil
}

// Check returns ErrSuperseded if the claim no longer holds.
func (c *Claim) Check(ctx context.Context) error {
	r, _, err := c.store.readRecord(ctx, c.key)
	if err != nil {
		return err
	}
	return c.holds(&r)
}

// Load returns the newest checkpoint that is whole, or nil if there is none,
// and the number that were not.
func (c *Claim) Load(ctx context.Context) (checkpoint []byte, corrupt int, err error) {
	for ; len(c.checkpoints) > 0; c.checkpoints = c.checkpoints[1:] {
		if checkpoint, err = c.store.Get(ctx, Blob(c.checkpoints[0])); !errors.Is(err, errCorrupt) {
			return checkpoint, corrupt, err
		}
		corrupt++
	}
	return nil, corrupt, nil
}

// PassOver makes Load and Save do without the newest checkpoint. The record names it until the next Save.
func (c *Claim) PassOver() { c.checkpoints = c.checkpoints[min(1, len(c.checkpoints)):] }

// Save writes a checkpoint under a new name, and then points the record at it
// and at the one before. A failure at any step leaves the record as it was.
func (c *Claim) Save(ctx context.Context, checkpoint []byte) error {
	if err := c.sweep(ctx); err != nil {
		return err
	}
	c.serial++
	blob, err := c.store.put(ctx, fmt.Sprintf("%s.%d.%d", c.key, c.Epoch, c.serial), checkpoint)
	if err != nil {
		return err
	}
	kept := append([]storedBlob{storedBlob(blob)}, c.checkpoints[:min(keptCheckpoints-1, len(c.checkpoints))]...)
	if err := c.store.changeRecord(ctx, c.key, func(r *record) error {
		err := c.holds(r)
		r.Epoch, r.Holder, r.Checkpoints = c.Epoch, c.holder, kept
		return err
	}); err != nil {
		return err
	}
	c.checkpoints = kept
	return c.sweep(ctx)
}

// checkpointAge reads the name that Save gave a checkpoint.
func checkpointAge(name string) (epoch, serial int64) {
	_, _ = fmt.Sscanf(name, "slot.%d.%d.%d", new(int), &epoch, &serial) // Any other name counts as the oldest.
	return epoch, serial
}

// compareCheckpoints orders the names of a slot's checkpoints from old to new.
func compareCheckpoints(a, b string) int {
	epochA, serialA := checkpointAge(a)
	epochB, serialB := checkpointAge(b)
	return cmp.Or(cmp.Compare(epochA, epochB), cmp.Compare(serialA, serialB))
}

// sweep removes the slot's blobs that the record does not name. It spares those
// of later epochs, in case this process is frozen halfway through.
func (c *Claim) sweep(ctx context.Context) error {
	r, _, err := c.store.readRecord(ctx, c.key)
	if err = errors.Join(err, c.holds(&r)); err != nil {
		return err
	}
	return c.store.sweep(ctx, c.key, func(name string) bool {
		epoch, _ := checkpointAge(name)
		return epoch <= c.Epoch && !slices.ContainsFunc(r.Checkpoints, func(b storedBlob) bool { return b.Name == name })
	})
}
