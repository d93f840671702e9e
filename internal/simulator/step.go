package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/skerry-ea/skerry/spec"
)

// Nothing in a kept program's reply says which point it is for, so one stray
// number would give every later point another's cost. To find that out, a worker
// closes the program's input and reads on until it exits. A program in step has
// nothing left to answer, however slow it is and whatever pipe it is behind.
// That is done after a pool's first reply, and to every program by CheckReplies.

// ErrOutOfStep says that a kept program has printed more replies than it was
// sent points. No reply of the pool's, earlier or later, can then be trusted.
var ErrOutOfStep = errors.New("the program's replies are out of step with its points")

const strayAdvice = "print all but the reply to standard error"

func outOfStep(format string, args ...any) error {
	return fmt.Errorf("%w: %s; %s", ErrOutOfStep, fmt.Sprintf(format, args...), strayAdvice)
}

// ending is what a kept program does when its input is closed.
type ending int

const (
	unknownEnding ending = iota // it has not been seen to exit
	silentEnding                // it exits, and prints no number
	numberEnding                // it prints a number of its own, such as a count
)

// habits is what a pool has learnt of its kept program.
type habits struct {
	ending  ending
	slowest time.Duration // of the replies that include no start-up
}

// exitLimit is the wait for a program that may never exit. One that is a point behind shows that sooner.
func (h habits) exitLimit() time.Duration { return exitTime + 3*h.slowest }

const (
	// exitTime is the least wait for a program whose input is closed.
	exitTime = 2 * time.Second

	// recheckAfter is the number of replies after which the early check is
	// repeated, if the program did not exit cleanly. A point's time is known by then.
	recheckAfter = 3
)

// checkEarly counts the program's lines, if it is the first to have given checkAfter replies.
func (w *worker) checkEarly(ctx context.Context) error {
	replies := w.program.replies
	isChosen := w.pool.checkAfter.CompareAndSwap(replies, 0)
	if !isChosen {
		return nil
	}
	isSettled, err := w.countLines(ctx, w.pool.learnt().exitLimit())
	if !isSettled && replies < recheckAfter {
		w.pool.checkAfter.Store(recheckAfter)
	}
	return w.dismissWith(err)
}

// checkLast counts the lines of the program, if one is running, and ends it.
func (w *worker) checkLast(ctx context.Context) error {
	h := w.pool.learnt()
	if w.program == nil || h.ending == numberEnding || w.program.owed > 0 && w.program.isAtWorkOnLastPoint(ctx) {
		return w.dismissWith(nil)
	}
	limit := h.exitLimit()
	if h.ending == silentEnding || h.slowest == 0 { // It will exit, or nothing tells how long a point takes.
		limit = cmp.Or(w.pool.config.Timeout, limit)
	}
	_, err := w.countLines(ctx, limit)
	return w.dismissWith(err)
}

// isAtWorkOnLastPoint reports whether a program has read the point that was cut short, and
// gives no reply within exitTime. A program that is a point behind has not read it yet.
func (p *process) isAtWorkOnLastPoint(ctx context.Context) bool {
	return p.awaitReplies(ctx, 1, exitTime) == "" && p.stdin.isRead()
}

// countLines closes the program's input, and waits for its exit or a line too
// many. It settles nothing if the program crashes, or outlasts the limit.
func (w *worker) countLines(ctx context.Context, limit time.Duration) (isSettled bool, err error) {
	p, began := w.program, time.Now()
	p.stdin.end()
	extra := p.awaitReplies(ctx, p.owed+1, min(limit, cmp.Or(w.pool.config.Timeout, limit)))
	h := w.pool.learnt()
	switch {
	case extra != "" && h.ending == silentEnding:
		return true, outOfStep("it printed more lines than its %d point(s), ending with %s", p.replies+int64(p.owed), excerpt(extra))
	case extra != "":
		return true, w.repeatWithOpenInput(ctx, time.Second+2*(p.startUp+h.slowest+time.Since(began)))
	case !p.hasEnded():
		return false, ctx.Err()
	}
	w.pool.learn(func(h *habits) { h.ending = max(h.ending, silentEnding) })
	return p.failure == nil, nil
}

// repeatWithOpenInput tells a late reply from a number that the program prints
// only at the end of its input. It sends the last point to a new program, and
// waits for a second line for longer than that took to come before.
func (w *worker) repeatWithOpenInput(ctx context.Context, limit time.Duration) error {
	request := w.program.lastRequest
	w.dismiss()
	limited, cancel := w.withTimeout(ctx)
	defer cancel()
	first, err := w.askNew(limited, request)
	switch {
	case errors.Is(err, ErrOutOfStep), err != nil && ctx.Err() != nil:
		return err
	case err != nil:
		return outOfStep("it printed a line too many, and failed when the point was repeated (%s)", err.Error())
	}
	if extra := w.program.awaitReplies(ctx, 1, limit); extra != "" {
		return outOfStep("it printed more than one line for a point, %s and then %s", numbersIn(first), excerpt(extra))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	w.pool.learn(func(h *habits) { h.ending = numberEnding })
	return nil
}

// numbersIn writes a reply's cost, or its outputs.
func numbersIn(reply spec.Evaluation) string {
	if reply.Outputs != nil {
		return fmt.Sprint(reply.Outputs)
	}
	return fmt.Sprint(reply.Cost)
}

// awaitReplies returns the program's further output as soon as n lines of it could
// be replies. It returns "" if the program exits first, or the time runs out.
func (p *process) awaitReplies(ctx context.Context, n int, limit time.Duration) string {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		hasEnded := p.hasEnded()
		text, _ := p.stdout.text()
		if !hasEnded {
			text = text[:strings.LastIndex(text, "\n")+1]
		}
		if p.countReplies(text) >= n {
			return text
		}
		if hasEnded || ctx.Err() != nil {
			return ""
		}
		select {
		case <-ctx.Done():
		case <-p.stdout.grew:
		case <-p.ended:
		}
	}
}

// countReplies counts the lines that could be taken for a reply.
func (p *process) countReplies(text string) (count int) {
	for line := range strings.Lines(text) {
		if _, err := p.parse(line); err == nil {
			count++
		}
	}
	return count
}
