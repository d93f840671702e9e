package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/serve"
)

const maxLocalIslands = 256

// addHostFlags adds the flags that run and serve share. Once they are parsed, complete checks them and fills in the rest of c.
func addHostFlags(command *cobra.Command, c *serve.Config, defaultDevice string) (complete func() error) {
	c.Access.Token, c.Progress = grid.EnvironmentToken(), os.Stderr
	flags := command.Flags()
	islands := flags.Int("islands", 0, "islands to start here; 0 waits for others to join (default: one a GPU, else two)")
	device := cli.DeviceFlag(command, defaultDevice)
	flags.StringVar(&c.Listen, "listen", "127.0.0.1:0", "HOST:PORT for islands to join; port 0 takes a free one")
	flags.StringVar(&c.Access.URL, "nats", "", "URL of an outside NATS server with JetStream, or several with commas")
	flags.IntVar(&c.Replicas, "replicas", 0, "copies of the checkpoints under --nats (default: as many as the servers allow, up to 3)")
	flags.StringVar(&c.Domain, "js-domain", "", "JetStream domain for the checkpoints under --nats (default: the server's own)")
	c.Access.AddFlags(flags, "the embedded server's and the status page's certificate, or under --nats, of a client certificate")
	flags.DurationVar(&c.CheckpointEvery, "checkpoint", 30*time.Second, "time between an island's checkpoints")
	cli.AdvertiseFlag(flags, &c.Advertise)
	flags.StringVar(&c.HTTP, "http", "", "HOST:PORT for the status page (default: "+serve.DefaultHTTP+", or if that is taken, a free port)")
	flags.BoolVar(&c.LogJSON, "log-json", false, "write the log's JSON lines to standard error, in place of progress")

	return func() error {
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
		if c.CheckpointEvery <= 0 {
			return cli.Refuse("--checkpoint must be above zero")
		}
		c.Device = *device
		if flags.Changed("islands") {
			c.Islands = islands
		}
		return cli.CheckHTTP(c.HTTP)
	}
}
