package grid

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// Store is a run's JetStream stream, used as a map from keys to values.
//
// It is a plain stream because JetStream's object store loses an object when a
// write over it fails, and its key-value store reads from replicas that may be behind.
type Store struct {
	conn   *Conn
	access StoreAccess
	js     jetstream.JetStream
	stream jetstream.Stream
	run    string
	prefix string
}

// read returns a key's value and revision, which is 0 if there is none.
func (s *Store) read(ctx context.Context, key string) (value []byte, revision uint64, err error) {
	message, err := persist(ctx, s, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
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
	_, err := persist(ctx, s, func(ctx context.Context) (*jetstream.PubAck, error) {
		return s.js.Publish(ctx, s.prefix+key, value, options...)
	})
	return err
}

// keys lists those that match a filter, in order.
func (s *Store) keys(ctx context.Context, filter string) (keys []string, err error) {
	info, err := persist(ctx, s, func(ctx context.Context) (*jetstream.StreamInfo, error) {
		return s.stream.Info(ctx, jetstream.WithSubjectFilter(s.prefix+filter))
	})
	if err != nil {
		return nil, err
	}
	for subject := range info.State.Subjects {
		keys = append(keys, strings.TrimPrefix(subject, s.prefix))
	}
	slices.Sort(keys)
	return keys, nil
}

// remove deletes the keys that match a filter.
func (s *Store) remove(ctx context.Context, filter string) error {
	_, err := persist(ctx, s, func(ctx context.Context) (any, error) {
		return nil, s.stream.Purge(ctx, jetstream.WithPurgeSubject(s.prefix+filter))
	})
	return err
}
