// Package serve is a coordinator process: what stands round a run and could outlive
// it. That is the NATS and HTTP servers, gossip, the local islands and the terminal.
// Run has one run. Serve has a queue of them, and gives each turn of a run a session like Run's.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/agent"
	"github.com/skerry-ea/skerry/internal/coordinator"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/internal/terminal"
	"github.com/skerry-ea/skerry/spec"
)

// lastReportsLimit is how long the islands have for their last checkpoints and reports.
const lastReportsLimit = 20 * time.Second

// session is a process's time with one run.
type session struct {
	host
	display *terminal.Display

	task        *task.Task
	statement   statuspage.Statement
	found       *runfolder.State // in the folder, at the start
	coordinator *coordinator.Coordinator

	first       *agent.Process // the local island that lists the devices; nil if there are to be none
	lacksDevice bool           // it has listed none
	plan        plan

	network *network
	islands islands

	closing terminal.Closing // once it has delivered
}

// Run coordinates a run to its end, from where its folder says it was. The
// result is nil if it never began. An error beside a result says why that is not
// a finished, feasible one. The closing is for the caller to write after them.
func Run(ctx context.Context, c Config) (*spec.Result, terminal.Closing, error) {
	c, err := c.withLockstep()
	if err != nil {
		return nil, terminal.Closing{}, err
	}
	s := &session{host: host{Config: c}}
	result, err := s.run(ctx)
	return result, s.closing, err
}

func (s *session) run(ctx context.Context) (_ *spec.Result, err error) {
	c := s.Config
	if c.hasLocalIslands() { // The drivers take longest to load, so they go first.
		if s.first, err = agent.Start(c.Device, c.threadsFor(0), io.Discard); err != nil {
			return nil, cmp.Or(s.checkInput(), err)
		}
		defer s.first.End()
	}
	if err := s.checkInput(); err != nil {
		return nil, err
	}
	// A run that has no device leaves nothing behind. A new folder is prepared while the
	// drivers load, since it can be removed again; one that exists is not touched before.
	if runfolder.Exists(c.Out) {
		if _, err := s.awaitListing(ctx); err != nil {
			return nil, err
		}
	}
	if s.out, err = runfolder.Lock(c.Out, s.task.Run.Name); err != nil {
		return nil, err
	}
	defer s.releaseFolder()
	if s.found, err = s.out.Open(ctx, s.task, runfolder.Options{SeedGiven: c.Run.Seed != nil, RunsHere: c.hasLocalIslands()}); err != nil {
		return nil, err
	}
	logFile, err := s.out.OpenLog("coordinator")
	if err != nil {
		return nil, err
	}
	defer logFile.Close()
	s.log, s.display = c.newLog(logFile)
	s.statement = statuspage.StatementOf(s.task)
	if s.coordinator, err = coordinator.New(coordinator.Config{
		Task: s.task, Folder: s.out, State: s.found, CheckpointEvery: c.CheckpointEvery, Log: s.log, Warn: s.warn,
	}); err != nil {
		return nil, err
	}
	if err := s.findToken(); err != nil {
		return nil, err
	}
	return s.serve(ctx)
}

func (s *session) releaseFolder() {
	if s.lacksDevice {
		s.out.RemoveIfNew()
	}
	s.out.Unlock()
}

// checkInput finds what can be wrong, but for the device, before anything is written.
func (s *session) checkInput() (err error) {
	if s.task, err = task.New(s.Run); err != nil {
		return err
	}
	if err := s.checkAddresses(); err != nil || !s.hasLocalIslands() {
		return err
	}
	return s.task.FindProgram()
}

// warn tells the user of a fault that leaves the result as it is.
func (s *session) warn(text string) {
	s.log.Warn(text)
	s.display.Note(text)
}

