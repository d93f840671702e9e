package serve

import (
	"archive/zip"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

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
	since    time.Time // from when it waits; zero while it does not
	promoted bool      // it goes first, once
	unpacked bool      // this process has put its files in its folder; only its turns use this

	kept      int64 // of its work, at the end of its last turn
	fruitless int   // whole turns in a row that added nothing to that; each doubles the next
	cuts      int   // turns that were cut short while they drained

	deaths    map[string]int  // by the name of the island
	decliners map[string]bool // likewise
	lastFault error
	failure   error // with which it is to end
}

// live is what is shown of a run that has not ended, and by the pages that were open when it did.
type live struct {
	session *session            // nil between turns
	parked  statuspage.Snapshot // for then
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

func refuseUnknown(id string) error {
	return statuspage.Refusal{Status: http.StatusNotFound, Message: fmt.Sprintf(`there is no run %.40q; "coordinator list" gives their ids`, id)}
}

// find returns a job, and what it has live.
func (s *service) find(id string) (*job, *live, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j := s.jobs[id]
	if j == nil {
		return nil, nil, refuseUnknown(id)
	}
	return j, j.live, nil
}

func (s *service) checkEnded(id string) error {
	_, l, err := s.find(id)
	if l != nil {
		return statuspage.Refusal{Status: http.StatusConflict, Message: fmt.Sprintf("the run %s has not ended; wait for it, or stop it", id)}
	}
	return err
}

// List implements statuspage.Runs, as do Await, Detail and Stop.
func (s *service) List() []statuspage.Entry {
	entries := []statuspage.Entry{}
	s.update(func() {
		for _, j := range s.jobs {
			entries = append(entries, s.entry(j))
		}
	})
	slices.SortFunc(entries, func(a, b statuspage.Entry) int {
		return cmp.Or(a.Submitted.Compare(b.Submitted), cmp.Compare(a.ID, b.ID))
	})
	return entries
}

func (s *service) Await(ctx context.Context, id string) {
	if _, l, _ := s.find(id); l != nil {
		select {
		case <-l.ended:
		case <-ctx.Done():
		}
	}
}

func (s *service) Detail(id string) (d statuspage.Detail, err error) {
	j, _, err := s.find(id)
	if err != nil {
		return d, err
	}
	var end *grid.TicketEnd
	s.update(func() {
		d.Entry, end = s.entry(j), j.End
		if j.live != nil {
			shown := s.show(j, j.live)
			d.Result, d.Variables = &shown.Result, shown.Variables
		}
	})
	if d.Result != nil {
		return d, nil
	}
	result, err := runfolder.ReadResult(s.out.Run(id))
	if err != nil && d.State == spec.Failed {
		return d, nil // It may never have had one.
	} else if err != nil {
		return d, err
	}
	applyEnd(&result, end)
	d.Result = &result
	if run, err := runfolder.ReadRun(s.out.Run(id)); err == nil { // Without them, values are only rounded less.
		d.Variables = run.Variables
	}
	return d, nil
}

func (s *service) Stop(id string) error {
	j, l, err := s.find(id)
	if l == nil {
		return err
	}
	defer s.wake()
	return s.change(j, func(t *grid.Ticket) { t.Stopped = true })
}

// Delete implements statuspage.Queue, as do Files and Page. The ticket goes last, so a deletion that is cut short can be repeated.
func (s *service) Delete(id string) error {
	if err := s.checkEnded(id); err != nil {
		return err
	}
	if err := os.RemoveAll(s.out.Run(id)); err != nil {
		return err
	}
	if err := s.store.Remove(context.Background(), id); err != nil {
		return err
	}
	s.update(func() { delete(s.jobs, id) })
	return nil
}

func (s *service) Files(id string) (func(*zip.Writer) error, error) {
	if err := s.checkEnded(id); err != nil {
		return nil, err
	}
	folder := os.DirFS(s.out.Run(id))
	return func(archive *zip.Writer) error {
		return fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || runfolder.IsInternal(path) {
				return err
			}
			from, err := folder.Open(path)
			if err != nil {
				return err
			}
			defer from.Close()
			to, err := archive.Create(path)
			if err == nil {
				_, err = io.Copy(to, from)
			}
			return err
		})
	}, nil
}

func (s *service) Page(id string) (http.Handler, error) {
	_, l, err := s.find(id)
	if err != nil {
		return nil, err
	} else if l != nil {
		return l.page, nil
	}
	d, err := s.Detail(id)
	if err != nil {
		return nil, err
	}
	shown := statuspage.Snapshot{Result: blankResult(d.Name), Final: true, Variables: d.Variables}
	shown.Result.State, shown.Result.Error = d.State, d.Error
	if d.Result != nil {
		shown.Result = *d.Result
	}
	report, _ := os.ReadFile(filepath.Join(s.out.Run(id), runfolder.ReportFile)) // A run that failed may have none.
	return statuspage.EndedPage(shown, report, string(s.Access.Token)), nil
}
