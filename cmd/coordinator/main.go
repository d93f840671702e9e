// Command coordinator turns a run file into an answer.
package main

import (
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
)

func main() {
	// The heap is mostly the embedded server's buffers, which are cheap to scan.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(25)
	}
	root := &cobra.Command{
		Use:   "coordinator",
		Short: "Turn a Skerry run file into an answer",
	}
	root.AddCommand(runCommand(), checkCommand())
	os.Exit(cli.Main(root))
}

func setFlag(command *cobra.Command) *[]string {
	return command.Flags().StringArray("set", nil, "override a key of the run file, as key.path=value; null removes it")
}
