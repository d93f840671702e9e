package serve

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/grid/server"
	"github.com/skerry-ea/skerry/internal/membership"
)

// network is the coordinator's side of the grid: NATS and gossip.
type network struct {
	access   grid.Access    // as local islands use it too
	run      string         // empty for a queue
	joinURL  string         // for islands elsewhere
	embedded *server.Server // nil under --nats
	conn     *grid.Conn
	group    *membership.Group
	closers  []func()
}

// openNetwork publishes the run, and lets the coordinator answer the islands.
func (s *session) openNetwork(ctx context.Context) (_ *network, err error) {
	n := &network{run: s.found.Run}
	defer func() {
		if err != nil {
			n.close()
			err = cmp.Or(context.Cause(ctx), err)
		}
	}()
	if err := n.open(&s.host, s.found.Port); err != nil {
		return nil, err
	}
	if _, err := n.conn.Hello(ctx, n.run, grid.Hello{Look: true}); err == nil {
		return nil, cli.Refuse("another coordinator is running this run at %s; stop it first", grid.Redact(n.access.URL))
	}

	name := grid.NewName()
	host, err := n.gossipHost(s.address)
	if err != nil {
		return nil, err
	}
	if n.group, err = membership.Start(membership.Config{
		Name: name, Slot: membership.NoSlot, Host: host, Port: s.GossipPort,
		Key: n.access.Token.GossipKey(), Run: n.run, Log: s.log.Named("gossip"),
	}); err != nil {
		return nil, err
	}
	n.closers = append(n.closers, n.group.Close)
	return n, n.publish(ctx, s, coordinator.Network{Conn: n.conn, Name: name, Gossip: n.group.Address(), Alive: n.group.Has})
}

// open connects to NATS, which it first starts unless it is an outside one.
func (n *network) open(h *host, lastPort int) error {
	n.access, n.joinURL = h.Access, grid.Redact(h.Access.URL)
	if h.Access.URL == "" {
		if err := n.embed(h, lastPort); err != nil {
			return err
		}
	}
	return n.connect(h.log)
}

func (n *network) connect(log *zap.Logger) (err error) {
	if n.conn, err = grid.Connect(n.access, log); err != nil {
		return fmt.Errorf("connect to NATS at %s: %w", grid.Redact(n.access.URL), err)
	}
	n.closers = append(n.closers, n.conn.Close)
	return nil
}

// isConnected is false for a network that is still nil.
func (n *network) isConnected() bool { return n != nil && n.conn.NATS.IsConnected() }

func (n *network) publish(ctx context.Context, s *session, way coordinator.Network) (err error) {
	if n.embedded != nil {
		way.Embedded, way.Store = n.embedded, s.storeConfig(0)
	} else if way.Store, err = n.prepareOutside(ctx, s); err != nil {
		return err
	}
	stop, err := s.coordinator.Publish(ctx, way, s.planIslands)
	if err == nil {
		n.closers = append(n.closers, stop)
	}
	return err
}

// embed starts the server. Left to choose a port, it takes the one that the
// islands know, if that is free.
func (n *network) embed(h *host, lastPort int) (err error) {
	c := server.Config{
		Host: h.address.listen.IP.String(), Port: cmp.Or(h.address.listen.Port, lastPort), Folder: h.out.Store(),
		Password: n.access.Token.Password(), TLS: n.access.Token.ServerTLS(h.tls), Log: h.log.Named("nats"),
	}
	if n.embedded, err = server.Start(c); err != nil && c.Port != h.address.listen.Port {
		h.log.Warn("islands from elsewhere will not find the run at its old port", zap.Error(err))
		c.Port = 0
		n.embedded, err = server.Start(c)
	}
	if err != nil {
		return err
	}
	n.closers = append(n.closers, n.embedded.Close)
	n.access = grid.Access{URL: url("nats", h.address.localIP(), n.embedded.Port()), Token: h.Access.Token}
	n.joinURL = url("nats", h.address.host, n.embedded.Port())
	if h.tls != nil && isTrusted(h.tls.Certificates[0], h.address.host, h.Access.CA) {
		n.joinURL = url("tls", h.address.host, n.embedded.Port())
	}
	return nil
}

// gossipHost returns the address at which islands reach this machine.
func (n *network) gossipHost(a address) (string, error) {
	switch {
	case a.advertised != "":
		return a.advertised, nil
	case n.embedded != nil:
		return a.outerIP(), nil
	}
	host, err := n.conn.LocalHost()
	if membership.MeansLoopback(host) && !membership.MeansLoopback(n.conn.ServerHost()) {
		return outwardIP(), nil // The server is on this machine, under a name by which others find it too.
	}
	return host, err
}

func (n *network) close() {
	for _, closer := range slices.Backward(n.closers) {
		closer()
	}
}
