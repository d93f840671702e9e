package grid

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/skerry-ea/skerry/internal/core"
)

// Store is a run's JetStream stream, used as a map from keys to values.
//
// It is a plain stream because JetStream's object store loses an object when a
// write over it fails, and its key-value store reads from replicas that may be behind.
type Store struct {
	js     jetstream.JetStream
	stream jetstream.Stream
	prefix string
}

// StreamName is the name of a run's stream.
func StreamName(run string) string { return "skerry-" + run }

// CreateStore makes the store of a run, or opens the one that there is. With 0
// replicas, a cluster keeps three copies and a single server one.
func (c *Conn) CreateStore(ctx context.Context, run string, replicas int) (*Store, error) {
	if replicas == 0 && c.NATS.ConnectedClusterName() != "" {
		replicas = 3
	}
	return c.store(ctx, run, func(ctx context.Context, js jetstream.JetStream) (jetstream.Stream, error) {
		if stream, err := js.Stream(ctx, StreamName(run)); !errors.Is(err, jetstream.ErrStreamNotFound) {
			return stream, err
		}
		return js.CreateStream(ctx, jetstream.StreamConfig{
			Name: StreamName(run), Subjects: []string{subject(run, "store.>")}, Replicas: replicas,
			MaxMsgsPerSubject: 2, // If the last write of a record is torn off, the one before remains.
		})
	})
}

// OpenStore opens the store that a run's coordinator has made.
func (c *Conn) OpenStore(ctx context.Context, run string) (*Store, error) {
	return c.store(ctx, run, func(ctx context.Context, js jetstream.JetStream) (jetstream.Stream, error) {
		return js.Stream(ctx, StreamName(run))
	})
}

func (c *Conn) store(ctx context.Context, run string, open func(context.Context, jetstream.JetStream) (jetstream.Stream, error)) (*Store, error) {
	js, err := jetstream.New(c.NATS)
	if err != nil {
		return nil, err
	}
	stream, err := persist(ctx, func(ctx context.Context) (jetstream.Stream, error) { return open(ctx, js) })
	return &Store{js: js, stream: stream, prefix: subject(run, "store.")}, err
}

// persist gives a request of at most one part its own deadline, and repeats it
// while a cluster elects a leader. With no connection it fails at once.
func persist[T any](ctx context.Context, request func(context.Context) (T, error)) (result T, err error) {
	const patience, timeout, pause = 20 * time.Second, 5 * time.Second, 500 * time.Millisecond
	for began := time.Now(); ; {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		result, err = request(attempt)
		cancel()
		if !isPassing(err) || time.Since(began) > patience {
			return result, err
		}
		select {
		case <-ctx.Done():
			return result, err
		case <-time.After(pause):
		}
	}
}

func isPassing(err error) bool {
	const clusterUnavailable, streamOffline, tooManyRequests = 10008, 10118, 429
	if refusal := (*jetstream.APIError)(nil); errors.As(err, &refusal) {
		return refusal.ErrorCode == clusterUnavailable || refusal.ErrorCode == streamOffline || refusal.Code == tooManyRequests
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrNoResponders)
}

// IsFull reports whether the store refused a write for want of room.
func IsFull(err error) bool {
	const accountExceeded, insufficientResources, storageExceeded, storeFailed = 10002, 10023, 10047, 10077
	refusal := (*jetstream.APIError)(nil)
	return errors.As(err, &refusal) &&
		slices.Contains([]jetstream.ErrorCode{accountExceeded, insufficientResources, storageExceeded, storeFailed}, refusal.ErrorCode)
}

// read returns a key's value and revision, which is 0 if there is none.
func (s *Store) read(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	message, err := persist(ctx, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return s.stream.GetLastMsgForSubject(ctx, s.prefix+key)
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	return message.Data, message.Sequence, nil
}

func (s *Store) write(ctx context.Context, key string, value []byte, options ...jetstream.PublishOpt) error {
	_, err := persist(ctx, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, s.prefix+key, value, options...)
	})
	return err
}

// Blob names bytes in the store. They are kept in parts, written one at a time
// and never written over.
type Blob struct {
	Name   string `json:"name"`
	Parts  int    `json:"parts"`
	SHA256 string `json:"sha256"`
}

const partBytes = 512 << 10

var errCorrupt = errors.New("it is torn or corrupt")

func (b Blob) key(part int) string { return fmt.Sprintf("blob.%s.%d", b.Name, part) }

func (s *Store) put(ctx context.Context, name string, data []byte) (Blob, error) {
	return s.putParts(ctx, name, slices.Chunk(data, partBytes))
}

// putParts is put for bytes that come in parts of at most partBytes.
func (s *Store) putParts(ctx context.Context, name string, parts iter.Seq[[]byte]) (Blob, error) {
	blob, hash := Blob{Name: name}, sha256.New()
	for part := range parts {
		if err := s.write(ctx, blob.key(blob.Parts), part); err != nil {
			return Blob{}, err
		}
		hash.Write(part)
		blob.Parts++
	}
	blob.SHA256 = hex.EncodeToString(hash.Sum(nil))
	return blob, nil
}

// Get returns the bytes of a blob.
func (s *Store) Get(ctx context.Context, blob Blob) ([]byte, error) {
	const trustedParts = 4096 // No more room than this is made on a blob's word.
	data := make([]byte, 0, min(uint(blob.Parts), trustedParts)*partBytes)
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
	blobs := s.prefix + "blob."
	info, err := persist(ctx, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return s.stream.Info(ctx, jetstream.WithSubjectFilter(blobs+stem+".>"))
	})
	if err != nil {
		return err
	}
	names := map[string]bool{}
	for subject := range info.State.Subjects {
		names[subject[len(blobs):strings.LastIndex(subject, ".")]] = true
	}
	for name := range names {
		if !dead(name) {
			continue
		}
		if _, err := persist(ctx, func(ctx context.Context) (any, error) {
			return nil, s.stream.Purge(ctx, jetstream.WithPurgeSubject(blobs+name+".*"))
		}); err != nil {
			return err
		}
	}
	return nil
}
