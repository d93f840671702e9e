package grid

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"regexp"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

// NewName returns a name for a run or a process.
func NewName() string {
	name := make([]byte, 8)
	_, _ = rand.Read(name) // It never fails.
	return hex.EncodeToString(name)
}

var namePattern = regexp.MustCompile(`^[0-9a-f]{16}$`)

// IsName reports whether text could have come from NewName. Subjects hold only
// such names and numbers: a dot or a star in one would reach into other runs.
func IsName(text string) bool { return namePattern.MatchString(text) }

func subject(run, topic string) string { return "skerry." + run + "." + topic }

// MigrantSubject is the stem of the subjects that a run's migrants travel on.
func MigrantSubject(run string) string { return subject(run, "migrants") }

// Hello greets the coordinator of a run, or if run is empty, of any one run
// that has this token.
func (c *Conn) Hello(ctx context.Context, run string, h Hello) (Welcome, error) {
	if run == "" {
		run = c.token.namespace()
	}
	return ask[Welcome](ctx, c, subject(run, "hello"), h)
}

// OnHello answers greetings.
func (c *Conn) OnHello(run string, answer func(Hello) (Welcome, error)) error {
	if err := serve(c, subject(run, "hello"), "", answer); err != nil {
		return err
	}
	return serve(c, subject(c.token.namespace(), "hello"), "coordinators", answer)
}

// Report gives the coordinator an island's status, and returns its orders.
func (c *Conn) Report(ctx context.Context, run string, s Status) (Orders, error) {
	return ask[Orders](ctx, c, subject(run, "status"), s)
}

// OnReport answers the islands' reports. An error drops the report.
func (c *Conn) OnReport(run string, answer func(Status) (Orders, error)) error {
	return serve(c, subject(run, "status"), "", answer)
}

// Summon asks every island to report now. Since orders only ever come in
// answer to a report, a summons may be lost or repeated without harm.
func (c *Conn) Summon(run string) {
	_ = c.NATS.Publish(subject(run, "summons"), nil) // The next report is never far off.
}

// OnSummons calls summoned at each summons.
func (c *Conn) OnSummons(run string, summoned func()) error {
	_, err := c.NATS.Subscribe(subject(run, "summons"), func(*nats.Msg) { summoned() })
	return err
}

func ask[Answer any](ctx context.Context, c *Conn, subject string, question any) (answer Answer, err error) {
	sealer := c.token.sealer(subject)
	data, err := sealer.seal(question)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	reply, err := c.NATS.RequestWithContext(ctx, subject, data)
	if err != nil {
		return answer, fmt.Errorf("no answer from a coordinator: %w", err)
	}
	err = sealer.answering(data).open(reply.Data, &answer)
	return answer, err
}

// serve answers each question. Of the subscribers in a named queue, only one is asked.
func serve[Question, Answer any](c *Conn, subject, queue string, answer func(Question) (Answer, error)) error {
	sealer := c.token.sealer(subject)
	reply := func(data []byte) ([]byte, error) {
		var question Question
		if err := sealer.open(data, &question); err != nil {
			return nil, err
		}
		a, err := answer(question)
		if err != nil {
			return nil, err
		}
		return sealer.answering(data).seal(a)
	}
	_, err := c.NATS.QueueSubscribe(subject, queue, func(message *nats.Msg) {
		data, err := reply(message.Data)
		if err != nil {
			c.rejected.Add(1)
			c.log.Warn("dropped a message", zap.Error(err))
			return
		}
		_ = message.Respond(data) // The asker will ask again.
	})
	if err != nil {
		return err
	}
	return c.NATS.Flush()
}
