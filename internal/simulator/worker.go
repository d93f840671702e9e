package simulator

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// worker evaluates one point at a time, in either form.
type worker struct {
	pool    *Pool
	name    string   // of its scratch folder
	program *process // nil if none is running
}

var (
	// errSpent says that a kept program was unfit for a point through no fault
	// of that point: it had ended, or was still printing about an earlier one.
	errSpent = errors.New("the program cannot take another point")

	errSilent  = errors.New("the program ended without printing a cost")
	errTooLong = errors.New("the program's reply is longer than a megabyte")
	errUnread  = errors.New("the program replied before it had read the point; " +
		"it must read a line of JSON from standard input, unless an argument holds a {variable}")
)

// evaluate leaves a program running only if it is of the kept form and replied well.
func (w *worker) evaluate(ctx context.Context, point spec.Values) (Reply, error) {
	if timeout := w.pool.config.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	ask := w.askOnce
	if w.pool.isKept {
		ask = w.askKept
	}
	reply, err := ask(ctx, point)
	if err == nil && w.pool.isKept {
		return reply, nil
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = w.timedOut()
	}
	if stderr := w.dismiss(); err != nil && stderr != "" {
		err = fmt.Errorf("%w; its standard error: %s", err, stderr)
	}
	return reply, err
}

// askOnce runs the program to its end with the point in its arguments.
func (w *worker) askOnce(ctx context.Context, point spec.Values) (Reply, error) {
	arguments, err := fill(w.pool.config.Command[1:], w.pool.config.Names, point)
	if err != nil {
		return Reply{}, err
	}
	if err := w.start(arguments); err != nil {
		return Reply{}, err
	}
	select {
	case <-ctx.Done():
		return Reply{}, ctx.Err()
	case <-w.program.ended:
	}
	if w.program.failure != nil {
		return Reply{}, w.program.failure
	}
	text, isCut := w.program.stdout.text()
	text = strings.TrimSpace(text)
	start := strings.LastIndexAny(text, "\r\n") + 1
	if isCut && start == 0 {
		return Reply{}, errTooLong
	}
	return parseReply(text[start:])
}

// askKept sends the point to the running program, or failing that to a new one.
func (w *worker) askKept(ctx context.Context, point spec.Values) (Reply, error) {
	request, err := point.MarshalJSON()
	if err != nil {
		return Reply{}, fmt.Errorf("cannot send the point to the program: %w", err)
	}
	request = append(request, '\n')
	if w.program != nil {
		if reply, err := w.askAgain(ctx, request); !errors.Is(err, errSpent) {
			return reply, err
		}
		w.dismiss()
	}
	if err := w.start(w.pool.config.Command[1:]); err != nil {
		return Reply{}, err
	}
	line, err := w.program.exchange(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	w.pool.answered.Store(true)
	reply, err := parseReply(line)
	if err == nil && w.program.hasUnreadInput() {
		return Reply{}, errUnread
	}
	return reply, err
}

// askAgain sends a request to a program that has replied before.
func (w *worker) askAgain(ctx context.Context, request []byte) (Reply, error) {
	if stray, _ := w.program.stdout.text(); strings.TrimSpace(stray) != "" {
		return Reply{}, errSpent
	}
	w.program.stderr.forget()
	line, err := w.program.exchange(ctx, request)
	switch {
	case ctx.Err() != nil:
		return Reply{}, ctx.Err()
	case errors.Is(err, errSilent), w.program.hasUnreadInput():
		return Reply{}, errSpent
	case err != nil:
		return Reply{}, err
	}
	return parseReply(line)
}

func (w *worker) start(arguments []string) error {
	folder, err := w.pool.scratch.folder(w.name)
	if err != nil {
		return fmt.Errorf("cannot make a scratch folder for the program: %w", err)
	}
	cmd := exec.Command(w.pool.path, arguments...)
	cmd.Dir = w.pool.config.Folder
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), isSecret), "SKERRY_SCRATCH="+folder, "PYTHONUNBUFFERED=1")
	if w.program, err = startProcess(cmd, w.pool.isKept, w.pool.scratch); err != nil {
		return fmt.Errorf("cannot start the program: %w", err)
	}
	return nil
}

// isSecret reports whether an entry of the environment gives access to the run.
func isSecret(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	return name == core.TokenVariable || name == core.URLVariable
}

// dismiss ends the program, if there is one, and quotes its standard error.
func (w *worker) dismiss() (stderr string) {
	if w.program == nil {
		return ""
	}
	stderr, isCut := w.program.stop()
	w.program = nil
	if stderr = printable(stderr); isCut {
		return "…" + stderr
	}
	return stderr
}

func (w *worker) timedOut() error {
	hint := ""
	if w.pool.isKept && !w.pool.answered.Load() {
		hint = "; it has never replied: it must read one line at a time, and flush its output after each reply"
	}
	return fmt.Errorf("the program gave no reply within %v (raise `timeout` if it needs longer)%s", w.pool.config.Timeout, hint)
}
