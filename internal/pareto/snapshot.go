package pareto

import (
	"encoding"
	"errors"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// Snapshot copies the engine's state.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	s := stored.Fronts{
		Method: e.config.Algorithm.Name, Bits: e.Bits, Stride: e.stride,
		Generation: e.generation, Evaluations: e.evaluations, Restarts: e.restarts, Born: e.born,
		Waiting: slices.Clone(e.waiting), Best: stored.Fitness(e.best), Turn: e.turn, Offered: slices.Clone(e.offered),
	}
	words := e.method.noteWords(e.shape)
	for d := range e.demes {
		t, deme := e.readTable(d), stored.FrontDeme{Notes: e.notes.Read(d*words, words)}
		for i := range e.size {
			deme.Members = append(deme.Members, t.column(i))
		}
		s.Demes = append(s.Demes, deme)
	}
	return &stored.Snapshot[stored.Fronts]{State: s}, e.queue.Err()
}

// Restore takes a new engine to the state of a snapshot of the same problem. If that had
// another shape, or its costs are out of date, its members come into new demes as migrants.
func (e *Engine) Restore(data []byte, rescore bool) error {
	s, err := stored.ReadSnapshot[stored.Fronts](data)
	if err != nil {
		return err
	}
	if !e.isOfThisProblem(s) {
		return errors.New("the snapshot does not fit the problem")
	}
	e.generation, e.evaluations, e.restarts = s.Generation, s.Evaluations, s.Restarts
	if rescore || !e.isInThisShape(s) {
		e.born, e.waiting = s.Generation, slices.Concat(s.Waiting, e.worthKeeping(s))
		return nil
	}
	e.born, e.waiting, e.best, e.offers = s.Born, s.Waiting, core.Fitness(s.Best), offers{s.Turn, s.Offered}
	for d, deme := range s.Demes {
		t := e.emptyTable()
		for i, column := range deme.Members {
			t.setColumn(i, column)
		}
		e.writeTable(d, t)
		e.notes.Write(d*len(deme.Notes), deme.Notes)
	}
	return e.queue.Err()
}

func (e *Engine) isOfThisProblem(s stored.Fronts) bool {
	allHave := func(lists [][]float64, length int) bool {
		return !slices.ContainsFunc(lists, func(list []float64) bool { return len(list) != length })
	}
	return s.Stride > 0 && allHave(s.Waiting, e.genes) && !slices.ContainsFunc(s.Demes, func(d stored.FrontDeme) bool { return !allHave(d.Members, e.rows()) })
}

func (e *Engine) isInThisShape(s stored.Fronts) bool {
	differs := func(d stored.FrontDeme) bool {
		return len(d.Members) != e.size || len(d.Notes) != e.method.noteWords(e.shape)
	}
	return s.Method == e.config.Algorithm.Name && s.Bits == e.Bits && s.Stride == e.stride && len(s.Demes) == e.demes &&
		len(s.Offered) == e.openDemes() && 0 <= s.Turn && s.Turn < len(s.Offered) && !slices.ContainsFunc(s.Demes, differs)
}

// worthKeeping lists the genes on the fronts of a snapshot's open demes, until there are enough to fill some generations.
func (e *Engine) worthKeeping(s stored.Fronts) (points [][]float64) {
	for d := 0; d < len(s.Demes) && len(points) < 8*e.openDemes()*e.size; d += s.Stride {
		var members []core.Individual
		for _, column := range s.Demes[d].Members {
			members = append(members, e.individualOf(column))
		}
		for _, member := range undominated(members) {
			e.config.Bounds.Clamp(member.Genes)
			points = append(points, member.Genes)
		}
	}
	return points
}
