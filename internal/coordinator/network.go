package coordinator

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"slices"
	"strconv"

	"github.com/hashicorp/go-sockaddr"
	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/grid/server"
	"github.com/skerry-ea/skerry/internal/membership"
)

// address is where NATS listens, and the IP address at which it is reached.
type address struct {
	listen  *net.TCPAddr
	reached string
}

func parseAddress(listen, advertise string) (a address, err error) {
	if a.listen, err = net.ResolveTCPAddr("tcp", listen); err != nil {
		return a, cli.Refuse("--listen takes HOST:PORT: %v", err)
	}
	if a.listen.IP == nil {
		a.listen.IP = net.IPv4zero
	}
	switch {
	case advertise != "":
		ip, err := net.ResolveIPAddr("ip", advertise)
		if err != nil {
			return a, cli.Refuse("--advertise takes an address of this machine: %v", err)
		}
		a.reached = ip.String()
	case !a.listen.IP.IsUnspecified():
		a.reached = a.listen.IP.String()
	default:
		private, _ := sockaddr.GetPrivateIP() // Failing to find one gives "".
		public, _ := sockaddr.GetPublicIP()
		a.reached = cmp.Or(private, public, "127.0.0.1")
	}
	return a, nil
}

// url is how others reach a listener of this process.
func (a address) url(scheme string, listener *net.TCPAddr) string {
	host := listener.IP.String()
	if listener.IP.IsUnspecified() {
		host = a.reached
	}
	return scheme + "://" + net.JoinHostPort(host, strconv.Itoa(listener.Port))
}

// network is the coordinator's side of the grid: NATS, the store and gossip.
type network struct {
	url     string
	run     string
	conn    *grid.Conn
	group   *membership.Group
	closers []func()
}

// openNetwork publishes the run, and lets the roll answer the islands.
func openNetwork(ctx context.Context, a address, out *folder, roll *roll, log *zap.Logger) (_ *network, err error) {
	n := &network{run: grid.NewName()}
	defer func() {
		if err != nil {
			n.close()
			err = cmp.Or(context.Cause(ctx), err)
		}
	}()
	embedded, err := server.Start(server.Config{
		Host: a.listen.IP.String(), Port: a.listen.Port, Folder: out.store(), Password: out.token.Password(), Log: log.Named("nats"),
	})
	if err != nil {
		return nil, err
	}
	n.closers = append(n.closers, embedded.Close)
	n.url = a.url("nats", &net.TCPAddr{IP: a.listen.IP, Port: embedded.Port()})
	if n.conn, err = grid.Connect(n.url, out.token, log); err != nil {
		return nil, fmt.Errorf("connect to NATS at %s: %w", n.url, err)
	}
	n.closers = append(n.closers, n.conn.Close)
	if n.group, err = membership.Start(membership.Config{
		Name: grid.NewName(), Slot: membership.NoSlot, Host: a.reached, Key: out.token.GossipKey(), Run: n.run, Log: log.Named("gossip"),
	}); err != nil {
		return nil, err
	}
	n.closers = append(n.closers, n.group.Close)
	return n, n.publish(ctx, roll)
}

func (n *network) publish(ctx context.Context, roll *roll) error {
	store, err := n.conn.CreateStore(ctx, n.run)
	if err != nil {
		return fmt.Errorf("create the run's store: %w", err)
	}
	problem, err := store.PutProblem(ctx, roll.problem)
	if err != nil {
		return fmt.Errorf("store the problem: %w", err)
	}
	if err := n.conn.OnReport(n.run, roll.hear); err != nil {
		return err
	}
	gossip := n.group.Address()
	return n.conn.OnHello(func(hello grid.Hello) grid.Welcome {
		welcome := roll.admit(hello)
		welcome.Run, welcome.Gossip, welcome.Problem = n.run, gossip, problem
		return welcome
	})
}

func (n *network) summon() { n.conn.Summon(n.run) }

func (n *network) close() {
	for _, closer := range slices.Backward(n.closers) {
		closer()
	}
}
