package grid

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// Store is a run's key-value bucket in JetStream.
type Store struct{ kv jetstream.KeyValue }

func bucket(run string) string { return "skerry-" + run }

// CreateStore makes the store of a run.
func (c *Conn) CreateStore(ctx context.Context, run string) (*Store, error) {
	js, err := jetstream.New(c.NATS)
	if err != nil {
		return nil, err
	}
	kv, err := js.CreateOrUpdateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: bucket(run)})
	return &Store{kv}, err
}

// OpenStore opens the store that a run's coordinator has made.
func (c *Conn) OpenStore(ctx context.Context, run string) (*Store, error) {
	js, err := jetstream.New(c.NATS)
	if err != nil {
		return nil, err
	}
	kv, err := js.KeyValue(ctx, bucket(run))
	return &Store{kv}, err
}

// NewName returns a name for a run, a process or a blob that is safe in a subject.
func NewName() string {
	name := make([]byte, 8)
	_, _ = rand.Read(name) // It never fails.
	return hex.EncodeToString(name)
}

// Blob names bytes in the store, which are kept in parts and never rewritten.
// JetStream's own object store loses an object when a write over it fails.
type Blob struct {
	Name   string `json:"name"`
	Parts  int    `json:"parts"`
	SHA256 string `json:"sha256"`
}

const (
	partBytes   = 512 << 10
	partTimeout = 10 * time.Second
)

func (b Blob) key(part int) string { return fmt.Sprintf("blob.%s.%d", b.Name, part) }

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (s *Store) put(ctx context.Context, name string, data []byte) (Blob, error) {
	blob := Blob{Name: name, SHA256: checksum(data)}
	for part := range slices.Chunk(data, partBytes) {
		ctx, cancel := context.WithTimeout(ctx, partTimeout)
		_, err := s.kv.Put(ctx, blob.key(blob.Parts), part)
		cancel()
		if err != nil {
			return Blob{}, err
		}
		blob.Parts++
	}
	return blob, nil
}

func (s *Store) get(ctx context.Context, blob Blob) (data []byte, err error) {
	for part := range blob.Parts {
		ctx, cancel := context.WithTimeout(ctx, partTimeout)
		entry, err := s.kv.Get(ctx, blob.key(part))
		cancel()
		if err != nil {
			return nil, err
		}
		data = append(data, entry.Value()...)
	}
	if checksum(data) != blob.SHA256 {
		return nil, fmt.Errorf("the stored %s is corrupt", blob.Name)
	}
	return data, nil
}
