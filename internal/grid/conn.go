// Package grid is how a coordinator and its islands use NATS: the subjects,
// the messages and the store. docs/architecture.md describes the protocol.
package grid

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

// ErrRefused says that NATS did not accept the token.
var ErrRefused = errors.New("the server refused the token")

// Conn is a connection to NATS under a token.
type Conn struct {
	NATS  *nats.Conn
	token Token
	log   *zap.Logger
}

// Connect makes one attempt. Once connected, it reconnects for ever.
func Connect(url string, token Token, log *zap.Logger) (*Conn, error) {
	nc, err := nats.Connect(url,
		nats.Token(token.Password()),
		nats.MaxReconnects(-1),
		nats.ReconnectWait(250*time.Millisecond),
		nats.ReconnectBufSize(-1),          // What was said during an outage is stale after it.
		nats.FlusherTimeout(2*time.Second), // A frozen server would block a publisher for a minute.
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn("NATS", zap.Error(err)) }),
	)
	if errors.Is(err, nats.ErrAuthorization) {
		return nil, ErrRefused
	} else if err != nil {
		return nil, err
	}
	return &Conn{NATS: nc, token: token, log: log}, nil
}

// Close sends what is waiting, and closes the connection.
func (c *Conn) Close() { c.NATS.Close() }

// LocalHost is this machine's address on the way to the server.
func (c *Conn) LocalHost() (string, error) {
	host, _, err := net.SplitHostPort(c.NATS.LocalAddr())
	return host, err
}

// Subjects hold only hexadecimal names and numbers, never a user's text.
func (c *Conn) helloSubject() string      { return "skerry." + c.token.namespace() + ".hello" }
func runSubject(run, topic string) string { return "skerry." + run + "." + topic }

// MigrantSubject is the stem of the subjects that a run's migrants travel on.
func MigrantSubject(run string) string { return runSubject(run, "migrants") }

// Hello asks the coordinator to let an island in.
func (c *Conn) Hello(ctx context.Context, h Hello) (Welcome, error) {
	return ask[Welcome](ctx, c, c.helloSubject(), h)
}

// OnHello answers islands that ask to join.
func (c *Conn) OnHello(answer func(Hello) Welcome) error { return serve(c, c.helloSubject(), answer) }

// Report gives the coordinator an island's status, and returns its orders.
func (c *Conn) Report(ctx context.Context, run string, s Status) (Orders, error) {
	return ask[Orders](ctx, c, runSubject(run, "status"), s)
}

// OnReport answers the islands' reports.
func (c *Conn) OnReport(run string, answer func(Status) Orders) error {
	return serve(c, runSubject(run, "status"), answer)
}

// Summon asks every island to report now. Since orders only ever come in
// answer to a report, a summons may be lost or repeated without harm.
func (c *Conn) Summon(run string) {
	_ = c.NATS.Publish(runSubject(run, "summons"), nil) // The next report is never far off.
}

// OnSummons calls summoned at each summons.
func (c *Conn) OnSummons(run string, summoned func()) error {
	_, err := c.NATS.Subscribe(runSubject(run, "summons"), func(*nats.Msg) { summoned() })
	return err
}

func ask[Answer any](ctx context.Context, c *Conn, subject string, question any) (answer Answer, err error) {
	data, err := c.token.sealer(subject).seal(question)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	reply, err := c.NATS.RequestWithContext(ctx, subject, data)
	if err != nil {
		return answer, fmt.Errorf("no answer from a coordinator: %w", err)
	}
	return answer, c.token.sealer(subject+" answer").open(reply.Data, &answer)
}

func serve[Question, Answer any](c *Conn, subject string, answer func(Question) Answer) error {
	questions, answers := c.token.sealer(subject), c.token.sealer(subject+" answer")
	_, err := c.NATS.Subscribe(subject, func(message *nats.Msg) {
		var question Question
		if err := questions.open(message.Data, &question); err != nil {
			c.log.Warn("dropped a message", zap.Error(err))
			return
		}
		data, err := answers.seal(answer(question))
		if err == nil {
			err = message.Respond(data)
		}
		if err != nil {
			c.log.Warn("cannot answer", zap.Error(err))
		}
	})
	if err != nil {
		return err
	}
	return c.NATS.Flush()
}
