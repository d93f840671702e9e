package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/serve"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

const maxLocalIslands = 256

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
	c := serve.Config{Access: grid.Access{Token: grid.EnvironmentToken()}, Args: os.Args, Progress: os.Stderr}
	flags := command.Flags()
	overrides := cli.SetFlag(command)
	islands := flags.Int("islands", 0, "islands to start here; 0 waits for others to join (default: one a GPU, else two)")
	asJSON := flags.Bool("json", false, "print result.json and nothing else")
	device := cli.DeviceFlag(command, "every GPU, but the CPU if there is none or that answers sooner")
	flags.StringVar(&c.Out, "out", "", "folder for the results; a run that is there is resumed (default: a new one under runs/)")
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:0", "HOST:PORT for islands to join; port 0 takes a free one")
	flags.StringVar(&c.Access.URL, "nats", "", "URL of an outside NATS server with JetStream, or several with commas")
	flags.IntVar(&c.Replicas, "replicas", 0, "copies of the checkpoints under --nats (default: as many as the servers allow, up to 3)")
	flags.StringVar(&c.Domain, "js-domain", "", "JetStream domain for the checkpoints under --nats (default: the server's own)")
	c.Access.AddFlags(flags, "the embedded server's and the status page's certificate, or under --nats, of a client certificate")
	flags.DurationVar(&c.CheckpointEvery, "checkpoint", 30*time.Second, "time between an island's checkpoints")
	cli.AdvertiseFlag(flags, &c.Advertise)
	gossipPort := cli.GossipPortFlag(flags)
	flags.DurationVar(&c.Linger, "linger", 0, "if no island has heard that the run has finished, wait this long for one")
	flags.StringVar(&c.HTTP, "http", "", "HOST:PORT for the status page (default: "+serve.DefaultHTTP+", or if that is taken, a free port)")
	flags.BoolVar(&c.LogJSON, "log-json", false, "write the log's JSON lines to standard error, in place of progress")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		if *islands < 0 || *islands > maxLocalIslands {
			return cli.Refuse("--islands must be from 0 to %d", maxLocalIslands)
		}
		if c.Access.URL != "" && flags.Changed("listen") {
			return cli.Refuse("give --listen for the embedded server or --nats for an outside one, not both")
		}
		if err := c.Access.FindLogin(); err != nil {
			return cli.Refuse("%v", err)
		}
		if c.Replicas < 0 || c.Replicas > 1 && c.Access.URL == "" {
			return cli.Refuse("--replicas counts copies in the cluster that --nats names")
		}
		if c.Domain != "" && c.Access.URL == "" {
			return cli.Refuse("--js-domain names a JetStream domain of the servers that --nats names")
		}
		if err := cli.CheckHTTP(c.HTTP); err != nil {
			return err
		}
		if c.CheckpointEvery <= 0 {
			return cli.Refuse("--checkpoint must be above zero")
		}
		c.Device, c.GossipPort = *device, int(*gossipPort)
		if flags.Changed("islands") {
			c.Islands = islands
		}
		if c.Run, err = spec.Load(args[0], *overrides...); err != nil {
			return err
		}
		result, err := serve.Run(command.Context(), c)
		if result == nil {
			return err
		}
		describe := func(r *spec.Result) string { return terminal.Answer(r, c.Run.Variables) }
		return errors.Join(err, printResult(command.OutOrStdout(), result, *asJSON, describe))
	}
	return command
}

func printResult(to io.Writer, result *spec.Result, asJSON bool, describe func(*spec.Result) string) error {
	if !asJSON {
		_, err := io.WriteString(to, describe(result))
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}
