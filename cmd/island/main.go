// Command island evolves a population on an OpenCL device, as part of a run.
package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/cli"
)

func main() {
	cli.PaceCollector(cli.Pace{Percent: 100, LeastHeap: 32 << 20}) // Many small runs would otherwise collect after every few.
	root := &cobra.Command{
		Use:   "island",
		Short: "Evolve a population on an OpenCL device, as part of a Skerry run",
		Long: "Evolve a population on an OpenCL device, as part of a Skerry run.\n\n" +
			"\"coordinator run\" starts islands on its own machine by itself. Use this command to\n" +
			"add another machine to a run, or to see what devices there are.",
		Example: "  island devices\n  SKERRY_TOKEN=… island join nats://first-machine:4222",
	}
	root.AddCommand(joinCommand(), localCommand(), devicesCommand(), benchCommand(), profileCommand(), verifyCommand())
	os.Exit(cli.Main(root))
}

func deviceFlag(command *cobra.Command) *string {
	return cli.DeviceFlag(command, "the best GPU, else the CPU")
}

// refuseUnmatched makes bad input of a --device that names nothing.
func refuseUnmatched(err error) error {
	if errors.Is(err, clgpu.ErrNoMatch) {
		return cli.Refuse("%v", err)
	}
	return err
}

// findDevice returns the fastest device that --device names.
func findDevice(selector string) (clgpu.Device, error) {
	device, err := clgpu.Fastest(selector)
	return device, refuseUnmatched(err)
}
