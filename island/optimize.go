package island

import (
	"context"
	"time"

	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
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
	p, err := task.New(run)
	if err != nil {
		return nil, err
	}
	if err := p.FindProgram(); err != nil {
		return nil, err
	}
	device, err := chooseDevice(p, o)
	if err != nil {
		return nil, err
	}
	return optimize(ctx, Config{Task: p, Device: device, DeviceOnly: o.deviceOnly}, o.progress)
}

func optimize(ctx context.Context, c Config, progress func(*spec.Result)) (*spec.Result, error) {
	p := c.Task
	scoring, stopScoring := context.WithCancel(ctx)
	defer stopScoring()
	tracker := convergence.NewTracker(p)
	if p.Trials != nil && !c.DeviceOnly {
		earlier, notes, err := p.EarlierTrials()
		if err != nil {
			return nil, err
		}
		s := study.New(study.Config{Task: p, Past: earlier, Notes: notes})
		c.Study = s.Exchange
		tracker.Attach(s)
	}
	island, err := New(scoring, c)
	if err != nil {
		return nil, err
	}
	defer island.Close()
	// A generation on the host can outlast the time limit by far, so a timer interrupts it.
	if limit := p.Run.Stop.Time; limit > 0 && p.OnHost {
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
	return &result, convergence.Failure(p, result)
}

// progressEvery is the least time between two calls of WithProgress's function.
const progressEvery = 100 * time.Millisecond

// localSupervisor does for the one island of Optimize what a coordinator does for many.
type localSupervisor struct {
	ctx      context.Context // the caller's
	scoring  context.Context // also ends at the time limit of an objective on the host
	tracker  *convergence.Tracker
	progress func(*spec.Result) // may be nil

	roundBegan time.Time
	shownAt    time.Time
	stop       spec.StopReason
}

func (s *localSupervisor) Orders(report core.Report) (Orders, error) {
	if !s.roundBegan.IsZero() && !report.Building && !s.tracker.Building() {
		s.tracker.Elapse(time.Since(s.roundBegan))
	}
	s.tracker.Follow()
	s.tracker.Observe(0, report)
	if s.progress != nil && s.tracker.Evaluations() > 0 && time.Since(s.shownAt) >= progressEvery {
		soFar := s.tracker.Result()
		soFar.State = spec.Running
		s.progress(&soFar)
		s.shownAt = time.Now()
	}
	s.stop = s.stopReason()
	if s.stop != "" {
		return Orders{Stop: true}, nil
	}
	allowance := s.tracker.Allowance(0)
	s.roundBegan = time.Now()
	return Orders{Allowance: allowance, More: s.tracker.MoreToGrant(), Alone: true}, nil
}

// Idle has nothing to wait for but a study's last calls: the next orders are up to date.
func (*localSupervisor) Idle() { time.Sleep(time.Millisecond) }

func (s *localSupervisor) stopReason() spec.StopReason {
	switch verdict := s.tracker.Verdict(); {
	case verdict != "":
		return verdict
	case s.scoring.Err() == nil && s.ctx.Err() == nil:
		return ""
	case s.ctx.Err() != nil:
		return spec.StopInterrupted
	default:
		return spec.StopTime
	}
}
