package worker

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/grid"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/island"
	"github.com/skerry-ea/skerry/migration"
)

// legGrace is how long an island that must leave goes on towards its next meeting, where it can checkpoint.
const legGrace = roundGrace / 2

var errGoBack = errors.New("another island is at an earlier meeting")

// workInLockstep is work under migration.lockstep. Whenever the island must go back to a checkpoint, it is made anew.
func (s *session) workInLockstep(ctx, process context.Context, p *task.Task, stopped func()) error {
	config := island.Config{Task: p, Device: s.Device, Slot: s.welcome.Slot, Cores: s.Cores, Engines: s.engines}
	config.Device.ComputeUnits = cmp.Or(s.welcome.ComputeUnits, s.Device.ComputeUnits)
	for {
		err := s.evolveInLockstep(ctx, process, config, stopped)
		if !errors.Is(err, errGoBack) {
			return err
		}
	}
}

func (s *session) evolveInLockstep(ctx, process context.Context, config island.Config, stopped func()) error {
	population, err := island.New(ctx, config)
	if err != nil {
		return fault{err}
	}
	defer population.Close()
	if err := s.restore(ctx, population); err != nil {
		return err
	}
	s.evolved.Store(true)
	p := config.Task
	supervisor := &lockstepSupervisor{
		ctx: ctx, session: s, checkpointer: newCheckpointer(population, s.storeCheckpoint, s.reporter.update, s.Log),
		post:  migration.Lockstep{Digest: p.Digest, Bounds: p.Bounds, Topology: p.Run.Migration.Topology, Slot: config.Slot, Islands: p.Run.Migration.Islands, Seed: *p.Run.Seed},
		saved: population.Meeting(), unshared: true,
	}
	defer supervisor.checkpointer.cancel()
	err = population.RunInLockstep(supervisor)
	if errors.Is(err, errGoBack) {
		return err
	}
	if err == nil {
		stopped()
		supervisor.saveFinal()
		err = population.Finish(process)
	}
	if err != nil {
		s.reporter.exchange(population.Report())
		return fault{err}
	}
	return nil
}

// lockstepSupervisor takes an island to its meetings, and checkpoints it there.
//
// A slot keeps two checkpoints, and one of them should be of a meeting of which all islands have one. So islands
// save together, and finish that before they go on. One that leaves may save alone, but only on top of such a checkpoint.
type lockstepSupervisor struct {
	ctx          context.Context
	session      *session
	checkpointer *checkpointer
	post         migration.Lockstep

	waitingAt *int64    // the meeting; nil during a leg
	leaveBy   time.Time // zero until ctx has ended

	saved     int64 // the meeting of the newest checkpoint
	unshared  bool  // the others may have none of that meeting
	justSaved bool  // all were to save at the last meeting, and some may not have finished
}

func (l *lockstepSupervisor) Proceed(report core.Report) bool {
	l.session.reporter.exchange(report)
	if l.ctx.Err() == nil {
		return true
	}
	if l.leaveBy.IsZero() {
		l.leaveBy = time.Now().Add(legGrace)
	}
	return !report.Building && time.Now().Before(l.leaveBy)
}

func (l *lockstepSupervisor) Meet(a island.Arrival) (island.Departure, error) {
	l.waitingAt = &a.Meeting
	orders := l.session.reporter.exchange(a.Report)
	arrival := &grid.Arrival{Meeting: a.Meeting, Searching: a.Searching, SaveDue: l.checkpointer.isDue(orders) || l.unshared}
	parcels, migrants := l.post.Pack(a.Travellers)
	if to := l.post.Destinations(a.Meeting); len(parcels) > 0 && len(to) > 0 {
		arrival.Parcels, arrival.To = parcels, to
	}
	d, err := l.awaitDeparture(arrival)
	switch {
	case d == nil:
		return island.Departure{Stop: true}, err
	case d.BackTo != nil:
		l.session.Log.Info("going back", zap.Int64("from_meeting", a.Meeting), zap.Int64("to_meeting", *d.BackTo))
		if l.saved > *d.BackTo {
			l.session.claim.PassOver()
		}
		return island.Departure{}, errGoBack
	case d.Save:
		err, l.unshared = l.save(), false
		l.checkpointer.lengthenInterval(orders)
	}
	l.waitingAt, l.justSaved = nil, d.Save
	return island.Departure{Searching: d.Searching, Sent: int64(migrants * len(arrival.To)), Travellers: l.post.Unpack(d.Parcels)}, err
}

// awaitDeparture returns nil if the session ends first.
func (l *lockstepSupervisor) awaitDeparture(arrival *grid.Arrival) (*grid.Departure, error) {
	r := l.session.reporter
	r.update(func(status *grid.Status) {
		status.Arrival = arrival
		if len(arrival.To) > 0 {
			status.SendsTo = arrival.To[:min(len(arrival.To), migration.LatestDestinations)]
		}
	})
	defer r.update(func(status *grid.Status) { status.Arrival = nil })
	notify(r.urgent)
	for {
		_, orders := r.snapshot()
		if d := orders.Departure; d != nil && d.Meeting == arrival.Meeting {
			return d, nil
		}
		if orders.Flush && l.checkpointer.flushed != orders.Coordinator.Epoch {
			if err := l.saveAlone(); err != nil {
				return nil, err
			}
			l.checkpointer.flushed = orders.Coordinator.Epoch
			r.update(func(status *grid.Status) { status.Flushed = orders.Coordinator.Epoch })
		}
		select {
		case <-l.ctx.Done():
			return nil, nil
		case <-r.changed:
		}
	}
}

// save stores a checkpoint of the meeting at which the island waits, unless it has one.
func (l *lockstepSupervisor) save() error {
	if l.saved == *l.waitingAt {
		return nil
	}
	stored, err := l.checkpointer.saveNow()
	if stored {
		l.saved = *l.waitingAt
	}
	return err
}

func (l *lockstepSupervisor) saveAlone() error {
	if l.unshared || l.justSaved {
		return nil
	}
	l.unshared = true
	return l.save()
}

// saveFinal saves an island that has stopped at a meeting. At the end of the run, all do.
func (l *lockstepSupervisor) saveFinal() {
	cause := context.Cause(l.ctx)
	if l.waitingAt == nil || errors.Is(cause, grid.ErrSuperseded) {
		return
	}
	defer time.AfterFunc(finalSaveLimit, l.checkpointer.cancel).Stop()
	save := l.saveAlone
	if errors.Is(cause, errFinished) {
		save = l.save
	}
	if err := save(); err != nil {
		l.session.Log.Warn("cannot checkpoint", zap.Error(err))
	}
}
