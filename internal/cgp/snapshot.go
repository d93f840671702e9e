package cgp

import (
	"encoding"
	"errors"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/stored"
)

// Snapshot copies the engine's state off the device.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	s := stored.Graphs{
		Bits: e.device.Bits, Generation: e.generation, Evaluations: e.evaluations, Restarts: e.restarts, Executed: e.executed,
		Front: stored.FrontOf(e.front), News: stored.FrontOf(e.untaken), Waiting: e.waiting,
		Credit: e.credit, Refined: e.refined,
	}
	if !math.IsInf(slices.Min(e.viewRecords), 1) {
		s.ViewRecords = slices.Clone(e.viewRecords)
	}
	for deme, p := range e.device.readParents(0, len(e.searches)) {
		if narrow, isWhole := relaid(p, e.device.shape, shape{Layout: e.run}); isWhole && e.searches[deme].constants == e.run.Constants {
			p = narrow
		}
		s.Lives = append(s.Lives, e.storedSearch(e.searches[deme]))
		s.Standings = append(s.Standings, stored.GraphScore(e.scores[deme]))
		s.Parents = append(s.Parents, stored.Graph(p))
	}
	return &stored.Snapshot[stored.Graphs]{State: s}, e.device.queue.Err()
}

func (e *Engine) storedSearch(s search) stored.GraphSearch {
	return stored.GraphSearch{
		Span: s.span, Outputs: s.outputs, Functions: s.functions, Pressure: s.parsimony, Fresh: uint32(s.parent),
		Born: s.started, Gained: s.lastGain, Patience: s.patience, Record: stored.GraphScore(s.scoreAtLastGain),
		View: s.view, FurtherConstants: s.constants - e.run.Constants, OtherInputs: s.barred ^ e.scaledInputs(),
	}
}

func (e *Engine) loadSearch(s stored.GraphSearch) search {
	return search{
		span: s.Span, outputs: s.Outputs, functions: s.Functions, parsimony: s.Pressure, parent: parentState(s.Fresh),
		started: s.Born, lastGain: s.Gained, patience: s.Patience, scoreAtLastGain: score(s.Record),
		view: s.View, constants: e.run.Constants + s.FurtherConstants, barred: s.OtherInputs ^ e.scaledInputs(),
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
		s.ViewRecords = e.viewRecords
	}
	for deme, p := range s.Parents {
		if own := (shape{Layout: e.run}); len(p.Cells) == 2*own.cells() && len(p.Constants) == own.Constants {
			wide, _ := relaid(parent(p), own, d.shape)
			s.Parents[deme] = stored.Graph(wide)
		}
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
		e.searches[deme], e.scores[deme] = e.loadSearch(s.Lives[deme]), score(s.Standings[deme])
		if rescore {
			e.searches[deme].parent = max(e.searches[deme].parent, unscored)
		}
		d.writeParent(deme, parent(s.Parents[deme]), e.scores[deme])
	}
	d.writeSearches(e.searches)
	return d.queue.Err()
}

// relaid moves a parent to other terminals, and reports whether it reads none that these lack.
func relaid(p parent, from, to shape) (_ parent, isWhole bool) {
	isWhole = true
	place := func(cell uint32) (moved uint32, exists bool) {
		switch c := int(cell); {
		case c < from.Inputs:
			return cell, c < to.Inputs
		case c < from.Terminals():
			return uint32(c - from.Inputs + to.Inputs), c-from.Inputs < to.Constants
		default:
			return uint32(c - from.Terminals() + to.Terminals()), true
		}
	}
	q := parent{make([]uint32, 2*to.cells()), make([]float64, to.Constants)}
	copy(q.Constants, p.Constants)
	for cell := range uint32(from.cells()) {
		first, second := p.Cells[2*cell], p.Cells[2*cell+1]
		if int(cell) >= from.Terminals() {
			a, hasA := place(first >> 16)
			b, hasB := place(second & math.MaxUint16)
			first, second, isWhole = first&math.MaxUint16|a<<16, second&^math.MaxUint16|b, isWhole && hasA && hasB
		}
		if at, exists := place(cell); exists {
			q.Cells[2*at], q.Cells[2*at+1] = first, second
		}
	}
	return q, isWhole
}
