package convergence

import (
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
	"github.com/skerry-ea/skerry/internal/task"
	"github.com/skerry-ea/skerry/spec"
)

// Stored returns a copy of all that the tracker knows, in the form that a coordinator stores.
func (t *Tracker) Stored() stored.Tracker {
	finds := t.archive.Finds()
	saved := stored.Tracker{
		Elapsed: t.elapsed, Best: stored.IndividualOf(finds.Best), GainedAt: t.gainedAt,
		Front: stored.FrontOf(finds.Front), Budget: t.task.Run.Stop.Evaluations, Islands: map[int]stored.Slot{},
		Undominated: stored.IndividualsOf(finds.Undominated),
	}
	if finds.Best != nil {
		saved.Record = new(stored.Fitness(t.record))
	}
	for _, s := range t.history {
		saved.History = append(saved.History, stored.Sample(s))
	}
	for slot, i := range t.islands {
		saved.Islands[slot] = i.stored()
	}
	return saved
}

func (i *island) stored() stored.Slot {
	s := stored.Slot{
		Progress: stored.Progress(i.Progress), Device: i.Device, Precision: i.Precision, Layout: i.Layout, Sizes: stored.Sizes(i.Sizes),
		Gained: i.Gained, Saved: i.Saved, Tally: stored.TallyOf(i.Tally), Failures: i.Failures, Failure: i.Failure,
		Sent: i.Sent, Received: i.Received, Dropped: i.Dropped, State: string(i.state), Granted: i.granted, Forfeited: i.forfeited,
		Earlier: i.earlier, OnHost: stored.HostSearchesOf(i.OnHost),
	}
	if i.Best != nil {
		s.Best = &stored.Individual{Fitness: stored.Fitness(i.Best.Fitness)}
	}
	return s
}

func resumeIsland(s stored.Slot) *island {
	return &island{state: spec.State(s.State), granted: s.Granted, forfeited: s.Forfeited, earlier: s.Earlier, Report: core.Report{
		Progress: core.Progress(s.Progress), Device: s.Device, Precision: s.Precision, Layout: s.Layout, Sizes: core.Sizes(s.Sizes),
		Finds: core.Finds{Best: s.Best.Load()}, Gained: s.Gained, Saved: s.Saved, Tally: s.Tally.Load(), Failures: s.Failures, Failure: s.Failure,
		Sent: s.Sent, Received: s.Received, Dropped: s.Dropped, OnHost: s.OnHost.Load(),
	}}
}

// Resume follows a run from where it was stored, under rules that may be new.
// If the stored best no longer meets the constraints, it reports that what
// was stored is outdated, and keeps only that point and the counts.
func Resume(of *task.Task, saved stored.Tracker) (_ *Tracker, outdated bool) {
	t := NewTracker(of)
	finds, outdated := of.Reconsider(core.Finds{Best: saved.Best.Load(), Front: saved.Front.Load(), Undominated: stored.LoadIndividuals(saved.Undominated)})
	t.archive.Merge(finds)
	t.elapsed, t.gainedAt = saved.Elapsed, saved.GainedAt
	for slot, s := range saved.Islands {
		i := resumeIsland(s)
		if i.state == spec.Finished && i.Generation == 0 {
			// Under other rules a successor does not repeat that search, so its own counts on top.
			i.earlier, i.Evaluations, i.granted = i.earlier+i.Evaluations, 0, 0
		}
		if saved.Budget != of.Run.Stop.Evaluations {
			i.granted = i.Evaluations
		}
		if outdated {
			i.Best, i.Gained, i.Tally, i.OnHost, i.Spread = nil, i.Generation, core.Tally{}, core.HostSearches{}, nil
		}
		t.islands[slot] = i
	}
	if outdated {
		t.record, t.gainedAt = finds.Fitness(), t.elapsed
		return t, true
	}
	if saved.Record != nil {
		t.record = core.Fitness(*saved.Record)
	}
	for _, s := range saved.History {
		t.history = append(t.history, Sample(s))
	}
	return t, false
}
