package serve

import (
	"context"
	"time"

	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/statuspage"
	"github.com/skerry-ea/skerry/spec"
)

// onlyRun is the run of "coordinator run", as a queue of one.
type onlyRun struct {
	session *session
	began   time.Time
	ended   chan struct{}
	end     *grid.TicketEnd // once that is closed
}

func (o *onlyRun) finish(result *spec.Result, failure error) {
	o.end = endOf(result, failure)
	close(o.ended)
}

func (o *onlyRun) List() []statuspage.Entry {
	d, _ := o.Detail(o.session.found.Run) // It knows its own id.
	return []statuspage.Entry{d.Entry}
}

func (o *onlyRun) Await(ctx context.Context, _ string) {
	select {
	case <-o.ended:
	case <-ctx.Done():
	}
}

func (o *onlyRun) Detail(id string) (statuspage.Detail, error) {
	if id != o.session.found.Run {
		return statuspage.Detail{}, refuseUnknown(id)
	}
	shown := o.session.snapshot()
	r := shown.Result
	e := statuspage.Entry{ID: id, Name: r.Name, State: spec.Running, Submitted: o.began, Evaluations: r.Evaluations, Objective: objectiveOf(r)}
	e.Islands = len(filter(r.Islands, func(i spec.IslandResult) bool { return i.State == spec.Running || i.State == spec.Starting }))
	select {
	case <-o.ended:
		e.State, e.Ended, e.ExitCode, e.Error = r.State, o.end.At, o.end.ExitCode, o.end.Error
	default:
	}
	return statuspage.Detail{Entry: e, Result: &r, Variables: shown.Variables}, nil
}

func (o *onlyRun) Stop(id string) error {
	if id != o.session.found.Run {
		return refuseUnknown(id)
	}
	o.session.coordinator.Stop()
	return nil
}
