package serve

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/cli"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/runfolder"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

// job is a run of a server's queue. The server's lock guards it.
type job struct {
	grid.Ticket
	saving sync.Mutex // keeps the writes of the ticket in order
	live   *live      // nil once it has ended

	turn     *turn     // nil unless it has one
	since    time.Time // when it began to wait for a turn; zero while it does not wait
	promoted bool      // it goes first, once
	unpacked bool      // this process has put its files in its folder; only its turns use this

	kept      int64 // workKept, at the end of its last turn
	fruitless int   // full-length turns in a row that kept no more; each doubles the length of the next
	cuts      int   // turns that were cut short while they drained

	deaths    map[string]int  // by the name of the island
	decliners map[string]bool // likewise
	lastFault error
	failure   error // once set, the run is to end with it
}

// live is what the pages show of a run until it ends. Those that are open then keep it.
type live struct {
	session *session            // nil between turns
	parked  statuspage.Snapshot // the last that a turn showed
	page    http.Handler
	end     *grid.TicketEnd
	ended   chan struct{}
}

// park keeps the last that was shown of a turn. Unless the run has ended, it lets go of all that holds its data.
func (l *live) park(result *spec.Result) {
	if l.session == nil {
		return
	}
	l.parked, l.session = l.session.snapshot(), nil
	if result == nil || result.Stop == spec.StopInterrupted {
		l.parked.Picture, l.parked.Explanation, l.parked.Trials, l.parked.Problem = nil, nil, nil, nil
	}
}

func blankResult(name string) spec.Result {
	return spec.Result{Format: spec.ResultFormat, Name: name, Objective: math.NaN(), Islands: []spec.IslandResult{}}
}

// add takes up a ticket.
func (s *service) add(ticket grid.Ticket) *job {
	j := &job{Ticket: ticket}
	s.jobs[j.ID] = j
	if j.End != nil {
		return j
	}
	l := &live{parked: statuspage.Snapshot{Result: blankResult(j.Name)}, ended: make(chan struct{})}
	if last, err := runfolder.ReadResult(s.out.Run(j.ID)); err == nil { // It has had turns under an earlier server.
		l.parked.Result = last
	}
	snapshot := func() (shown statuspage.Snapshot) {
		s.update(func() { shown = s.show(j, l) })
		return shown
	}
	stop := func() { _ = s.Stop(j.ID) } // The page goes on showing a run that has not stopped.
	j.live, l.page = l, statuspage.RunPage(snapshot, stop, string(s.Access.Token), l.ended)
	s.schedule.queue(j, j.Submitted)
	return j
}

// show hides the ends of turns, each of which looks like an interrupted run to its coordinator.
func (s *service) show(j *job, l *live) statuspage.Snapshot {
	shown := l.parked
	if l.session != nil {
		shown = l.session.snapshot()
	}
	r := &shown.Result
	shown.Final = l.end != nil
	switch {
	case l.end != nil:
		applyEnd(r, l.end)
	case !j.since.IsZero():
		r.State, r.Stop, r.Error, r.WaitsFor = statuspage.Queued, "", "", s.queuedFor(j)
	default:
		r.State, r.Stop, r.Error = spec.Running, "", ""
		if j.turn != nil && j.turn.yielding {
			r.WaitsFor = "its islands to give way to another run"
		} else if j.turn != nil && l.session == nil {
			r.WaitsFor = "its turn to begin"
		}
	}
	return shown
}

// waitsForTurn is what a queued run waits for if the server has the islands that it needs.
const waitsForTurn = "its turn"

// queuedFor says what a queued run waits for.
func (s *service) queuedFor(j *job) string {
	if s.schedule.hasEnough(j, j.canUse) {
		return waitsForTurn
	}
	return fmt.Sprintf("%d island(s) that can run it to join", j.needs())
}

// applyEnd corrects the result of an earlier turn, for a run that failed before it could write another.
func applyEnd(r *spec.Result, end *grid.TicketEnd) {
	r.WaitsFor = ""
	if end.State == string(spec.Failed) && r.State != spec.Failed {
		r.State, r.Stop, r.Error = spec.Failed, "", end.Error
	}
}

// objectiveOf is nil unless the point is feasible, since a list has no room to say that it is not.
func objectiveOf(r spec.Result) *float64 {
	if !r.Feasible {
		return nil
	}
	return core.IfFinite(r.Objective)
}

func (s *service) entry(j *job) statuspage.Entry {
	e := statuspage.Entry{ID: j.ID, Name: j.Name, Priority: j.Priority, Submitted: j.Submitted}
	if j.live == nil {
		end := j.End
		e.State, e.Evaluations, e.Objective = spec.State(end.State), end.Evaluations, end.Objective
		e.Ended, e.ExitCode, e.Error = end.At, end.ExitCode, end.Error
		return e
	}
	r := s.show(j, j.live).Result
	e.State, e.Evaluations, e.Objective = r.State, r.Evaluations, objectiveOf(r)
	if j.turn != nil {
		e.Islands = len(j.turn.members)
	}
	return e
}

// change edits a job's ticket, in the store first.
func (s *service) change(j *job, edit func(*grid.Ticket)) error {
	j.saving.Lock()
	defer j.saving.Unlock()
	var ticket grid.Ticket
	s.update(func() { ticket = j.Ticket })
	edit(&ticket)
	if err := s.store.Save(context.Background(), ticket); err != nil {
		return err
	}
	s.update(func() { j.Stopped, j.Files, j.End = ticket.Stopped, ticket.Files, ticket.End })
	return nil
}

// finish records the end of a run, and frees its room in the store. If the server
// ends first, the next one gets the same result from the run's folder.
func (s *service) finish(ctx context.Context, j *job, result *spec.Result, failure error) {
	end := endOf(result, failure)
	record := func(t *grid.Ticket) { t.End, t.Files = end, nil }
	for err := s.change(j, record); err != nil; err = s.change(j, record) {
		s.log.Warn("cannot record the end of a run", zap.String("run", j.ID), zap.Error(err))
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryPause):
		}
	}
	s.log.Info("ended", zap.String("run", j.ID), zap.String("state", end.State), zap.Error(failure))
	if err := s.store.Release(context.WithoutCancel(ctx), j.ID); err != nil {
		s.log.Warn("an ended run stays in the store until the server starts again", zap.String("run", j.ID), zap.Error(err))
	}
	s.update(func() {
		j.live.end = end
		close(j.live.ended)
		j.live, j.deaths, j.decliners, j.lastFault = nil, nil, nil, nil
	})
}

// endOf describes the end of a run, whose result may be nil.
func endOf(result *spec.Result, failure error) *grid.TicketEnd {
	const longestError = 16 << 10
	end := &grid.TicketEnd{At: time.Now(), State: string(spec.Failed), ExitCode: cli.ExitCode(failure)}
	if result != nil {
		end.State, end.Evaluations, end.Objective = string(result.State), result.Evaluations, objectiveOf(*result)
	}
	if failure != nil {
		text := failure.Error()
		end.Error = strings.ToValidUTF8(text[:min(len(text), longestError)], "")
	}
	return end
}
