package main

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check FILE [name=value]...",
		Short: "Check a run file; print it with its defaults, or the objective at a point",
		Example: "  coordinator check examples/decay.yaml\n" +
			"  coordinator check examples/decay.yaml amount=1200 rate=0.03 background=15\n" +
			"  coordinator check examples/rastrigin.yaml x=0    # or x=1,2,3,… for each element\n" +
			"  coordinator check enzyme.yaml K=0.06 V=170 'V[treated]=210'",
		Args: cobra.MinimumNArgs(1),

		ValidArgsFunction: completeRunFile,
	}
	overrides := cli.SetFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		run, err := spec.Load(args[0], *overrides...)
		if err != nil {
			return err
		}
		p, err := task.New(run)
		if err != nil {
			return err
		}
		if p.Program != nil {
			if err := simulator.CheckPlaceholders(*p.Program); err != nil {
				return run.ErrorAt(run.SimulatorKey()+".command", 0, err.Error())
			}
		}
		if len(args) == 1 {
			if p.UserCode {
				command.PrintErrln("note: the OpenCL C is compiled only when it runs")
			}
			if err := p.FindProgram(); err != nil {
				terminal.WriteNote(command.ErrOrStderr(), "only islands on other machines can run this: "+err.Error())
			}
			_, notes, err := p.EarlierTrials()
			if err != nil {
				return err
			}
			for _, note := range notes {
				terminal.WriteNote(command.ErrOrStderr(), note)
			}
			_, err = fmt.Fprint(command.OutOrStdout(), describe(p, run.Seed))
			return err
		}
		if p.Sweep != nil {
			return checkRunsAt(command, p.Sweep, args[1:])
		}
		values, notes, err := p.Point(args[1:])
		if err != nil {
			return cli.Refuse("%v", err)
		}
		for _, note := range notes {
			terminal.WriteNote(command.ErrOrStderr(), note)
		}
		answer, err := p.At(command.Context(), values)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		for _, v := range answer.Objectives {
			fmt.Fprintf(table, "%s\t%v\n", terminal.Printable(v.Name), v.Numbers[0])
		}
		if answer.Objectives == nil {
			fmt.Fprintln(table, p.Objective(answer.Fitness))
		}
		terminal.WriteOutputs(table, answer.Outputs)
		terminal.WriteConstraints(table, answer.Constraints)
		return table.Flush()
	}
	return command
}

// checkRunsAt prints the objective of every run at one point.
func checkRunsAt(command *cobra.Command, s *task.Sweep, assignments []string) error {
	if _, _, err := s.Sample.Point(assignments); err != nil {
		return cli.Refuse("%v", err)
	}
	objectiveOf := func(i int) (string, error) {
		t, err := s.Task(i)
		if err != nil {
			return "", err
		}
		values, _, err := t.Point(assignments)
		if err != nil {
			return "", err
		}
		answer, err := t.At(command.Context(), values)
		switch {
		case err != nil:
			return "", err
		case answer.Violation > 0:
			return fmt.Sprint(t.Objective(answer.Fitness), " (not feasible)"), nil
		default:
			return fmt.Sprint(t.Objective(answer.Fitness)), nil
		}
	}
	table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
	for i := 0; i < s.Len() && command.Context().Err() == nil; i++ {
		text, err := objectiveOf(i)
		if err != nil {
			text = "failed: " + reasonOf(err)
		}
		fmt.Fprintf(table, "%s\t%s\n", terminal.EachText(s.Each(i)), text)
	}
	return errors.Join(table.Flush(), command.Context().Err())
}

func reasonOf(err error) string {
	if fault := (*spec.Error)(nil); errors.As(err, &fault) {
		return terminal.Printable(fault.Message)
	}
	return terminal.Printable(err.Error())
}
