package grid

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"syscall"

	"github.com/skerry-ea/skerry/internal/core"
)

// ErrDamagedArchive says that some or all of an archive could not be read.
var ErrDamagedArchive = errors.New("the archive is damaged")

// Export writes every slot's checkpoints as an archive. Islands may go on saving meanwhile.
func (s *Store) Export(ctx context.Context, to io.Writer) error {
	keys, err := s.keys(ctx, "slot.*")
	if err != nil {
		return err
	}
	archive, index := zip.NewWriter(to), archiveIndex{Format: archiveFormat, Run: s.run}
	add := func(name string, data []byte) error {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = file.Write(data)
		}
		return err
	}
	for _, key := range keys {
		slot, err := s.exportSlot(ctx, key, add)
		if err != nil {
			return err
		}
		index.Slots = append(index.Slots, slot)
	}
	text, _ := json.Marshal(index) // An index always encodes.
	if err := add(archiveIndexFile, text); err != nil {
		return err
	}
	return archive.Close()
}

// exportSlot passes on those of a slot's checkpoints that are whole. If none is,
// because the holder has replaced them since the record was read, it starts again.
func (s *Store) exportSlot(ctx context.Context, key string, add func(name string, data []byte) error) (slot archivedSlot, err error) {
	const attempts = 10
	var tried uint64
	for range attempts {
		r, revision, err := s.readRecord(ctx, key)
		if err != nil || revision == tried {
			return slot, err
		}
		slot, tried = archivedSlot{Key: key, Epoch: r.Epoch, Holder: r.Holder}, revision
		for _, blob := range r.Checkpoints {
			data, err := s.Get(ctx, Blob(blob))
			if errors.Is(err, errCorrupt) {
				continue
			} else if err != nil {
				return slot, err
			}
			if err := add(blob.Name, data); err != nil {
				return slot, err
			}
			slot.Checkpoints = append(slot.Checkpoints, blob.Name)
		}
		if len(slot.Checkpoints) > 0 {
			return slot, nil
		}
	}
	return slot, fmt.Errorf("the checkpoints of %s change faster than they can be read", key)
}

// Import puts back an archive's checkpoints, except in slots where the store has
// later ones, so it may be cut short and repeated. With ErrDamagedArchive it has
// still put back all that could be read.
func (s *Store) Import(ctx context.Context, from io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(from, size)
	if err != nil {
		return damage(err)
	}
	var index archiveIndex
	text, err := fs.ReadFile(archive, archiveIndexFile)
	if err != nil {
		return damage(err)
	}
	switch err := json.Unmarshal(text, &index); {
	case index.Format > archiveFormat:
		return core.FormatError{What: "the archive of checkpoints", Found: index.Format, Known: archiveFormat}
	case err != nil:
		return damage(err)
	case index.Run != s.run:
		return errors.New("the archive is of another run")
	}
	var damaged error
	for _, slot := range index.Slots {
		if err := s.importSlot(ctx, slot, archive); errors.Is(err, ErrDamagedArchive) {
			damaged = err
		} else if err != nil {
			return err
		}
	}
	return damaged
}

// damage tells a fault in an archive from a failure to read its file, which may pass.
func damage(err error) error {
	if errors.As(err, new(syscall.Errno)) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamagedArchive, err)
}

func (s *Store) importSlot(ctx context.Context, slot archivedSlot, archive fs.FS) (damaged error) {
	if len(slot.Checkpoints) == 0 {
		return nil
	}
	if has, err := s.hasCheckpoint(ctx, slot.Key, slot.Checkpoints[0]); has || err != nil {
		return err
	}
	var blobs []storedBlob
	for _, name := range slot.Checkpoints {
		data, err := fs.ReadFile(archive, name)
		if err != nil {
			damaged = damage(err)
			if !errors.Is(damaged, ErrDamagedArchive) {
				return err
			}
			continue
		}
		if err := s.purge(ctx, name); err != nil { // An import that was cut short has left parts.
			return err
		}
		blob, err := s.put(ctx, name, data)
		if err != nil {
			return err
		}
		blobs = append(blobs, storedBlob(blob))
	}
	if err := s.changeRecord(ctx, slot.Key, func(r *record) error {
		if r.Epoch < slot.Epoch {
			r.Epoch, r.Holder = slot.Epoch, slot.Holder
		}
		all := slices.Concat(blobs, r.Checkpoints)
		slices.SortStableFunc(all, func(a, b storedBlob) int { return compareCheckpoints(b.Name, a.Name) })
		all = slices.CompactFunc(all, func(a, b storedBlob) bool { return a.Name == b.Name })
		r.Checkpoints = all[:min(len(all), keptCheckpoints)]
		return nil
	}); err != nil {
		return err
	}
	return damaged
}

// hasCheckpoint reports whether a slot has the named checkpoint, whole, or a later one.
func (s *Store) hasCheckpoint(ctx context.Context, key, name string) (bool, error) {
	r, _, err := s.readRecord(ctx, key)
	if err != nil || len(r.Checkpoints) == 0 {
		return false, err
	}
	if order := compareCheckpoints(r.Checkpoints[0].Name, name); order != 0 {
		return order > 0, nil
	}
	_, err = s.Get(ctx, Blob(r.Checkpoints[0]))
	if errors.Is(err, errCorrupt) {
		return false, nil
	}
	return err == nil, err
}
