package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// JetStream's reasons for a refusal, from errors.json in nats-server.
const (
	accountExceeded       jetstream.ErrorCode = 10002
	noPeers               jetstream.ErrorCode = 10005
	clusterUnavailable    jetstream.ErrorCode = 10008
	insufficientResources jetstream.ErrorCode = 10023
	tooManyStreams        jetstream.ErrorCode = 10027
	notEnabledForAccount  jetstream.ErrorCode = 10039
	storageExceeded       jetstream.ErrorCode = 10047
	wrongSequence         jetstream.ErrorCode = 10071
	notClustered          jetstream.ErrorCode = 10074
	notEnabled            jetstream.ErrorCode = 10076
	storeFailed           jetstream.ErrorCode = 10077
	maxBytesRequired      jetstream.ErrorCode = 10113
	streamOffline         jetstream.ErrorCode = 10118
	noTier                jetstream.ErrorCode = 10120
	wrongSequenceInFlight jetstream.ErrorCode = 10164
)

func isRefusal(err error, codes ...jetstream.ErrorCode) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refusal.ErrorCode)
}

var errFull = errors.New("JetStream has no room")

// IsFull reports whether the store refused a write for want of room.
func IsFull(err error) bool { return errors.Is(err, errFull) }

// IsDeleted reports whether the run's stream is not there.
func IsDeleted(err error) bool { return errors.Is(err, jetstream.ErrStreamNotFound) }

// persist gives a request of at most one part its own deadline, and repeats it
// while a cluster elects a leader. With no connection or no permission it fails at once.
func persist[T any](ctx context.Context, s *Store, request func(context.Context) (T, error)) (result T, err error) {
	const patience, timeout, pause = 20 * time.Second, 5 * time.Second, 500 * time.Millisecond
	ctx, stop := s.conn.denials.watch(ctx, "$JS.", s.prefix)
	defer stop()
	for began := time.Now(); ; {
		attempt, cancel := context.WithTimeout(ctx, timeout)
		result, err = request(attempt)
		cancel()
		switch {
		case err == nil:
			return result, nil
		case isRefusal(err, accountExceeded, insufficientResources, storageExceeded, storeFailed):
			return result, fmt.Errorf("%w for %s: %w", errFull, StreamName(s.run), err)
		case ctx.Err() != nil || !isPassing(err):
			return result, cmp.Or(denialOf(ctx), err)
		case time.Since(began) > patience:
			return result, fmt.Errorf("JetStream has been out of service for %v: %w", patience, err)
		}
		select {
		case <-ctx.Done():
			return result, cmp.Or(denialOf(ctx), err)
		case <-time.After(pause):
		}
	}
}

// isPassing reports whether an error is temporary, so that the request is worth repeating.
func isPassing(err error) bool {
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok {
		return isRefusal(err, clusterUnavailable, streamOffline) || refusal.Code == http.StatusTooManyRequests
	}
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrNoResponders)
}
