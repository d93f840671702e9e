package island

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/convergence"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/sweep"
	"github.com/skerry-ea/skerry/internal/trials"
	"github.com/skerry-ea/skerry/spec"
)

// askAgainAfter is how long a worker waits when there is no run for it.
const askAgainAfter = 200 * time.Millisecond

// Sweep makes the runs of a task with each, as a ledger deals them, until there are no more or ctx
// ends. Each is a run of one island, so its result does not depend on who makes it. It is for Skerry's own commands.
func Sweep(ctx context.Context, c Config, exchange sweep.Exchange) error {
	cores, workers := cmp.Or(c.Cores, runtime.GOMAXPROCS(0)), 1
	if c.Task.Sweep.SearchesOnHost() {
		workers = min(cores, c.Task.Sweep.Len())
	}
	c.Cores = cores / workers
	group, ctx := errgroup.WithContext(ctx)
	for number := range workers {
		group.Go(func() error { return makeRuns(ctx, c, sweep.Worker{Island: c.Slot, Number: number}, exchange) })
	}
	return group.Wait()
}

func makeRuns(ctx context.Context, c Config, worker sweep.Worker, exchange sweep.Exchange) error {
	request := sweep.Request{Worker: worker}
	for {
		request.Leaving = ctx.Err() != nil
		response, err := exchange(request)
		request = sweep.Request{Worker: worker}
		switch {
		case err != nil:
			return err
		case response.Run != nil:
			request.Outcome = makeRun(ctx, c, *response.Run)
		case response.Wait:
			select {
			case <-ctx.Done():
			case <-time.After(askAgainAfter):
			}
		default:
			return nil
		}
	}
}

// makeRun gives no outcome if ctx ended before the run had an answer.
func makeRun(ctx context.Context, c Config, run int) *sweep.Outcome {
	o := &sweep.Outcome{Run: run, Settings: sweep.SettingsOf(c.Task), Result: sweep.Blank(c.Task, run)}
	t, err := c.Task.Sweep.Task(run)
	if err == nil {
		err = fillOutcome(ctx, Config{Task: t, Device: c.Device, Cores: c.Cores, Engines: c.Engines}, o)
		o.Faulted = err != nil && (!errors.Is(err, spec.ErrNoFeasiblePoint) || neverAnswered(o.Result))
	}
	if err != nil && ctx.Err() != nil {
		return nil
	}
	if err != nil {
		sweep.Fail(o.Result, err)
	}
	for i := range o.Result.Islands {
		o.Result.Islands[i].Slot = c.Slot // It searched as slot 0, for the same random numbers on any island.
	}
	return o
}

// neverAnswered reports whether a run has no point at all, and a program that failed.
func neverAnswered(r *spec.Result) bool {
	return r.Variables == nil && slices.ContainsFunc(r.Islands, func(i spec.IslandResult) bool { return i.Failures > 0 })
}

// fillOutcome gives the outcome what there is of its run, even if that fails.
func fillOutcome(ctx context.Context, c Config, o *sweep.Outcome) error {
	t := c.Task
	single, err := newSingleRun(c)
	if err != nil {
		return err
	}
	result, failure := single.optimize(ctx, nil)
	if result != nil {
		result.Each, result.Version = o.Result.Each, ""
		o.Result = result
	}
	var files []answer.File
	if failure == nil {
		files = t.Files(*result)
	}
	if failure == nil && o.Run < sweep.MostSketches {
		o.Sketch = sweep.SketchOf(t, result)
	}
	if single.study != nil {
		files = append(files, answer.File{Name: trials.File, Write: func(to io.Writer) error {
			return trials.WriteTable(to, t.Run, t.Problem, single.study.Trials())
		}})
	}
	o.Tables = map[string]string{}
	for _, file := range files {
		var text strings.Builder
		if err := file.Write(&text); err != nil {
			return fmt.Errorf("write %s: %w", file.Name, err)
		}
		o.Tables[file.Name] = text.String()
	}
	return failure
}

// optimizeSweep is Optimize for a task with each.
func optimizeSweep(ctx context.Context, c Config, progress func(*spec.Result)) (*spec.Result, error) {
	ledger, tracker := sweep.New(c.Task, nil, nil), convergence.NewTracker(c.Task)
	tracker.AttachLedger(ledger)
	tracker.Observe(0, core.Report{Device: c.Device.Name})
	clock := time.Now()
	resultIn := func(state spec.State) *spec.Result {
		tracker.Elapse(time.Since(clock))
		tracker.SetState(0, state)
		tracker.Follow()
		result := tracker.Result()
		result.State, clock = state, time.Now()
		return &result
	}
	var showing sync.Mutex
	var shownAt time.Time
	err := Sweep(ctx, c, func(r sweep.Request) (sweep.Response, error) {
		if r.Outcome != nil {
			r.Outcome.Tables, r.Outcome.Sketch = nil, nil // There is no folder for them.
		}
		response, err := ledger.Exchange(r)
		showing.Lock()
		defer showing.Unlock()
		if progress != nil && r.Outcome != nil && time.Since(shownAt) >= progressEvery {
			progress(resultIn(spec.Running))
			shownAt = time.Now()
		}
		response.Wait = false // There is no other island to give a run back.
		return response, err
	})
	if err != nil {
		return nil, err
	}
	result := resultIn(spec.Finished)
	result.Stop = cmp.Or(tracker.Verdict(), spec.StopInterrupted)
	failure := convergence.Failure(c.Task, *result)
	if errors.Is(failure, spec.ErrNoFeasiblePoint) && result.Stop == spec.StopInterrupted {
		return result, ctx.Err()
	}
	return result, failure
}
