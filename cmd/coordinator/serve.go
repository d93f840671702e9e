package main

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/serve"
)

func serveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "serve --out DIR",
		Short: "Keep a queue of runs, and share islands among them",
		Long: "Keep a queue of runs, and share islands among them. The same --out takes the queue up again.\n" +
			"Islands join, and runs are submitted, with the token in " + core.TokenVariable + ", or else the one in that folder.",
		Example: "  coordinator serve --out grid\n" +
			"  " + core.TokenVariable + "=$(cat grid/token) coordinator submit decay.yaml http://" + serve.DefaultHTTP + " --wait",
		Args: cobra.NoArgs,

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var c serve.Config
	complete := addHostFlags(command, &c, "every GPU, else the CPU")
	flags := command.Flags()
	flags.StringVar(&c.Out, "out", "", "folder for the queue and for each run's results")
	flags.DurationVar(&c.Turn, "turn", 10*time.Second, "time for which a run keeps its islands while others wait")
	flags.BoolVar(&c.AllowCommand, "allow-command", false, "let the islands here start the programs that runs name")

	command.RunE = func(command *cobra.Command, _ []string) error {
		switch {
		case c.Out == "":
			return cli.Refuse("give --out, the folder for the queue and its results")
		case c.Turn <= 0:
			return cli.Refuse("--turn must be above zero")
		}
		if err := complete(); err != nil {
			return err
		}
		return serve.Serve(command.Context(), c)
	}
	return command
}
