package main

import (
	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

func predictCommand() *cobra.Command {
	var p task.Prediction
	command := &cobra.Command{
		Use:   "predict DIR TABLE [name=value]...",
		Short: "Apply the fit, the differential equations or the discovery in a run's folder to new rows",
		Long: "Apply the model in a run's folder to new rows, and print them as CSV with a column \"predicted\", or one for each response.\n" +
			"Differential equations add their states.\n" +
			"The table needs the columns that the model uses, and is read as the run's own data was.\n" +
			"Of the runs of each, name=value chooses one.",
		Example: "  coordinator predict runs/decay later.csv > predictions.csv\n" +
			"  coordinator predict runs/doses later.csv compound=SK-04\n" +
			"  (echo t; seq 0 0.5 24) | coordinator predict runs/kinetics /dev/stdin",
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			result, err := runfolder.ReadResult(args[0])
			if err != nil {
				return cli.Refuse("%s holds no result of a run: %v", args[0], err)
			}
			run, err := runfolder.ReadRun(args[0])
			switch {
			case err != nil:
				return err
			case !task.HasModel(run):
				return cli.Refuse("the run in %s has no fit, ode or discovery, so it has no model to apply", args[0])
			case !result.Feasible:
				return cli.Refuse("the run in %s has found no feasible point", args[0])
			case result.State != spec.Finished || result.Stop == spec.StopInterrupted:
				command.PrintErrln("note: the run has not finished; this is its best so far")
			}
			p.Folder, p.Digest, p.Table = args[0], runfolder.ReadDigest(args[0]), args[1]
			p.Note = func(note string) { terminal.WriteNote(command.ErrOrStderr(), note) }
			if run.HasEach() || len(args) > 2 {
				return p.WriteOne(command.OutOrStdout(), run, result, args[2:])
			}
			return p.Write(command.OutOrStdout(), run, result)
		},
	}
	command.Flags().BoolVar(&p.Bands, "bands", false, "add a fit's 95% confidence and prediction bands")
	return command
}
