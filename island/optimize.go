package island

import (
	"context"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/study"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Option is a setting of Optimize that has no place in a run file.
type Option func(*options)

type options struct {
	device     string
	progress   func(*spec.Result)
	deviceOnly bool
}

// WithDevice chooses the device: "gpu", "cpu", an index or a part of a name, as
// "island devices" lists them. The default is the best GPU, but the CPU if there is
// none, or if that answers sooner: for a Go function, a program, or a discovery on a small table.
func WithDevice(selector string) Option { return func(o *options) { o.device = selector } }

// WithProgress calls report with the result so far: after the first round of the
// search, and then about ten times a second. The run waits for it.
func WithProgress(report func(soFar *spec.Result)) Option {
	return func(o *options) { o.progress = report }
}

// Optimize solves a run on one island in this process, with no network.
//
// When ctx ends, it returns the best so far, stopped as spec.StopInterrupted.
// It does not wait for a compiler whose kernels it turns out not to need.
// Bad input is a *spec.Error. If no point was feasible, the result
// comes with spec.ErrNoFeasiblePoint, or with ctx's error if that cut it short.
//
// With Each, the result has Runs, and comes with those errors only if none of them has an answer.
func Optimize(ctx context.Context, run *spec.Run, opts ...Option) (*spec.Result, error) {
	return optimizeWith(ctx, run, options{}, opts)
}

// Measure is Optimize with nothing but the device's generations in its counts and
// its time. It is for Skerry's own commands.
func Measure(ctx context.Context, run *spec.Run, opts ...Option) (*spec.Result, error) {
	return optimizeWith(ctx, run, options{deviceOnly: true}, opts)
}

func optimizeWith(ctx context.Context, run *spec.Run, o options, opts []Option) (*spec.Result, error) {
	for _, apply := range opts {
		apply(&o)
	}
	t, err := task.New(run)
	if err != nil {
		return nil, err
	}
	if err := t.FindProgram(); err != nil {
		return nil, err
	}
	device, err := chooseDevice(t, o)
	if err != nil {
		return nil, err
	}
	c := Config{Task: t, Device: device, deviceOnly: o.deviceOnly}
	switch {
	case t.Sweep == nil:
		return optimize(ctx, c, o.progress)
	case o.deviceOnly:
		return nil, run.ErrorAt("each", 0, "a device is measured on one run; add --set each=null")
	default:
		return optimizeSweep(ctx, c, o.progress)
	}
}

func optimize(ctx context.Context, c Config, progress func(*spec.Result)) (*spec.Result, error) {
	r, err := newSingleRun(c)
	if err != nil {
		return nil, err
	}
	return r.optimize(ctx, progress)
}

// singleRun is a run of one island, with what a coordinator would keep of it.
type singleRun struct {
	config  Config
	tracker *convergence.Tracker
	study   *study.Study // nil unless the task has trials
}

func newSingleRun(c Config) (*singleRun, error) {
	r := &singleRun{config: c, tracker: convergence.NewTracker(c.Task)}
	if c.Task.Trials == nil || c.deviceOnly {
		return r, nil
	}
	earlier, notes, err := c.Task.EarlierTrials()
	if err != nil {
		return nil, err
	}
	r.study = study.New(study.Config{Task: c.Task, Past: earlier, Notes: notes})
	r.config.Study = r.study.Exchange
	r.tracker.Attach(r.study)
	return r, nil
}

func (r *singleRun) optimize(ctx context.Context, progress func(*spec.Result)) (*spec.Result, error) {
	t, tracker := r.config.Task, r.tracker
	scoring, stopScoring := context.WithCancel(ctx)
	defer stopScoring()
	island, err := New(scoring, r.config)
	if err != nil {
		return nil, err
	}
	defer island.Close()
	// A generation on the host can outlast the time limit by far, so a timer interrupts it.
	if limit := t.Run.Stop.Time; limit > 0 && t.OnHost {
		defer time.AfterFunc(limit, stopScoring).Stop()
	}

	tracker.Plan(0)
	tracker.SetState(0, spec.Running)
	supervisor := &localSupervisor{ctx: ctx, scoring: scoring, tracker: tracker, progress: progress}
	if err := island.Run(supervisor); err != nil {
		return nil, err
	}
	if err := island.Finish(ctx); err != nil {
		return nil, err
	}
	tracker.Follow()
	interrupted := supervisor.stop == spec.StopInterrupted
	tracker.SetState(0, spec.Finished)
	conclude := tracker.Conclusion(interrupted)
	tracker.Conclude(conclude())
	result := tracker.Result()
	result.State, result.Stop = spec.Finished, supervisor.stop
	if interrupted && !result.Feasible {
		return &result, ctx.Err()
	}
	return &result, convergence.Failure(t, result)
}

// Idle has nothing to wait for but a study's last calls: the next orders are up to date.
func (*localSupervisor) Idle() { time.Sleep(time.Millisecond) }
