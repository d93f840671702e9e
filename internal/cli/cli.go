// Package cli holds what both commands share: signals, exit codes, logs and some flags.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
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
	go func() {
		interrupt(Interrupted{(<-signals).(syscall.Signal)})
		// timeout(1) and some shells deliver one signal twice.
		for since := time.Now(); ; {
			if again := <-signals; time.Since(since) > 200*time.Millisecond {
				os.Exit(exitCode(Interrupted{again.(syscall.Signal)}))
			}
		}
	}()

	understood := false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !understood {
		err = Refuse("%v\nSee '%s --help'.", err, command.CommandPath())
	}
	if err != nil {
		root.PrintErrln(err)
	}
	return exitCode(err)
}

// version is the module's, which Go derives from the commit that it builds.
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return fmt.Sprintf("%s %s %s/%s", info.Main.Version, info.GoVersion, runtime.GOOS, runtime.GOARCH)
}

func exitCode(err error) int {
	var interrupted Interrupted
	var bad *spec.Error
	switch {
	case err == nil:
		return 0
	case errors.As(err, &interrupted):
		return 128 + int(interrupted.Signal)
	case errors.As(err, &bad):
		return BadInput
	case errors.Is(err, spec.ErrNoFeasiblePoint):
		return Infeasible
	default:
		return Failed
	}
}
