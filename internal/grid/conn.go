// Package grid is how a coordinator and its islands use NATS: the subjects,
// the messages and the store. docs/protocol.md describes the protocol.
package grid

import (
	"net"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

// Conn is a connection to NATS under a token.
type Conn struct {
	NATS     *nats.Conn
	Unlisted bool // its run answers only the islands that greet it by name

	token    Token
	log      *zap.Logger
	denials  *denials
	rejected atomic.Int64
}

// Connect makes one attempt. Once connected, it reconnects for ever, unless
// the server comes to refuse it.
func Connect(a Access, log *zap.Logger) (*Conn, error) {
	denied := new(denials)
	options := []nats.Option{
		nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond), nats.ReconnectJitter(250*time.Millisecond, 250*time.Millisecond),
		nats.Timeout(5 * time.Second),
		nats.PingInterval(5 * time.Second),   // Finds a dead link in 15 s, not 6 minutes.
		nats.ReconnectBufSize(-1),            // What was said during an outage is stale after it.
		nats.FlusherTimeout(2 * time.Second), // A frozen server would block a publisher for a minute.
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			log.Warn("NATS", zap.Error(err))
			denied.note(err)
		}),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				log.Warn("lost NATS", zap.Error(err))
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info("reconnected to NATS") }),
	}
	nc, err := a.dial(options)
	if err != nil {
		return nil, err
	}
	return &Conn{NATS: nc, token: a.Token, log: log, denials: denied}, nil
}

// Close sends what is waiting, and closes the connection.
func (c *Conn) Close() { c.NATS.Close() }

// Supplanted reports whether the server has given way to one with another token.
func (c *Conn) Supplanted() bool { return showedDerivedCertificate(c.NATS.LastError()) }

// LocalHost is this machine's address on the way to the server.
func (c *Conn) LocalHost() (string, error) {
	host, _, err := net.SplitHostPort(c.NATS.LocalAddr())
	return host, err
}

// ServerHost is the server's name or address, as its URL has it.
func (c *Conn) ServerHost() string {
	u, err := url.Parse(c.NATS.ConnectedUrl())
	if err != nil {
		return ""
	}
	return u.Hostname()
}

// Rejected counts the messages that were malformed, oversized, foreign or stale.
func (c *Conn) Rejected() int64 { return c.rejected.Load() }
