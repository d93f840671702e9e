package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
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
		Use:   "bench [FILE]",
		Short: "Measure a device's evaluations a second",
		Long: "Measure a device's evaluations a second: whole generations through the island's own loop,\n" +
			"without start-up, on a run file. The default is this one.\n\n" + string(benchFile),
		Example: "  island bench --set precision=float32 --set population.demes=512\n  island bench --set algorithm=ga",
	}
	command.AddCommand(programsCommand())
	t := newTrial(command)
	asJSON := command.Flags().Bool("json", false, "print the result, as result.json has it")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := t.run(command.Context(), args); err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(command.OutOrStdout()).Encode(t.result)
		}
		_, err := fmt.Fprintln(command.OutOrStdout(), t)
		return err
	}
	return command
}

// trial is a run on one island in this process, for the sake of its timings.
type trial struct {
	device    *string
	overrides *[]string
	result    *spec.Result
	took      time.Duration
}

// trialTime ends a trial whose run file has no time of its own.
const trialTime = 2 * time.Second

func newTrial(command *cobra.Command) *trial {
	command.Args = cobra.MaximumNArgs(1)
	return &trial{device: deviceFlag(command), overrides: cli.SetFlag(command)}
}

func (t *trial) load(files []string) (*spec.Run, error) {
	if len(files) == 0 {
		return spec.Parse("bench.yaml", benchFile, *t.overrides...)
	}
	return spec.Load(files[0], *t.overrides...)
}

func (t *trial) run(ctx context.Context, files []string) error {
	run, err := t.load(files)
	if err != nil {
		return err
	}
	run.Stop.Time = cmp.Or(run.Stop.Time, trialTime)
	start := time.Now()
	t.result, err = island.Measure(ctx, run, island.WithDevice(*t.device))
	t.took = time.Since(start)
	if errors.Is(err, spec.ErrNoFeasiblePoint) {
		return nil // Its timings are as good as any.
	}
	return cmp.Or(context.Cause(ctx), refuseUnmatched(err))
}

func (t *trial) String() string {
	i, seconds := t.result.Islands[0], t.result.Seconds
	if seconds < 0.01 || i.Generations == 0 {
		return fmt.Sprintf("%s: the run ended after %d generations, too soon to time", i.Device, i.Generations)
	}
	return fmt.Sprintf("%s, %s, %s: %.5g M evaluations/s, %.1f µs a generation of %d, %.1f s outside the generations, best %.6g",
		i.Device, i.Precision, i.Layout, float64(i.Evaluations)/seconds/1e6, seconds/float64(i.Generations)*1e6,
		i.Evaluations/i.Generations, t.took.Seconds()-seconds, t.result.Objective)
}
