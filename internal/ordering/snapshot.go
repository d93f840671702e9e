package ordering

import (
	"encoding"
	"errors"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// Snapshot copies the engine's state.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	s := stored.Orderings{
		Layout: e.layout, Bits: e.bits, Generation: e.generation, Evaluations: e.evaluations, Restarts: e.restarts,
		Best: stored.IndividualOf(e.best), Guests: e.guests,
		Tries: slices.Clone(e.moves.tries), Gains: slices.Clone(e.moves.gains), Success: slices.Clone(e.breeder.success),
	}
	if e.front != nil {
		s.Front, s.Untaken = stored.IndividualsOf(e.front.points), stored.IndividualsOf(e.front.untaken)
	}
	for _, d := range e.demes {
		kept := stored.OrderingDeme{Best: stored.Fitness(d.best), Stalled: d.stalled, Mixed: d.isMixed, Searches: d.searches, Weight: d.weight}
		for _, m := range d.members {
			c := m.child
			c.Genes, c.seen.Genes = slices.Clone(c.Genes), slices.Clone(c.seen.Genes) // Only these change in place.
			kept.Members = append(kept.Members, stored.OrderingMember{
				Parent: *stored.IndividualOf(&m.parent), Child: *stored.IndividualOf(&c.Individual), Seen: *stored.IndividualOf(&c.seen),
				Merit: c.merit, SeenMerit: c.seenMerit, Opening: c.opening, Weight: c.weight, Temperature: c.temperature, Rises: c.rises,
				Age: c.age, Warmth: c.warmth, Idle: c.idle, Operator: c.operator, Raises: c.raises,
				Aim: c.aim.weights, Ideal: c.aim.ideal, Joined: c.hasJoined,
			})
		}
		s.Demes = append(s.Demes, kept)
	}
	return &stored.Snapshot[stored.Orderings]{State: s}, nil
}

// Restore takes a new engine to the state of a snapshot of the same problem, with as many of its demes as there is room for.
func (e *Engine) Restore(data []byte, rescore bool) error {
	s, err := stored.ReadSnapshot[stored.Orderings](data)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(pointsIn(s), func(genes []float64) bool { return !e.bounds.Contains(genes) }) {
		return errors.New("the snapshot does not fit the problem")
	}
	e.generation, e.evaluations, e.restarts, e.guests = s.Generation, s.Evaluations, s.Restarts, s.Guests
	isSame := !rescore && s.Bits == e.bits && s.Layout == e.layout && len(s.Tries) == len(e.moves.tries) && len(s.Success) == len(e.breeder.success)
	for k, kept := range s.Demes[:min(len(s.Demes), len(e.demes))] {
		if isSame && len(kept.Members) == e.size {
			e.demes[k].load(kept)
		} else {
			e.demes[k].receive(bestPoints(kept))
		}
	}
	if e.front != nil && !rescore {
		e.front.points, e.front.untaken = stored.LoadIndividuals(s.Front), stored.LoadIndividuals(s.Untaken)
	}
	if isSame {
		e.best = s.Best.Load()
		copy(e.moves.tries, s.Tries)
		copy(e.moves.gains, s.Gains)
		copy(e.breeder.success, s.Success)
	} else if s.Best != nil {
		e.demes[0].receive([][]float64{s.Best.Genes})
	}
	return nil
}

func (d *deme) load(kept stored.OrderingDeme) {
	d.best, d.stalled, d.isMixed, d.searches, d.weight = core.Fitness(kept.Best), kept.Stalled, kept.Mixed, kept.Searches, kept.Weight
	for i, m := range kept.Members {
		d.members[i] = member{parent: *m.Parent.Load(), child: child{
			Individual: *m.Child.Load(), seen: *m.Seen.Load(),
			merit: m.Merit, seenMerit: m.SeenMerit, opening: m.Opening, weight: m.Weight, temperature: m.Temperature, rises: m.Rises,
			age: m.Age, warmth: m.Warmth, idle: m.Idle, operator: m.Operator, raises: m.Raises,
			aim: aim{m.Aim, m.Ideal}, hasJoined: m.Joined,
		}}
	}
}

// pointsIn lists all the genes of a snapshot.
func pointsIn(s stored.Orderings) [][]float64 {
	points := slices.Clone(s.Guests)
	if s.Best != nil {
		points = append(points, s.Best.Genes)
	}
	for _, p := range slices.Concat(s.Front, s.Untaken) {
		points = append(points, p.Genes)
	}
	for _, d := range s.Demes {
		for _, m := range d.Members {
			points = append(points, m.Child.Genes)
			points = append(points, slices.DeleteFunc([][]float64{m.Parent.Genes, m.Seen.Genes}, func(genes []float64) bool { return genes == nil })...)
		}
	}
	return points
}

// bestPoints lists the better of each member's parent and child, the best first.
func bestPoints(d stored.OrderingDeme) (points [][]float64) {
	byFitness := func(a, b stored.Individual) int {
		return core.Compare(core.Fitness(a.Fitness), core.Fitness(b.Fitness))
	}
	var best []stored.Individual
	for _, m := range d.Members {
		best = append(best, slices.MinFunc([]stored.Individual{m.Child, m.Parent}, byFitness))
	}
	for _, i := range slices.SortedStableFunc(slices.Values(best), byFitness) {
		points = append(points, i.Genes)
	}
	return points
}
