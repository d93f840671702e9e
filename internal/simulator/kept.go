package simulator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/spec"
)

// errSpent says that a kept program had ended before it could take a point.
var errSpent = errors.New("the program cannot take another point")

// askKept sends the point to the running program, or failing that to a new one.
func (w *worker) askKept(ctx context.Context, point spec.Values) (spec.Evaluation, error) {
	request, err := point.MarshalJSON()
	if err != nil {
		return spec.Evaluation{}, fmt.Errorf("cannot send the point to the program: %w", err)
	}
	request = append(request, '\n')
	if w.program != nil {
		reply, err := w.askAgain(ctx, request)
		if !errors.Is(err, errSpent) {
			return reply, err
		}
		w.dismiss()
	}
	return w.askNew(ctx, request)
}

func (w *worker) askNew(ctx context.Context, request []byte) (spec.Evaluation, error) {
	if err := w.start(w.pool.arguments); err != nil {
		return spec.Evaluation{}, err
	}
	return w.exchange(ctx, request)
}

// askAgain sends a request to a program that has replied before.
func (w *worker) askAgain(ctx context.Context, request []byte) (spec.Evaluation, error) {
	p := w.program
	stray, _ := p.stdout.text()
	if p.countReplies(stray) > 0 {
		return spec.Evaluation{}, outOfStep("it printed %s between two of them", excerpt(stray))
	}
	p.stdout.discard(len(stray))
	p.stderr.forget()
	reply, err := w.exchange(ctx, request)
	switch {
	case err == nil, errors.Is(err, ErrOutOfStep):
	case errors.Is(err, context.DeadlineExceeded) && !p.stdin.isRead() && w.pool.learnt().ending == unknownEnding:
		return spec.Evaluation{}, outOfStep("it printed a number, but was still busy with that point at the `timeout` of the next")
	case errors.Is(err, errSilent), p.hasEnded() && !p.stdin.isRead():
		return spec.Evaluation{}, errSpent
	}
	return reply, err
}

// exchange sends a request, and returns the program's one reply to it.
func (w *worker) exchange(ctx context.Context, request []byte) (spec.Evaluation, error) {
	p, began := w.program, time.Now()
	disarm := context.AfterFunc(ctx, func() { p.stdin.abandon(linger) }) // A full pipe blocks the sender.
	p.stdin.send(request)
	disarm()
	line, rest, err := p.awaitLine(ctx)
	if err != nil {
		return spec.Evaluation{}, err
	}
	w.pool.answered.Store(true)
	reply, err := p.parse(line)
	switch {
	case err != nil:
		return spec.Evaluation{}, err
	case !p.stdin.isRead():
		return spec.Evaluation{}, outOfStep("it printed %s before it had read the point; "+
			"it must read a line of JSON from standard input, unless an argument holds a {variable}", excerpt(line))
	case p.countReplies(rest) > 0:
		return spec.Evaluation{}, outOfStep("it printed more than one line for a point, %s", excerpt(line+"\n"+rest))
	case strings.TrimSpace(rest) != "":
		return spec.Evaluation{}, fmt.Errorf("the program printed more than one line for a point: %s; %s", excerpt(line+"\n"+rest), strayAdvice)
	}
	p.replies++
	p.lastRequest = request
	if p.replies == 1 {
		p.startUp = time.Since(began)
	} else {
		w.pool.learn(func(h *habits) { h.slowest = max(h.slowest, time.Since(began)) })
	}
	return reply, nil
}

// awaitLine takes the first line that is not blank, and whatever came with it.
// At exit code 0 the line needs no end.
func (p *process) awaitLine(ctx context.Context) (line, rest string, err error) {
	for hasEnded := false; ctx.Err() == nil; {
		text, isCut := p.stdout.text()
		line, rest, isWhole := strings.Cut(strings.TrimLeft(text, " \t\r\n"), "\n")
		switch {
		case isCut:
			return "", "", errTooLong
		case isWhole, hasEnded && p.failure == nil && line != "":
			p.stdout.discard(len(text))
			return line, rest, nil
		case hasEnded && p.failure != nil:
			return "", "", p.failure
		case hasEnded:
			return "", "", errSilent
		}
		select {
		case <-ctx.Done():
		case <-p.stdout.grew:
		case <-p.ended:
			hasEnded = true
		}
	}
	return "", "", ctx.Err()
}
