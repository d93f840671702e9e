package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/serve"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run FILE",
		Short: "Solve a run file",
		Long: "Solve a run file. The answer goes to standard output and to the --out folder.\n" +
			"Ctrl-C gives the best so far, and the same command with the same --out resumes.\n" +
			"Islands elsewhere join with the token in " + core.TokenVariable + ", or else the one in that folder.\n" +
			"An outside NATS server's login comes from " + core.UserVariable + " and " + core.PasswordVariable + ".",
		Example: "  coordinator run examples/decay.yaml\n  coordinator run examples/rastrigin.yaml --set algorithm=ga --set stop.time=10s",
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: completeRunFile,
	}
	c := serve.Config{Args: os.Args}
	complete := addHostFlags(command, &c, "every GPU, but the CPU if there is none or that answers sooner")
	flags := command.Flags()
	overrides := cli.SetFlag(command)
	asJSON := flags.Bool("json", false, "print result.json and nothing else")
	open := flags.Bool("open", false, "at the end, open the report in a browser")
	flags.StringVar(&c.Out, "out", "", "folder for the results; a run that is there is resumed (default: a new one under runs/)")
	gossipPort := cli.GossipPortFlag(flags)
	flags.DurationVar(&c.Linger, "linger", 0, "if no island has heard that the run has finished, wait this long for one")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if err := complete(); err != nil {
			return err
		}
		c.GossipPort = int(*gossipPort)
		if c.Run, err = spec.Load(args[0], *overrides...); err != nil {
			return err
		}
		result, closing, err := serve.Run(command.Context(), c)
		if result == nil {
			return err
		}
		describe := func() string { return terminal.Answer(result, c.Run.Variables) }
		err = errors.Join(err, printEither(command.OutOrStdout(), *asJSON, result, describe))
		return ending{Closing: closing, open: *open, logJSON: c.LogJSON}.finish(command, err)
	}
	return command
}

// printEither prints a value as JSON, or its description.
func printEither(to io.Writer, asJSON bool, value any, describe func() string) error {
	if !asJSON {
		_, err := io.WriteString(to, describe())
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
