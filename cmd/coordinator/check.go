package main

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/simulator"
	"github.com/skerry-ea/skerry/internal/suggest"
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

// describe is the resolved run file, with the seed as the user gave it, and
// comments on how its matrices and its data were read.
func describe(p *task.Task, seed *uint64) string {
	run := *p.Run
	run.Seed = seed
	text := string(run.YAML())
	for _, d := range run.Matrices() {
		m, shape := d.Matrix, fmt.Sprintf("an array of %d number(s)", len(d.Matrix.Numbers))
		if m.Columns > 0 {
			shape = fmt.Sprintf("a matrix of %d rows and %d columns", m.Shape()[0], m.Columns)
		}
		text += fmt.Sprintf("# %s is %s, and starts %v\n", d.Name, shape, m.Numbers[:min(4, len(m.Numbers))])
	}
	if len(p.Data.Columns) > 0 {
		text += describeData(p)
	}
	if p.Sweep != nil {
		text += describeRuns(p.Sweep)
	}
	for _, note := range p.Data.Notes() {
		text += "# Note: " + note + "\n"
	}
	return text
}

func describeData(p *task.Task) (text string) {
	reading := p.Data.Reading
	if reading.HeaderLine > 0 {
		text += "# The data's header is on " + reading.Place() + "."
	} else {
		text += "# The data has no header."
	}
	if reading.Sheet == "" {
		text += fmt.Sprintf(" The separator is %q and the decimal mark %q.", string(reading.Separator), reading.Decimal)
	}
	lacking := "value"
	if p.Sweep != nil {
		lacking = "label" // Each run leaves out its own rows with a missing value.
	}
	text += fmt.Sprintf("\n# The data has %d row(s), after leaving out %d with a missing %s", p.Data.Rows(), p.Data.Dropped, lacking)
	if p.Run.Data.Where != "" {
		text += fmt.Sprintf(" and %d by data.where", p.Data.Filtered)
	}
	uses, lines := map[string][]string{}, []string{text + ".\n"}
	for _, c := range p.Data.Columns {
		use := fmt.Sprint("starts ", c.Numbers[:min(4, len(c.Numbers))])
		if c.Labels != nil {
			use = fmt.Sprintf("has %d label(s): %s", len(c.Labels), suggest.Few(c.Labels))
		}
		uses[c.Name] = append(uses[c.Name], use)
	}
	for _, header := range reading.Headers {
		use := cmp.Or(strings.Join(uses[header.Name], ", and "), "serves data.where")
		lines = append(lines, fmt.Sprintf("#   %s is column %d (%q) and %s\n", header.Name, header.Column, header.Text, use))
	}
	return strings.Join(lines, "")
}
