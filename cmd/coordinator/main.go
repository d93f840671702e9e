// Command coordinator turns a run file into an answer.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
)

func main() {
	cli.PaceCollector(cli.Pace{Percent: 25}) // The heap is mostly the embedded server's buffers, which are cheap to scan.
	root := &cobra.Command{
		Use:   "coordinator",
		Short: "Turn a Skerry run file into an answer",
		Long: `Turn a Skerry run file into an answer. A run file is a few lines of YAML:

  variables:
    radius: [1, 20]
  minimize: 2*pi*radius^2 + 2000/radius

Exit codes: 0 finished, 1 failed, 2 bad input, 3 no feasible point, 128 + a signal.`,
		Example: "  coordinator run tin.yaml\n  coordinator check tin.yaml radius=5",
	}
	root.AddCommand(runCommand(), checkCommand(), predictCommand(), schemaCommand(),
		serveCommand(), submitCommand(), listCommand(), statusCommand(), stopCommand(), fetchCommand(), deleteCommand())
	os.Exit(cli.Main(root))
}

// completeRunFile offers run files for a command's first argument.
func completeRunFile(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}