func (s *session) serve(ctx context.Context) (*spec.Result, error) {
	var opened atomic.Pointer[network]
	only := &onlyRun{session: s, began: time.Now(), ended: make(chan struct{})}
	page, err := s.servePage(statuspage.Config{
		Snapshot: s.snapshot, Stop: s.coordinator.Stop, Runs: statuspage.RunRoutes(only, string(s.Access.Token)),
		Home:  &statuspage.Home{Run: s.found.Run, Report: s.reportPath()},
		Ready: func() bool { return opened.Load().isConnected() },
	})
	if err != nil {
		return nil, err
	}
	defer page.Close()
	if s.network, err = s.openNetwork(ctx); err != nil {
		return nil, err
	}
	defer s.network.close()
	opened.Store(s.network)

	s.announce(page)
	s.islands = s.startIslands()
	defer context.AfterFunc(ctx, s.coordinator.Suspend)()
	s.watch(func() { s.display.Progress(s.coordinator.Snapshot().Result) })
	awaitExits := s.dismissIslands(ctx)
	result, err := s.deliver(ctx)
	only.finish(&result, err)
	awaitExits()
	s.coordinator.RetireStore()
	s.linger(ctx)
	return &result, err
}

// review also kills the local islands that are of no more use.
func (s *session) review() { s.islands.kill(s.coordinator.Review()) }

// watch returns when the run has ended. Until then it calls tick after each review.
func (s *session) watch(tick func()) {
	ticker := time.NewTicker(coordinator.Tick)
	defer ticker.Stop()
	for {
		select {
		case <-s.coordinator.Ended():
			return
		case <-ticker.C:
			s.review()
			s.coordinator.CommitIfDue()
			tick()
		}
	}
}

// dismissIslands gathers the islands' last checkpoints and reports, and tells the local ones to go.
// A driver can be slow to let go of its device, so waiting for their exits is left to the caller.
func (s *session) dismissIslands(ctx context.Context) (awaitExits func()) {
	limit := lastReportsLimit
	if s.coordinator.StoreTrouble() != nil {
		limit = time.Second // No checkpoint will ever be answered.
	}
	if s.coordinator.Suspended() {
		s.islands.dismiss()
	}
	s.network.conn.Summon(s.found.Run)
	deadline := time.Now().Add(limit)
	s.awaitLastReports(context.Background(), deadline)
	if !s.coordinator.Settled() && s.task.LastChecks > 0 && ctx.Err() == nil {
		s.display.Note("waiting for the islands' last checks of the program; Ctrl-C skips them")
		s.awaitLastReports(ctx, time.Now().Add(s.task.LastChecks))
		deadline = time.Now().Add(limit)
	}
	s.islands.dismiss()
	if !s.coordinator.Settled() { // How they end then belongs in the result.
		s.islands.wait(deadline)
	}
	return func() { s.islands.wait(deadline) }
}

func (s *session) awaitLastReports(ctx context.Context, deadline time.Time) {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	for ctx.Err() == nil && !s.coordinator.Settled() {
		s.review()
		select {
		case <-s.coordinator.IslandChanged():
		case <-time.After(coordinator.Tick / 20):
		}
	}
}

// deliver saves the result, and says why it is not a finished, feasible one.
func (s *session) deliver(ctx context.Context) (spec.Result, error) {
	report := s.reportPath()
	earlier, _ := os.Stat(report) // There may be none. A new report replaces the file whole.
	result, err, unsaved := s.coordinator.Deliver(func(to io.Writer, final coordinator.Snapshot) error {
		return statuspage.WriteReport(to, s.pageOf(final))
	})
	if s.coordinator.Suspended() {
		err = context.Cause(ctx)
	}
	if written, err := os.Stat(report); err == nil && !os.SameFile(earlier, written) {
		s.closing.ReportFile = report
	}
	canResume := result.Stop == spec.StopInterrupted || result.State == spec.Failed && result.Evaluations > 0
	if canResume && s.Args != nil {
		s.closing.Resume = resumeCommand(s.Config, s.out.Path)
	}
	s.log.Info("ended", zap.String("state", string(result.State)), zap.String("stop", string(result.Stop)), zap.Error(err), zap.String("resume", s.closing.Resume))
	s.display.Clear()
	if unsaved != nil {
		err = errors.Join(err, fmt.Errorf("the result is not saved: %w", unsaved))
	}
	return result, err
}

// linger lets an island that is late learn that the run has finished. A
// scheduler that restarts islands until one succeeds depends on that.
func (s *session) linger(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, s.Linger)
	defer cancel()
	for ctx.Err() == nil && s.coordinator.FinishedUnheard() {
		time.Sleep(coordinator.Tick)
	}
}
