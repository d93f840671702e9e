package cgp

import (
	"encoding"
	"errors"
	"slices"

	"github.com/skerry-ea/skerry/internal/stored"
)

// Snapshot copies the engine's state off the device.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	s := stored.Graphs{
		Bits: e.device.Bits, Generation: e.generation, Evaluations: e.evaluations, Restarts: e.restarts, Executed: e.executed,
		Front: stored.FrontOf(e.front), News: stored.FrontOf(e.untaken), Waiting: e.waiting,
		Credit: e.credit, ViewRecords: slices.Clone(e.viewRecords), Refined: e.refined,
	}
	for deme, p := range e.device.readParents(0, len(e.searches)) {
		s.Lives = append(s.Lives, e.searches[deme].stored())
		s.Standings = append(s.Standings, stored.GraphScore(e.scores[deme]))
		s.Parents = append(s.Parents, stored.Graph(p))
	}
	return &stored.Snapshot[stored.Graphs]{State: s}, e.device.queue.Err()
}

func (s search) stored() stored.GraphSearch {
	return stored.GraphSearch{
		Span: s.span, Outputs: s.outputs, Functions: s.functions, Pressure: s.parsimony, Fresh: uint32(s.parent),
		Born: s.started, Gained: s.lastGain, Patience: s.patience, Record: stored.GraphScore(s.scoreAtLastGain),
		Constants: s.constants, View: s.view, Barred: s.barred,
	}
}

func loadSearch(s stored.GraphSearch) search {
	return search{
		span: s.Span, outputs: s.Outputs, functions: s.Functions, parsimony: s.Pressure, parent: parentState(s.Fresh),
		started: s.Born, lastGain: s.Gained, patience: s.Patience, scoreAtLastGain: score(s.Record),
		constants: s.Constants, view: s.View, barred: s.Barred,
	}
}

// Restore takes a new engine to the state of a snapshot of the same problem,
// with as many of its demes as there is room for.
func (e *Engine) Restore(data []byte, rescore bool) error {
	s, err := stored.ReadSnapshot[stored.Graphs](data)
	if err != nil {
		return err
	}
	d := e.device
	if s.ViewRecords == nil {
		e.widen(&s)
	}
	if len(s.Standings) != len(s.Lives) || len(s.Parents) != len(s.Lives) || len(s.ViewRecords) != len(e.viewRecords) ||
		slices.ContainsFunc(s.Parents, func(p stored.Graph) bool { return len(p.Cells) != 2*d.cells() || len(p.Constants) != d.Constants }) {
		return errors.New("the snapshot does not fit the problem")
	}
	e.generation, e.evaluations, e.restarts, e.executed = s.Generation, s.Evaluations, s.Restarts, s.Executed
	e.untaken, e.waiting, e.refinement = s.News.Load(), s.Waiting, refinement{s.Credit, s.ViewRecords, s.Refined}
	rescore = rescore || s.Bits != d.Bits // Errors stored in another precision may be lower than any that this one can compute.
	if !rescore {
		e.front = s.Front.Load()
	}
	for deme := range e.searches {
		if deme >= len(s.Lives) {
			e.searches[deme] = e.newSearch(deme, int64(deme))
			continue
		}
		e.searches[deme], e.scores[deme] = loadSearch(s.Lives[deme]), score(s.Standings[deme])
		if rescore {
			e.searches[deme].parent = max(e.searches[deme].parent, unscored)
		}
		d.writeParent(deme, parent(s.Parents[deme]), e.scores[deme])
	}
	d.writeSearches(e.searches)
	return d.queue.Err()
}

// widen brings a snapshot of version 1, whose graphs have the run's own terminals, into the engine's space.
func (e *Engine) widen(s *stored.Graphs) {
	narrow := shape{Layout: e.run}
	s.ViewRecords = e.viewRecords
	for deme := range min(len(s.Lives), len(s.Parents)) {
		life, p := &s.Lives[deme], parent(s.Parents[deme])
		if len(p.Cells) == 2*narrow.cells() && len(p.Constants) == narrow.Constants {
			g := narrow.graphOf(p, loadSearch(*life)).WithRoom(e.device.Inputs, e.device.Constants)
			s.Parents[deme], life.Constants, life.Barred = stored.Graph(e.device.parentOf(g, life.Span)), narrow.Constants, e.scaledInputs()
		}
	}
}
