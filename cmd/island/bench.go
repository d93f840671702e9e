package main

import (
	_ "embed"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/spec"
)

//go:embed bench.yaml
var benchFile []byte

func benchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "bench",
		Short:   "Measure a device's evaluations a second",
		Long:    "Measure a device's evaluations a second: whole generations through the island's own loop,\nwithout start-up, on this run file.\n\n" + string(benchFile),
		Example: "  island bench --set precision=float32 --set population.demes=512\n  island bench --set algorithm=ga",
		Args:    cobra.NoArgs,
	}
	command.AddCommand(programsCommand())
	device := deviceFlag(command)
	overrides := cli.SetFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		run, err := spec.Parse("bench.yaml", benchFile, *overrides...)
		if err != nil {
			return err
		}
		start := time.Now()
		result, err := island.Optimize(command.Context(), run, island.WithDevice(*device))
		if err != nil {
			return refuseUnmatched(err)
		}
		i := result.Islands[0]
		_, err = fmt.Fprintf(command.OutOrStdout(),
			"%s, %s, %s: %.2f M evaluations/s, %.1f µs a generation of %d, start-up %.1f s, best %.6g\n",
			i.Device, i.Precision, i.Layout, float64(i.Evaluations)/result.Seconds/1e6, result.Seconds/float64(i.Generations)*1e6,
			i.Evaluations/i.Generations, time.Since(start).Seconds()-result.Seconds, result.Objective)
		return err
	}
	return command
}
