package simulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/guard"
	"github.com/skerry-ea/skerry/spec"
)

// worker evaluates one point at a time, in either form.
type worker struct {
	pool    *Pool
	name    string       // of its scratch folder
	guard   *guard.Guard // nil until the first program
	program *process     // nil if none is running
}

var (
	errSilent  = errors.New("the program ended without printing a reply")
	errTooLong = errors.New("the program's reply is longer than a megabyte")
)

// evaluate leaves a program running only if it is of the kept form and replied
// well, or if ctx ended and it has earlier replies for checkLast to count.
func (w *worker) evaluate(ctx context.Context, point spec.Values) (spec.Evaluation, error) {
	if w.program != nil && w.program.owed > 0 {
		w.dismiss()
	}
	limited, cancel := w.withTimeout(ctx)
	defer cancel()
	ask := w.askOnce
	if w.pool.isKept {
		ask = w.askKept
	}
	reply, err := ask(limited, point)
	if err == nil && w.pool.isKept {
		return reply, w.checkEarly(ctx)
	}
	if err != nil && errors.Is(err, ctx.Err()) && w.program != nil && w.program.replies > 0 && !w.program.stdin.isUnsent {
		w.program.owed = 1
		return reply, err
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = w.timedOut()
	}
	return reply, w.dismissWith(err)
}

// withTimeout limits ctx to the time for one point.
func (w *worker) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if timeout := w.pool.config.Timeout; timeout > 0 {
		return context.WithTimeout(ctx, timeout)
	}
	return ctx, func() {}
}

// askOnce runs the program to its end with the point in its arguments.
func (w *worker) askOnce(ctx context.Context, point spec.Values) (spec.Evaluation, error) {
	arguments, err := fill(w.pool.arguments, w.pool.config.Names, point)
	if err != nil {
		return spec.Evaluation{}, err
	}
	if err := w.start(arguments); err != nil {
		return spec.Evaluation{}, err
	}
	select {
	case <-ctx.Done():
		return spec.Evaluation{}, ctx.Err()
	case <-w.program.ended:
	}
	if w.program.failure != nil {
		return spec.Evaluation{}, w.program.failure
	}
	text, isCut := w.program.stdout.text()
	text = strings.TrimSpace(text)
	start := strings.LastIndexAny(text, "\r\n") + 1
	if isCut && start == 0 {
		return spec.Evaluation{}, errTooLong
	}
	return w.program.parse(text[start:])
}

func (w *worker) start(arguments []string) (err error) {
	if w.guard != nil && w.guard.IsLost() {
		w.close()
	}
	if w.guard == nil {
		if w.guard, err = guard.New(withoutSecrets(os.Environ())); err != nil {
			return fmt.Errorf("cannot start the program's guard: %w", err)
		}
	}
	scratch := filepath.Join(w.guard.Scratch, w.name)
	if err := os.MkdirAll(scratch, 0o700); err != nil {
		return fmt.Errorf("cannot make a scratch folder for the program: %w", err)
	}
	// A Cmd sets PWD, and keeps the last value of each variable.
	cmd := exec.Cmd{Dir: w.pool.config.Folder}
	cmd.Env = append(withoutSecrets(cmd.Environ()), "SKERRY_SCRATCH="+scratch, "PYTHONUNBUFFERED=1")
	command := guard.Command{Path: w.pool.path, Arguments: arguments, Folder: cmd.Dir, Env: cmd.Environ()}
	if w.program, err = startProcess(w.guard, command, w.pool.isKept); err != nil {
		return fmt.Errorf("cannot start the program: %w", err)
	}
	w.program.outputs = w.pool.config.Outputs
	return nil
}

// withoutSecrets drops the entries of an environment that give access to the run.
func withoutSecrets(env []string) []string {
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return core.IsSecretVariable(name)
	})
}

// close ends the program and its guard, which removes the scratch folder.
func (w *worker) close() {
	w.dismiss()
	if w.guard != nil {
		w.guard.Close()
		w.guard = nil
	}
}

// dismiss ends the program, if there is one, and quotes its standard error.
func (w *worker) dismiss() (stderr string) {
	if w.program == nil {
		return ""
	}
	stderr, isCut := w.program.stop()
	w.program = nil
	if isCut {
		return "…" + printable(stderr)
	}
	return printable(stderr)
}

// dismissWith ends the program, and adds its standard error to err, if that is not nil.
func (w *worker) dismissWith(err error) error {
	stderr := w.dismiss()
	if err == nil || stderr == "" {
		return err
	}
	return fmt.Errorf("%w; its standard error: %s", err, stderr)
}

func (w *worker) timedOut() error {
	hint := ""
	if w.pool.isKept && !w.pool.answered.Load() {
		hint = "; it has never replied: it must read one line at a time, and flush its output after each reply"
	}
	return fmt.Errorf("the program gave no reply within %v (raise `timeout` if it needs longer)%s", w.pool.config.Timeout, hint)
}
