package main

import (
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// describeRuns is comments on the runs of each, and on those of them that cannot be made.
func describeRuns(s *task.Sweep) string {
	const mostNamed = 20
	var text strings.Builder
	fmt.Fprintf(&text, "# There are %d run(s), from %s to %s.\n", s.Len(), terminal.EachText(s.Each(0)), terminal.EachText(s.Each(s.Len()-1)))
	faulty := 0
	for i := range s.Len() {
		_, err := s.Task(i)
		if err == nil {
			continue
		}
		faulty++
		if faulty <= mostNamed {
			fmt.Fprintf(&text, "# Note: %s will fail: %s\n", terminal.EachText(s.Each(i)), reasonOf(err))
		}
	}
	if faulty > mostNamed {
		fmt.Fprintf(&text, "# Note: %d more will fail.\n", faulty-mostNamed)
	}
	return text.String()
}

func reasonOf(err error) string {
	if fault := (*spec.Error)(nil); errors.As(err, &fault) {
		return terminal.Printable(fault.Message)
	}
	return terminal.Printable(err.Error())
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
