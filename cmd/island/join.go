package main

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/agent"
	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/membership"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/worker"
)

// defaultPatience is how long an island does without its coordinator.
const defaultPatience = 5 * time.Minute

func joinCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "join URL",
		Short: "Work on the run, or for the server, at a NATS address",
		Long: "Work on the run at a NATS address. The problem and its data come from there.\n" +
			"Under \"coordinator serve\" the island stays, and moves from run to run.\n" +
			core.TokenVariable + " must hold the run's token.\n" +
			"An outside NATS server's login comes from " + core.UserVariable + " and " + core.PasswordVariable + ".",
		Example: "  " + core.TokenVariable + "=$(cat runs/decay/token) island join nats://10.0.0.5:4222",
		Args:    cobra.ExactArgs(1),

		ValidArgsFunction: cobra.NoFileCompletions,
	}
	c := worker.Config{
		Access: grid.Access{Token: grid.EnvironmentToken()},
		Joined: new(atomic.Bool), Log: cli.NewLog(os.Stderr),
	}
	flags := command.Flags()
	device := deviceFlag(command)
	slot := flags.Uint16("slot", 0, "the slot to take, from its holder if it has one (default: the lowest that is free)")
	flags.StringVar(&c.Run, "run", "", "the run to join, where several with one token share a server")
	flags.BoolVar(&c.Stay, "stay", false, "when a run ends, wait for the next at this address")
	flags.BoolVar(&c.AllowCommand, "allow-command", false, "run the program that a run names as its objective, in this folder")
	cores := flags.Uint16("cores", 0, "copies of such a program at once, unless the run says (default: one for each core)")
	flags.DurationVar(&c.Patience, "patience", defaultPatience, "give a run up after this long without its coordinator")
	cli.AdvertiseFlag(flags, &c.Advertise)
	gossipPort := cli.GossipPortFlag(flags)
	probes := flags.String("http", "", "HOST:PORT for /healthz and /readyz (default: none)")
	c.Access.AddFlags(flags, "a client certificate, if the server asks for one")

	command.RunE = func(command *cobra.Command, args []string) (err error) {
		switch {
		case c.Access.Token == "":
			return cli.RefuseToken()
		case c.Run != "" && !grid.IsName(c.Run):
			return cli.Refuse("--run takes the 16 hexadecimal digits that the coordinator prints")
		case flags.Changed("slot"):
			c.Slot = new(int(*slot))
		}
		if err := cli.CheckHTTP(*probes); err != nil {
			return err
		}
		c.Access.URL = args[0]
		if err := c.Access.FindLogin(); err != nil {
			return cli.Refuse("%v", err)
		}
		if c.Advertise != "" {
			if c.Advertise, err = membership.Resolve(c.Advertise); err != nil {
				return cli.RefuseAdvertise(err)
			}
		}
		c.GossipPort, c.Cores = int(*gossipPort), int(*cores)
		if c.Device, err = findDevice(*device); err != nil {
			return err
		}
		if *probes != "" {
			server, err := statuspage.Serve(statuspage.Config{Address: *probes, Ready: c.Joined.Load})
			if err != nil {
				return err
			}
			defer server.Close()
		}
		return join(command.Context(), c)
	}
	return command
}

// join works on the run at the address, or if a server of many runs is there, on those that it hands out.
func join(ctx context.Context, c worker.Config) error {
	for {
		if err := worker.Join(ctx, c); !errors.Is(err, worker.ErrQueue) {
			return err
		}
		err := agent.Run(ctx, agent.Config{
			Assignment: grid.Assignment{Access: c.Access, Device: c.Device.Index, Cores: c.Cores, Guest: true, AllowCommand: c.AllowCommand},
			Threads:    runtime.GOMAXPROCS(0), Patience: c.Patience, Joined: c.Joined, Output: os.Stderr, Log: c.Log,
		})
		if !c.Stay || ctx.Err() != nil {
			return err
		}
	}
}
