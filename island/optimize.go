package island

import (
	"context"
	"time"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Option is a setting of Optimize that has no place in a run file.
type Option func(*options)

type options struct{ device string }

// WithDevice chooses the device: "gpu", "cpu", an index or a part of a name, as
// "island devices" lists them. The default is the best GPU, or else the CPU.
func WithDevice(selector string) Option { return func(o *options) { o.device = selector } }

// Optimize solves a run on one island in this process, with no network.
//
// When ctx ends, it returns the best so far, stopped as spec.StopInterrupted.
// Bad input is a *spec.Error. If no point was feasible, the result
// comes with spec.ErrNoFeasiblePoint, or with ctx's error if that cut it short.
func Optimize(ctx context.Context, run *spec.Run, opts ...Option) (*spec.Result, error) {
	var o options
	for _, apply := range opts {
		apply(&o)
	}
	p, err := problem.New(run)
	if err != nil {
		return nil, err
	}
	device, err := clgpu.Best(o.device)
	if err != nil {
		return nil, err
	}
	island, err := New(Config{Problem: p, Device: device})
	if err != nil {
		return nil, err
	}
	defer island.Close()

	tracker := convergence.NewTracker(p)
	tracker.Plan(0)
	stop, err := island.evolveAlone(ctx, tracker)
	if err != nil {
		return nil, err
	}
	tracker.SetState(0, spec.Finished)
	if stop != spec.StopInterrupted {
		tracker.Conclude(tracker.Conclusion()())
	}
	result := tracker.Result()
	result.State, result.Stop = spec.Finished, stop
	switch {
	case result.Feasible:
		return &result, nil
	case stop == spec.StopInterrupted:
		return &result, ctx.Err()
	default:
		return &result, spec.ErrNoFeasiblePoint
	}
}

func (i *Island) evolveAlone(ctx context.Context, tracker *convergence.Tracker) (spec.StopReason, error) {
	tracker.SetState(0, spec.Running)
	for {
		tracker.Observe(0, i.Report())
		if stop := tracker.Verdict(); stop != "" {
			return stop, nil
		}
		if ctx.Err() != nil {
			return spec.StopInterrupted, nil
		}
		start := time.Now()
		if _, err := i.Step(tracker.Allowance(0)); err != nil {
			return "", err
		}
		tracker.Elapse(time.Since(start))
	}
}
