package grid

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/skerry-ea/skerry/internal/core"
)

// FindLogin completes an Access whose URL and files are from the argument list. If the
// URL holds a password, the program starts again without it in its arguments, so
// this must come before anything that cannot be done twice, such as reading a pipe.
func (a *Access) FindLogin() error {
	if whole := os.Getenv(core.URLVariable); Redact(whole) == a.URL {
		a.URL = whole
	} else if err := a.hidePassword(); err != nil {
		return err
	}
	a.User, a.Password = os.Getenv(core.UserVariable), os.Getenv(core.PasswordVariable)
	if a.PasswordFile != "" {
		text, err := os.ReadFile(a.PasswordFile)
		if err != nil {
			return fmt.Errorf("--password-file: %w", err)
		}
		a.Password = string(text)
	}
	const lineEnd = "\r\n" // comes with a secret from a file
	a.User, a.Password = strings.TrimRight(a.User, lineEnd), strings.TrimRight(a.Password, lineEnd)
	return nil
}

// hidePassword checks the URL, and moves one that has a password from the argument list,
// which every account on the machine can read, to the environment. The process keeps its id.
func (a *Access) hidePassword() error {
	typed := a.URL
	a.URL = strings.ReplaceAll(typed, redacted, "") // It may be from a command that Skerry printed.
	if err := checkURLs(a.URL); err != nil || Redact(a.URL) == a.URL {
		return err
	}
	args := slices.Clone(os.Args)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], typed, Redact(a.URL))
	}
	program, err := os.Executable()
	if err == nil {
		err = os.Setenv(core.URLVariable, a.URL)
	}
	if err == nil {
		err = syscall.Exec(program, args, os.Environ())
	}
	return fmt.Errorf("take the password out of the argument list: %w; give it in %s", err, core.PasswordVariable)
}
