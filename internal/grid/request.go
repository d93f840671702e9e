package grid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

// confirm waits for the server to take in what was sent, and returns errDenied
// if it has refused the subject.
func (c *Conn) confirm(subject string) error {
	if err := c.NATS.Flush(); err != nil {
		return err
	}
	// The error handler may not have run yet, but the connection knows.
	if denied, ok := parseDenial(c.NATS.LastError()); ok && denied.subject == subject {
		return denied.err()
	}
	return nil
}

func (c *Conn) tooLarge(subject string, bytes int) error {
	topic := subject[strings.LastIndex(subject, ".")+1:]
	return fmt.Errorf("a %s message of %d bytes is %w of %d; raise that", topic, bytes, errTooLarge, c.NATS.MaxPayload())
}

// ask sends a sealed question, and opens the answer. It makes one attempt.
func ask[Answer any](ctx context.Context, c *Conn, subject string, question any) (answer Answer, err error) {
	sealer := c.token.sealer(subject)
	data, err := sealer.seal(question)
	if err != nil {
		return answer, err
	}
	ctx, stop := c.denials.watch(ctx, subject)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	reply, err := c.NATS.RequestWithContext(ctx, subject, data)
	if errors.Is(err, nats.ErrMaxPayload) {
		return answer, c.tooLarge(subject, len(data))
	} else if err != nil {
		return answer, cmp.Or(denialOf(ctx), fmt.Errorf("no answer from a coordinator: %w", err))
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
		if err := message.Respond(data); errors.Is(err, nats.ErrMaxPayload) { // After any other error the asker asks again.
			c.log.Error("cannot answer", zap.Error(c.tooLarge(subject, len(data))))
		}
	})
	if err != nil {
		return err
	}
	return c.confirm(subject)
}
