// Package cli holds what both commands share: signals, exit codes, logs and some flags.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// Exit codes. An interrupted command exits with 128 plus its signal.
const (
	Failed     = 1
	BadInput   = 2
	Infeasible = 3
)

// Interrupted is the cause of a context that a signal has ended.
type Interrupted struct{ Signal syscall.Signal }

func (i Interrupted) Error() string { return "interrupted" }

// Relayed is an error that another process met, with the exit code that it has there.
type Relayed struct {
	Message string
	Code    int
}

func (r Relayed) Error() string { return r.Message }

// told is an error that Main need not print.
type told struct{ error }

func (t told) Unwrap() error { return t.error }

// Told marks an error, which may be nil, as one that its command has printed already.
func Told(err error) error {
	if err == nil {
		return nil
	}
	return told{err}
}

// Refuse returns an error that is the user's to mend.
func Refuse(format string, args ...any) error {
	return &spec.Error{Message: fmt.Sprintf(format, args...)}
}

// RefuseToken is the error for a token that is missing or wrong.
func RefuseToken() error {
	return Refuse("set %s to the run's token, which is in the file \"token\" in its --out folder", core.TokenVariable)
}

// Main runs a command and returns its exit code. The first SIGINT, SIGTERM or
// SIGHUP ends the command's context, and the second ends the process.
func Main(root *cobra.Command) int {
	ctx, interrupt := context.WithCancelCause(context.Background())
	defer interrupt(nil)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	// A closed pipe must not end a run. Ignoring the signal would make users' programs ignore it too.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		interrupt(Interrupted{(<-signals).(syscall.Signal)})
		// timeout(1) and some shells deliver one signal twice.
		for since := time.Now(); ; {
			if again := <-signals; time.Since(since) > 200*time.Millisecond {
				os.Exit(ExitCode(Interrupted{again.(syscall.Signal)}))
			}
		}
	}()

	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	root.Version = fmt.Sprintf("%s %s %s/%s", core.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetOut(untilClosed{os.Stdout})
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		err = Refuse("%v\nSee '%s --help'.", err, command.CommandPath())
	}
	if err != nil && !errors.As(err, new(told)) {
		root.PrintErrln(err)
	}
	return ExitCode(err)
}

// untilClosed is an output whose reader may have had enough, as head does. That is no failure.
type untilClosed struct{ io.Writer }

func (u untilClosed) Write(text []byte) (int, error) {
	n, err := u.Writer.Write(text)
	if errors.Is(err, syscall.EPIPE) {
		return len(text), nil
	}
	return n, err
}

// ExitCode is the code with which a command exits after an error, which may be nil.
func ExitCode(err error) int {
	var interrupted Interrupted
	var relayed Relayed
	var bad *spec.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &interrupted):
		return 128 + int(interrupted.Signal)
	case errors.As(err, &relayed):
		return relayed.Code
	case errors.As(err, &bad):
		return BadInput
	case errors.Is(err, spec.ErrNoFeasiblePoint):
		return Infeasible
	default:
		return Failed
	}
}
