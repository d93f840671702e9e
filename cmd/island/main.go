// Command island evolves a population on an OpenCL device, as part of a run.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
)

func main() {
	root := &cobra.Command{
		Use:   "island",
		Short: "Evolve a population on an OpenCL device, as part of a Skerry run",
	}
	root.AddCommand(joinCommand(), devicesCommand(), benchCommand())
	os.Exit(cli.Main(root))
}

func deviceFlag(command *cobra.Command) *string {
	return command.Flags().String("device", "", "gpu, cpu, an index or a part of a name (default: the best GPU, else the CPU)")
}
