package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/serve"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

const exampleURL = "http://" + serve.DefaultHTTP

// client is a command that asks a coordinator's API.
type client struct {
	*cobra.Command
	remote    *serve.Remote
	authority string // a PEM file, or empty
	asJSON    bool
}

// newClient makes a command whose argument at some index is the address of a status page.
func newClient(command *cobra.Command, urlIndex int, run func(c *client, args []string) error) *client {
	c := &client{Command: command}
	command.ValidArgsFunction = cobra.NoFileCompletions
	command.Flags().StringVar(&c.authority, "tls-ca", "", "PEM file of the authority that signed the page's certificate, if it was given one")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if c.remote, err = serve.NewRemote(args[urlIndex], grid.EnvironmentToken(), c.authority); err != nil {
			return err
		}
		return run(c, args)
	}
	return c
}

func (c *client) withJSON(what string) *cobra.Command {
	c.Flags().BoolVar(&c.asJSON, "json", false, "print "+what+" as JSON")
	return c.Command
}

func (c *client) print(value any, text string) error {
	return printEither(c.OutOrStdout(), c.asJSON, value, func() string { return text })
}

// pasteable is another client's command, for the same server.
func (c *client) pasteable(args ...string) string {
	if c.authority != "" {
		args = append(args, "--tls-ca", cli.Absolute(c.authority))
	}
	return cli.OwnCommand(args...)
}

func submitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "submit FILE URL",
		Short: "Send a run file and its data to a server",
		Long: "Send a run file and its data to a server, and print the run's id.\n" +
			"URL is the server's status page, and " + core.TokenVariable + " must hold its token.",
		Example: "  coordinator submit decay.yaml " + exampleURL + " --wait",
		Args:    cobra.ExactArgs(2),
	}
	var submission serve.Submission
	flags, overrides := command.Flags(), cli.SetFlag(command)
	flags.IntVar(&submission.Priority, "priority", 0, "runs with a higher one go first")
	flags.IntVar(&submission.Islands, "islands", 0, "run on exactly so many islands (default: its share of them)")
	wait := flags.Bool("wait", false, `print the answer, and exit as "run" does`)
	open := flags.Bool("open", false, "as --wait; then fetch the run's folder, and open its report in a browser")
	c := newClient(command, 1, func(c *client, args []string) error {
		run, err := spec.Load(args[0], *overrides...)
		if err != nil {
			return err
		}
		entry, err := c.remote.Submit(c.Context(), run, filepath.Base(args[0]), submission)
		if err != nil {
			return err
		}
		if !*wait && !*open {
			return c.print(entry, entry.ID+"\n")
		}
		c.PrintErrln("submitted", entry.ID)
		return c.await(entry.ID, *open)
	})
	command.ValidArgsFunction = completeRunFile
	return c.withJSON("the run's entry, or with --wait its result,")
}

// await prints a run's answer, and returns the error that "coordinator run" would have.
// The report that it opens is a fetched one, since the address of the server's would put the key in a command line.
func (c *client) await(id string, open bool) error {
	d, err := c.remote.Await(c.Context(), id, func(waits string) { c.PrintErrln(waits) })
	if c.Context().Err() != nil {
		c.PrintErrf("the run goes on; with %s in its environment, this ends it:\n%s\n", core.TokenVariable, c.pasteable("stop", c.remote.Address(), id))
	}
	if err != nil {
		return err
	}
	if d.ExitCode != 0 {
		err = cli.Relayed{Message: d.Error, Code: d.ExitCode}
	}
	if d.Result == nil {
		return err
	}
	err = errors.Join(err, c.print(d.Result, terminal.Answer(d.Result, d.Variables)))
	e := ending{open: open}
	if open {
		var unfetched error
		if e.ReportFile, unfetched = c.remote.Fetch(c.Context(), id, id); unfetched != nil {
			terminal.WriteNote(c.ErrOrStderr(), "the report cannot be fetched: "+unfetched.Error())
		}
	}
	if e.ReportFile == "" {
		if e.ReportPage = c.remote.ReportPage(c.Context(), id); e.ReportPage != "" {
			e.Fetch = c.pasteable("fetch", c.remote.ReaderAddress(), id)
		}
	}
	return e.finish(c.Command, err)
}

func listCommand() *cobra.Command {
	return newClient(&cobra.Command{
		Use:     "list URL",
		Short:   "List a server's runs",
		Long:    "List a server's runs. URL is its status page. If that has no key, " + core.TokenVariable + " must hold the token.",
		Example: "  coordinator list '" + exampleURL + "/?key=…'",
		Args:    cobra.ExactArgs(1),
	}, 0, func(c *client, _ []string) error { return c.list() }).withJSON("the runs")
}

func (c *client) list() error {
	entries, err := c.remote.List(c.Context())
	if err != nil {
		return err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "run\tname\tstate\tpriority\tislands\tobjective\tsubmitted")
	for _, e := range entries {
		objective := ""
		if e.Objective != nil {
			objective = fmt.Sprintf("%.8g", *e.Objective)
		}
		fmt.Fprintf(table, "%s\t%.40s\t%s\t%d\t%d\t%s\t%s\n", e.ID, terminal.Printable(e.Name), e.Standing(), e.Priority, e.Islands, objective, humanize.Time(e.Submitted))
	}
	_ = table.Flush() // A builder takes anything.
	return c.print(entries, text.String())
}

func statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status URL [RUN]",
		Short: "Show how a run stands",
		Long: "Show how a run stands. URL is the status page, as the coordinator printed it.\n" +
			"If it has no key, " + core.TokenVariable + " must hold the token. A server with no RUN lists its runs.",
		Example: "  coordinator status '" + exampleURL + "/?key=…'",
		Args:    cobra.RangeArgs(1, 2),
	}
	wait := command.Flags().Bool("wait", false, `wait for the end of RUN, print its answer, and exit as "run" does`)
	return newClient(command, 0, func(c *client, args []string) error {
		if len(args) == 1 && *wait {
			return cli.Refuse(`--wait needs RUN, which "coordinator list" gives`)
		} else if len(args) == 1 {
			return c.statusOfAll()
		}
		d, err := c.remote.Detail(c.Context(), args[1])
		switch {
		case err != nil:
			return err
		case *wait:
			return c.await(d.ID, false)
		case d.Result == nil:
			return cli.Relayed{Message: d.Error, Code: d.ExitCode}
		}
		text := terminal.Status(d.Result, d.Variables)
		if d.Error != "" {
			text += d.Error + "\n"
		}
		return c.print(d.Result, text)
	}).withJSON("the result so far")
}

func (c *client) statusOfAll() error {
	variables, err := c.remote.Variables(c.Context())
	if errors.Is(err, serve.ErrNoRoute) {
		return c.list()
	} else if err != nil {
		return err
	}
	result, err := c.remote.Status(c.Context())
	if err != nil {
		return err
	}
	return c.print(result, terminal.Status(result, variables))
}

func stopCommand() *cobra.Command {
	return newClient(&cobra.Command{
		Use:     "stop URL [RUN]",
		Short:   "End a run with the best so far",
		Long:    "End a run with the best so far. URL is the status page, and " + core.TokenVariable + " must hold the token. A server needs RUN.",
		Example: "  " + core.TokenVariable + "=$(cat runs/decay/token) coordinator stop " + exampleURL,
		Args:    cobra.RangeArgs(1, 2),
	}, 0, func(c *client, args []string) error {
		if len(args) == 2 {
			d, err := c.remote.StopRun(c.Context(), args[1])
			if err != nil {
				return err
			}
			return c.print(d.Result, c.stopText(d))
		}
		result, err := c.remote.Stop(c.Context())
		if errors.Is(err, serve.ErrNoRoute) {
			return cli.Refuse(`a server has many runs; give the id of one, from "coordinator list"`)
		} else if err != nil {
			return err
		}
		return c.print(result, terminal.Printable(result.Name)+" is stopping; its coordinator gives the answer\n")
	}).withJSON("the result so far")
}

func (c *client) stopText(d statuspage.Detail) string {
	if !d.Ended.IsZero() {
		return terminal.Printable(d.Name) + " has ended\n"
	}
	return fmt.Sprintf("%s is stopping; this gives the answer:\n%s\n", terminal.Printable(d.Name), c.pasteable("status", c.remote.ReaderAddress(), d.ID, "--wait"))
}

func fetchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "fetch URL RUN --out DIR",
		Short:   "Copy the folder of a server's run that has ended",
		Example: "  coordinator fetch '" + exampleURL + "/?key=…' 3f0c9a51d27be648 --out decay",
		Args:    cobra.ExactArgs(2),
	}
	out := command.Flags().String("out", "", "folder for the files (default: the run's id)")
	open := command.Flags().Bool("open", false, "open the report in a browser")
	return newClient(command, 0, func(c *client, args []string) error {
		report, err := c.remote.Fetch(c.Context(), args[1], cmp.Or(*out, args[1]))
		return ending{Closing: terminal.Closing{ReportFile: report}, open: *open}.finish(command, err)
	}).Command
}

func deleteCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "delete URL [RUN]...",
		Short:   "Remove runs that have ended from a server",
		Long:    "Remove runs that have ended from a server, with their results, and print their ids. " + core.TokenVariable + " must hold the token.",
		Example: "  coordinator delete " + exampleURL + " --older-than 168h",
		Args:    cobra.MinimumNArgs(1),
	}
	age := command.Flags().Duration("older-than", 0, "remove every run that ended longer ago than this, in place of naming them")
	return newClient(command, 0, func(c *client, args []string) error {
		ids, byAge := args[1:], c.Flags().Changed("older-than")
		if byAge == (len(ids) > 0) {
			return cli.Refuse("give either the ids of runs or --older-than")
		}
		if *age < 0 {
			return cli.Refuse("--older-than takes an age, such as 168h, with no minus sign")
		}
		if byAge {
			entries, err := c.remote.List(c.Context())
			if err != nil {
				return err
			}
			for _, e := range entries {
				if !e.Ended.IsZero() && time.Since(e.Ended) > *age {
					ids = append(ids, e.ID)
				}
			}
		}
		for _, id := range ids {
			if err := c.remote.Delete(c.Context(), id); err != nil {
				return err
			}
			fmt.Fprintln(c.OutOrStdout(), id)
		}
		return nil
	}).Command
}
