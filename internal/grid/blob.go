package grid

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
)

// Blob names bytes in the store. They are kept in parts, written one at a time
// and never written over.
type Blob struct {
	Name   string `json:"name"`
	Parts  int    `json:"parts"`
	SHA256 string `json:"sha256"`
}

const partBytes = 512 << 10

// partBytes is the size of a part. JetStream gives one back as base64 within
// JSON, and a leaf node drops its link on a message above its max_payload.
func (s *Store) partBytes() int {
	const envelope, smallest = 512, 64
	fits := (int(s.conn.NATS.MaxPayload()) - envelope) / 4 * 3
	return max(smallest, min(cmp.Or(s.access.PartBytes, partBytes), fits))
}

var errCorrupt = errors.New("it is torn or corrupt")

func (b Blob) key(part int) string { return fmt.Sprintf("blob.%s.%d", b.Name, part) }

func (s *Store) put(ctx context.Context, name string, data []byte) (Blob, error) {
	return s.putPieces(ctx, name, slices.Values([][]byte{data}))
}

// putPieces is put for bytes that come in pieces.
func (s *Store) putPieces(ctx context.Context, name string, pieces iter.Seq[[]byte]) (Blob, error) {
	blob, hash := Blob{Name: name}, sha256.New()
	for piece := range pieces {
		for part := range slices.Chunk(piece, s.partBytes()) {
			if err := s.write(ctx, blob.key(blob.Parts), part); err != nil {
				return Blob{}, err
			}
			blob.Parts++
		}
		hash.Write(piece)
	}
	blob.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return blob, nil
}

// Get returns the bytes of a blob.
func (s *Store) Get(ctx context.Context, blob Blob) ([]byte, error) {
	const trustedBytes = 2 << 30 // The count of parts may be corrupt, so no more than this is allocated ahead.
	data := make([]byte, 0, min(uint(blob.Parts)*uint(s.partBytes()), trustedBytes))
	for part := range blob.Parts {
		value, _, err := s.read(ctx, blob.key(part))
		if err != nil {
			return nil, err
		}
		data = append(data, value...)
	}
	if core.Checksum(data) != blob.SHA256 {
		return nil, fmt.Errorf("%s: %w", blob.Name, errCorrupt)
	}
	return data, nil
}

// sweep removes the dead blobs among those whose names start with stem. That
// includes the parts that a killed writer left.
func (s *Store) sweep(ctx context.Context, stem string, dead func(name string) bool) error {
	keys, err := s.keys(ctx, "blob."+stem+".>")
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for _, key := range keys {
		names[key[len("blob."):strings.LastIndex(key, ".")]] = true
	}
	for name := range names {
		if !dead(name) {
			continue
		}
		if err := s.purge(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// purge removes the blobs of a name, in which a star stands for any one word.
func (s *Store) purge(ctx context.Context, name string) error {
	return s.remove(ctx, "blob."+name+".*")
}
