package migration

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
)

// inboxParcels is how many parcels wait before the oldest is dropped.
const inboxParcels = 16

// Config is what a link is made from. Only Log may be left nil.
type Config struct {
	Conn    *nats.Conn
	Subject string // each island listens on Subject.slot
	Slot    int

	// A migrant is let in only if it is of the problem that Digest names, and
	// within the Bounds.
	Digest string
	Bounds core.Bounds

	Topology Topology
	Live     func() []int // the slots of the live islands, in any order
	Log      *zap.Logger
}

func (c Config) packer() packer { return packer{c.Digest, c.Bounds} }

func (c Config) check() error {
	switch {
	case c.Conn == nil || c.Topology == nil || c.Live == nil:
		return errors.New("a link needs Conn, Topology and Live")
	case c.Bounds.Genes() == 0 || c.Bounds.Genes() != len(c.Bounds.Upper):
		return errors.New("a link needs a Lower and an Upper for each gene")
	case c.packer().capacity(migrantsKind, c.Conn.MaxPayload()) < 1:
		return fmt.Errorf("a migrant of %d genes does not fit in a parcel, which takes at most %d bytes and the NATS server's max_payload of %d",
			c.Bounds.Genes(), maxParcelBytes, c.Conn.MaxPayload())
	}
	return nil
}

// Link is an island's way to the others. Neither Send nor Receive ever waits
// for the network, and a parcel arrives at most once.
type Link struct {
	config       Config
	packer       packer
	subscription *nats.Subscription
	outbox       chan core.Travellers
	inbox        chan core.Travellers
	sender       sync.WaitGroup

	sent, dropped atomic.Int64
	latest        atomic.Pointer[[]int]
}

// NewLink starts to listen for migrants.
func NewLink(c Config) (*Link, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	c.Log = cmp.Or(c.Log, zap.NewNop())
	l := &Link{
		config: c, packer: c.packer(),
		outbox: make(chan core.Travellers, 1), inbox: make(chan core.Travellers, inboxParcels),
	}
	var err error
	if l.subscription, err = c.Conn.Subscribe(l.subject(c.Slot), l.deliver); err != nil {
		return nil, fmt.Errorf("listen for migrants: %w", err)
	}
	l.sender.Go(func() {
		for travellers := range l.outbox {
			l.publish(travellers)
		}
	})
	return l, nil
}

func (l *Link) subject(slot int) string { return fmt.Sprintf("%s.%d", l.config.Subject, slot) }

// Send posts travellers to the islands that the topology chooses. If the last
// ones are still waiting to go, these are not sent.
func (l *Link) Send(travellers core.Travellers) {
	select {
	case l.outbox <- travellers:
	default:
	}
}

func (l *Link) publish(travellers core.Travellers) {
	c := l.config
	others := slices.DeleteFunc(slices.Sorted(slices.Values(c.Live())), func(slot int) bool { return slot == c.Slot })
	if len(others) == 0 {
		return
	}
	destinations := c.Topology(c.Slot, slices.Compact(others))
	latest := append(slices.DeleteFunc(slices.Clone(l.Destinations()), func(slot int) bool {
		return slices.Contains(destinations, slot) || !slices.Contains(others, slot)
	}), destinations...)
	l.latest.Store(new(latest[max(0, len(latest)-LatestDestinations):]))
	for _, part := range l.packer.split(travellers, c.Conn.MaxPayload()) { // It may have reconnected to another server.
		parcel := l.packer.pack(part)
		for _, slot := range destinations {
			if err := c.Conn.Publish(l.subject(slot), parcel); err == nil {
				l.sent.Add(int64(len(part.Migrants)))
			} else if errors.Is(err, nats.ErrMaxPayload) {
				c.Log.Warn("cannot send a parcel", zap.Error(err))
			}
		}
	}
}

func (l *Link) deliver(message *nats.Msg) {
	travellers, err := l.packer.unpack(message.Data)
	if err != nil {
		l.dropped.Add(1)
		l.config.Log.Warn("dropped a parcel", zap.Error(err))
		return
	}
	if len(l.inbox) == cap(l.inbox) {
		l.dropped.Add(int64(len(l.take().Migrants)))
	}
	l.inbox <- travellers // There is room: nobody else fills it.
}

func (l *Link) take() core.Travellers {
	select {
	case travellers := <-l.inbox:
		return travellers
	default:
		return core.Travellers{}
	}
}

// Receive returns the travellers that have arrived, each within the bounds.
func (l *Link) Receive() (all core.Travellers) {
	for range len(l.inbox) {
		next := l.take()
		all.Migrants, all.Elites = append(all.Migrants, next.Migrants...), append(all.Elites, next.Elites...)
	}
	return all
}

// Counts returns the numbers of migrants sent, and dropped on arrival. A parcel
// that cannot be read counts as one.
func (l *Link) Counts() (sent, dropped int64) { return l.sent.Load(), l.dropped.Load() }

// LatestDestinations is the most that a report lists.
const LatestDestinations = 8

// Destinations returns the last few slots that migrants were sent to, the latest last.
func (l *Link) Destinations() []int {
	if latest := l.latest.Load(); latest != nil {
		return *latest
	}
	return nil
}

// Close stops the link, after which Send must not be called. It leaves the
// connection open.
func (l *Link) Close() {
	_ = l.subscription.Unsubscribe() // It fails only if the connection has closed already.
	close(l.outbox)
	l.sender.Wait()
}
