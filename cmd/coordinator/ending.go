package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/terminal"
)

// ending is what a command does after its answer.
type ending struct {
	terminal.Closing
	open    bool // the report's file, in a browser
	logJSON bool // standard error has the log, and no text for people
}

// finish opens the report, and prints a command's error, if any, and then the closing lines. It returns the error's exit code.
func (e ending) finish(command *cobra.Command, err error) error {
	stderr := command.ErrOrStderr()
	if e.open && e.ReportFile != "" {
		if err := openInBrowser(e.ReportFile); err != nil && e.logJSON {
			cli.NewLog(stderr).Warn(err.Error())
		} else if err != nil {
			terminal.WriteNote(stderr, err.Error())
		}
	}
	if e.logJSON {
		return err
	}
	if err != nil {
		command.PrintErrln(err)
	}
	e.Write(stderr)
	return cli.Told(err)
}

// openInBrowser hands a file to the desktop, and does not wait: the opener may last as long as the browser does.
// It shares neither the terminal nor a pipe with this process, and gets none of its secrets.
func openInBrowser(path string) error {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	command := exec.Command(opener, path)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return core.IsSecretVariable(name)
	})
	if err := command.Start(); err != nil {
		return fmt.Errorf("the report cannot be opened: %w", err)
	}
	return nil
}
