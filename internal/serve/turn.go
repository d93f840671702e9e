package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// errSuspended ends a turn whose run goes on.
var errSuspended = errors.New("the run is suspended")

// take runs a turn, and then queues its run again or records its end.
func (s *service) take(ctx context.Context, t *turn) {
	var result *spec.Result
	err := core.Catch(func() (err error) {
		result, err = s.runTurn(ctx, t)
		return err
	})
	j, hasEnded := t.job, false
	s.update(func() {
		hasEnded = s.judge(t, result, err, ctx.Err() != nil || s.trouble() != nil)
		j.live.park(result)
		s.schedule.end(t)
	})
	s.wake()
	if hasEnded {
		s.finish(ctx, j, result, err)
	}
}

// isStarting reports whether some island of the run is not yet doing work that would be kept.
func (j *job) isStarting(result spec.Result) bool {
	return result.State == spec.Waiting || slices.ContainsFunc(result.Islands, func(i spec.IslandResult) bool {
		return i.Compiling || i.State == spec.Running && i.Generations == 0 && !j.drains()
	})
}

// runTurn is Run for a run of the queue. The result is nil if the turn never began.
func (s *service) runTurn(ctx context.Context, t *turn) (_ *spec.Result, err error) {
	run := &session{host: s.host, display: terminal.NewDisplay(io.Discard)}
	run.Args = nil // No command resumes it.
	if run.out, err = runfolder.Lock(s.out.Run(t.job.ID), ""); err != nil {
		return nil, err
	}
	defer run.out.Unlock()
	logFile, err := run.out.OpenLog("coordinator")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	run.log = cli.NewLog(logFile)
	if err := s.openRun(ctx, t.job, run); err != nil {
		return nil, err
	}
	s.update(func() { t.job.live.session = run })
	s.steer(t, run)

	if err := s.publish(ctx, run, len(t.members)); err != nil {
		run.coordinator.Suspend()
		_, _ = run.deliver(ctx) // That closes its files. The first error says more.
		return nil, err
	}
	defer run.network.close()
	run.islands = s.startCrew(t, run)
	defer run.islands.wait(time.Time{}) // Only a panic leaves any.
	defer context.AfterFunc(ctx, run.coordinator.Suspend)()
	run.watch(func() { s.steer(t, run) })
	awaitExits := run.dismissIslands(ctx)
	defer awaitExits()
	result, err := run.deliver(ctx)
	if run.coordinator.Suspended() {
		err = errSuspended
	}
	return &result, err
}

// openRun gives a session its task and its coordinator, from the job's files and its folder.
func (s *service) openRun(ctx context.Context, j *job, run *session) (err error) {
	input, err := filepath.Abs(filepath.Join(run.out.Path, inputFolder))
	if err != nil {
		return err
	}
	var files []grid.TicketFile
	s.update(func() { files = j.Files })
	if !j.unpacked {
		if err := s.unpack(ctx, files, input); err != nil {
			return fmt.Errorf("take the run's files from the store: %w", err)
		}
		j.unpacked = true
	}
	if run.task, err = s.readTask(input, files[0].Name); err != nil {
		return err
	}
	if run.found, err = run.out.Open(ctx, run.task, runfolder.Options{Submitted: true}); err != nil {
		return err
	}
	run.found.Run, run.statement = j.ID, statuspage.StatementOf(run.task)
	for _, path := range run.task.Run.Files() { // So the folder's run.yaml works wherever it is fetched to.
		*path = filepath.Join(inputFolder, filepath.Base(*path))
	}
	run.coordinator, err = coordinator.New(coordinator.Config{
		Task: run.task, Folder: run.out, State: run.found, CheckpointEvery: s.CheckpointEvery, Log: run.log, Warn: run.warn,
	})
	return err
}

func (s *service) unpack(ctx context.Context, files []grid.TicketFile, to string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	for _, file := range files {
		content, err := s.store.File(ctx, file)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, filepath.Base(file.Name)), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// publish gives a turn a connection of its own, which takes its subscriptions with it.
// It has no gossip: the server knows which islands are alive, and orders say who the neighbours are.
func (s *service) publish(ctx context.Context, run *session, islands int) error {
	n := &network{access: s.network.access, run: run.found.Run}
	if err := n.connect(run.log); err != nil {
		return err
	}
	n.conn.Unlisted = true
	way := coordinator.Network{Conn: n.conn, Name: grid.NewName(), Alive: func(string) bool { return true }, Store: s.storeConfig(run.dataBytes())}
	if s.network.embedded != nil {
		way.Embedded = s.network.embedded
	}
	stop, err := run.coordinator.Publish(ctx, way, func(context.Context) (int, error) { return islands, nil })
	if err != nil {
		n.close()
		return err
	}
	n.closers, run.network = append(n.closers, stop), n
	return nil
}

// steer passes on to a turn's coordinator what has been decided about its run.
func (s *service) steer(t *turn, run *session) {
	c := run.coordinator
	shown := c.Snapshot().Result
	var callLimit time.Duration
	if p := run.task.Program; p != nil {
		callLimit = p.Timeout + lastReportsLimit
	}
	var stopped, yielding, isCut bool
	var failure error
	s.update(func() {
		stopped, failure, yielding = t.job.Stopped, t.job.failure, t.yielding
		t.starting = t.job.isStarting(shown)
		if yielding && t.job.drains() && t.draining.IsZero() {
			t.draining = time.Now()
		}
		isCut = s.schedule.cutsShort(t, callLimit, time.Now())
	})
	switch {
	case stopped:
		c.Stop()
	case failure != nil:
		c.Fail(failure)
	case yielding:
		c.Drain()
		if !t.job.drains() || isCut || !c.HasCallsUnderWay() {
			c.Suspend()
		}
	}
}
