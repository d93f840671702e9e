package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// StreamName is the name of a run's stream.
func StreamName(run string) string { return "skerry-" + run }

// StoreAccess is what a coordinator tells its islands of the way to the store.
type StoreAccess struct {
	Domain    string `json:"domain,omitempty"`     // of JetStream; empty for the server's own
	PartBytes int    `json:"part_bytes,omitempty"` // the most to write in one message; 0 for what the server takes
}

// StoreConfig is what a store is made from. Any field may be left zero.
type StoreConfig struct {
	StoreAccess
	Replicas  int   // 0 for as many as the servers allow, up to three
	DataBytes int64 // of the problem, which needs room beside the checkpoints
}

// CreateStore makes the store of a run, or opens the one that there is.
func (c *Conn) CreateStore(ctx context.Context, run string, config StoreConfig) (s *Store, created bool, err error) {
	s, err = c.OpenStore(ctx, run, config.StoreAccess)
	if err == nil {
		s.enlarge(ctx)
	}
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return s, false, err
	}
	// Only JetStream knows how many it can place: a leaf node gives a cluster's
	// name though it is one server, and an account may lack the tier.
	choices := []int{3, 2, 1}
	if config.Replicas > 0 {
		choices = []int{config.Replicas}
	}
	var reason error
	for _, replicas := range choices {
		err = s.create(ctx, replicas, config.DataBytes)
		if !IsFull(err) && !isRefusal(err, noPeers, notClustered, noTier, tooManyStreams) {
			return s, err == nil, err
		}
		if reason == nil || !isRefusal(err, noTier) {
			reason = fmt.Errorf("with %d replica(s): %w", replicas, err)
		}
	}
	return nil, false, reason
}

// OpenStore opens the store that a run's coordinator has made.
func (c *Conn) OpenStore(ctx context.Context, run string, access StoreAccess) (s *Store, err error) {
	own := c.NATS.ConnectedDomain()
	access.Domain = cmp.Or(access.Domain, own)
	s = &Store{conn: c, access: access, run: run, prefix: subject(run, "store.")}
	if access.Domain == own {
		s.js, err = jetstream.New(c.NATS)
	} else {
		s.js, err = jetstream.NewWithDomain(c.NATS, access.Domain)
	}
	if err != nil {
		return nil, err
	}
	// JetStream listens even while it elects a leader. Only a route that is just
	// coming up can leave this request without a listener, and not for long.
	const grace = time.Second
	began := time.Now()
	s.stream, err = persist(ctx, s, func(ctx context.Context) (jetstream.Stream, error) {
		stream, err := s.js.Stream(ctx, StreamName(run))
		if isRefusal(err, notEnabled, notEnabledForAccount) || errors.Is(err, nats.ErrNoResponders) && time.Since(began) > grace {
			return nil, s.noJetStream()
		}
		return stream, err
	})
	return s, err
}

func (s *Store) noJetStream() error {
	if s.access.Domain != "" {
		return fmt.Errorf("%w in the domain %q", errNoJetStream, s.access.Domain)
	}
	return fmt.Errorf("%w; enable it (nats-server -js), or if it is beyond a leaf node, give the coordinator its domain with --js-domain", errNoJetStream)
}

// Access is what another connection needs to open the store.
func (s *Store) Access() StoreAccess { return StoreAccess{s.access.Domain, s.partBytes()} }

// Replicas is the number of copies that JetStream keeps.
func (s *Store) Replicas() int { return s.stream.CachedInfo().Config.Replicas }

// create sets a limit on the stream's size only if the account demands one.
func (s *Store) create(ctx context.Context, replicas int, dataBytes int64) error {
	try := func(maxBytes int64) (err error) {
		s.stream, err = persist(ctx, s, func(ctx context.Context) (jetstream.Stream, error) {
			return s.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: StreamName(s.run), Subjects: []string{s.prefix + ">"}, Replicas: replicas, MaxBytes: maxBytes,
				Discard:           jetstream.DiscardNew, // By default a full stream drops its oldest messages.
				MaxMsgsPerSubject: 2,                    // If the last write of a record is torn off, the one before remains.
			})
		})
		return err
	}
	if err := try(0); !isRefusal(err, maxBytesRequired) {
		return err
	}
	account, err := persist(ctx, s, s.js.AccountInfo)
	if err != nil {
		return fmt.Errorf("ask for the account's limits: %w", err)
	}
	return reserve(share(account, replicas, 0, dataBytes), dataBytes, try)
}

// enlarge gives a stream that is over half full more room, if the account demands
// a limit and has room to spare. Failing that, the run goes on within what it has.
func (s *Store) enlarge(ctx context.Context) {
	info := s.stream.CachedInfo()
	config, had := info.Config, info.Config.MaxBytes
	if had <= 0 || int64(info.State.Bytes)+int64(s.partBytes()) < had/2 {
		return
	}
	account, err := persist(ctx, s, s.js.AccountInfo)
	if err != nil || !tierOf(account, config.Replicas).Limits.MaxBytesRequired {
		return
	}
	_ = reserve(share(account, config.Replicas, had, 0), had, func(maxBytes int64) error {
		config.MaxBytes = maxBytes
		_, err := persist(ctx, s, func(ctx context.Context) (jetstream.Stream, error) { return s.js.UpdateStream(ctx, config) })
		return err
	})
}

// tierOf returns the account's limits and usage for streams of so many replicas.
func tierOf(account *jetstream.AccountInfo, replicas int) jetstream.Tier {
	if len(account.Tiers) == 0 {
		return account.Tier
	}
	return account.Tiers[fmt.Sprint("R", replicas)]
}

// share is the size to ask for: what the stream has already, room for the data,
// and half of what the account then has left, so that other runs can start too.
func share(account *jetstream.AccountInfo, replicas int, had, dataBytes int64) int64 {
	const ample = 64 << 30
	tier := tierOf(account, replicas)
	free := dataBytes + 2*ample
	if limit := tier.Limits.MaxStore; limit >= 0 {
		if len(account.Tiers) == 0 { // A tier's limit is for one replica, and an account's for all.
			limit /= int64(replicas)
		}
		free = min(free, max(0, limit-max(int64(tier.ReservedStore), int64(tier.Store)/int64(replicas))))
	}
	size := had + min(free, (free+dataBytes)/2)
	if limit := tier.Limits.StoreMaxStreamBytes; limit > 0 {
		size = min(size, limit)
	}
	return size
}

// reserve tries a size, and then ever smaller ones above least: a server does
// not tell an account how much room it has itself.
func reserve(size, least int64, try func(maxBytes int64) error) error {
	const smallest = 64 << 10
	err := fmt.Errorf("%w: the account can spare %d bytes, and the run needs more than %d", errFull, size, least+smallest)
	for spare := size - least; spare >= smallest; spare /= 2 {
		if err = try(least + spare); !IsFull(err) && !isRefusal(err, noPeers) {
			break
		}
	}
	return err
}

// Delete removes the stream, with all that is in it.
func (s *Store) Delete(ctx context.Context) error {
	_, err := persist(ctx, s, func(ctx context.Context) (any, error) { return nil, s.js.DeleteStream(ctx, StreamName(s.run)) })
	if IsDeleted(err) {
		return nil // An attempt that seemed to fail has landed.
	}
	return err
}
