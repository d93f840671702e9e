package serve

// The commands that a coordinator prints. Each runs as it is pasted, in any folder of this machine.

import (
	"cmp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/skerry-ea/skerry/internal/agent"
	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// joinCommand is what a further island runs. The objective is a run's, and empty for a server.
func (h *host) joinCommand(n *network, objective spec.Objective) string {
	args := []string{"join", n.joinURL}
	addFile := func(flag, path string) {
		if path != "" {
			args = append(args, flag, cli.Absolute(path))
		}
	}
	if n.embedded == nil && n.run != "" {
		args = append(args, "--run", n.run)
	}
	if n.embedded == nil || strings.HasPrefix(n.joinURL, "tls:") {
		addFile("--tls-ca", h.Access.CA)
	}
	if n.embedded == nil {
		addFile("--tls-cert", h.Access.Certificate)
		addFile("--tls-key", h.Access.Key)
		addFile("--creds", h.Access.Credentials)
		addFile("--password-file", h.Access.PasswordFile)
	}
	if len(objective.Command) > 0 {
		args = append(args, "--allow-command")
	}
	program, _ := agent.IslandProgram() // Other machines may have it, though this one does not.
	return cli.Command(cmp.Or(program, "island"), args...)
}

// joinLine gives that command the folder of the objective's program, and the token's file. A token that was given has no file, and is never printed.
func (h *host) joinLine(command string, objective spec.Objective) string {
	if h.tokenFile != "" {
		command = core.TokenVariable + "=$(cat " + shellescape.Quote(cli.Absolute(h.tokenFile)) + ") " + command
	}
	if len(objective.Command) > 0 {
		command = cli.InFolder(objective.Folder, command)
	}
	return command
}

// joinSecrets names the variables that an island needs beside its command.
func (h *host) joinSecrets(n *network) (names []string) {
	if h.tokenFile == "" {
		names = append(names, core.TokenVariable)
	}
	if n.embedded != nil {
		return names
	}
	urlHasLogin := n.joinURL != h.Access.URL
	if urlHasLogin || h.Access.User != "" {
		names = append(names, core.UserVariable)
	}
	if (urlHasLogin || h.Access.Password != "") && h.Access.PasswordFile == "" {
		names = append(names, core.PasswordVariable)
	}
	return names
}

// resumeCommand is the command that was typed, in the folder where it was, and with its --out. Its passwords have left the arguments already.
func resumeCommand(c Config, out string) string {
	args := slices.Clone(c.Args[1:])
	if c.Out == "" {
		endOfFlags := slices.Index(append(args, "--"), "--")
		args = slices.Insert(args, endOfFlags, "--out", out)
	}
	return cli.InFolder(".", cli.OwnCommand(args...))
}
