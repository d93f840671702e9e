package convergence

import (
	"slices"
	"time"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/problem"
	"github.com/skerry-ea/skerry/spec"
)

// Memo is a tracker in the form that a coordinator stores.
type Memo struct {
	Elapsed  time.Duration      `json:"elapsed"`
	Best     *core.Individual   `json:"best"`
	Record   *core.Fitness      `json:"record"`
	GainedAt time.Duration      `json:"gained_at"`
	History  []Sample           `json:"history"`
	Front    core.Front         `json:"front,omitempty"`
	Budget   int64              `json:"budget"` // that the grants are parts of
	Islands  map[int]IslandMemo `json:"islands"`
}

// IslandMemo is a slot's part of a Memo. Its best has no genes: those are in
// the slot's checkpoint.
type IslandMemo struct {
	core.Report
	State   spec.State `json:"state"`
	Granted int64      `json:"granted"`
}

// Memo returns a copy of all that the tracker knows.
func (t *Tracker) Memo() Memo {
	m := Memo{
		Elapsed: t.elapsed, Best: t.best, GainedAt: t.gainedAt, History: slices.Clone(t.history),
		Front: t.front, Budget: t.problem.Run.Stop.Evaluations, Islands: map[int]IslandMemo{},
	}
	if t.best != nil {
		m.Record = new(t.record)
	}
	for slot, i := range t.islands {
		report := i.Report
		if report.Best != nil {
			report.Best = &core.Individual{Fitness: report.Best.Fitness}
		}
		m.Islands[slot] = IslandMemo{report, i.state, i.granted}
	}
	return m
}

// Resume follows a run from where a memo left it, under rules that may be new.
func Resume(p *problem.Problem, m Memo) *Tracker {
	t := NewTracker(p)
	t.elapsed, t.best, t.gainedAt, t.history, t.front = m.Elapsed, m.Best, m.GainedAt, m.History, m.Front
	if m.Record != nil {
		t.record = *m.Record
	}
	for slot, i := range m.Islands {
		if m.Budget != p.Run.Stop.Evaluations {
			i.Granted = i.Evaluations
		}
		t.islands[slot] = &island{Report: i.Report, state: i.State, granted: i.Granted}
	}
	return t
}
