package operators

import (
	"encoding"
	"errors"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// Snapshot copies the engine's state off the device. Encoding it, which takes
// longer, is left to the caller's own goroutine.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	p := e.device
	s := stored.Population{
		Method: e.algorithm, Bits: p.Bits, Genes: p.genes, Traits: p.strategyParams, Notebook: len(p.stateLayout.places()), Size: p.size,
		Generation: p.generation, Evaluations: e.evaluations, Restarts: e.searches.restarts, Offered: stored.Fitness(e.offered),
	}
	table := p.table()
	tables, states, bestSoFar := p.current.Read(0, p.demes*table), p.readStates(), p.bestSoFar.Read(0, p.demes*p.record())
	for d, current := range e.searches.demes {
		s.Demes = append(s.Demes, stored.Deme{
			Life: current.stored(), Leader: stored.Fitness(p.findings.demes[d].best), Spread: p.findings.demes[d].spread,
			Notes: states[d], Champion: bestSoFar[d*p.record():][:p.record()],
			Rows: p.unpack(tables[d*table:][:table], current.size),
		})
	}
	return &stored.Snapshot[stored.Population]{State: s}, p.queue.Err()
}

func (s search) stored() stored.DemeSearch {
	return stored.DemeSearch{
		Size: s.size, Top: s.top, Born: s.started, Lenient: s.epsilonGenerations,
		Fresh: s.unscored, Near: s.seeding == nearBest, Mixed: s.hasMigrants, Closed: s.closed,
		Best: stored.Fitness(s.best), Record: stored.Fitness(s.bestAtLastGain), Gained: s.lastGain,
		ExtraBatches: s.batches - 1, Lineage: s.lineage, Deadline: s.deadline, ToBeat: stored.Fitness(s.toBeat),
	}
}

func loadSearch(s stored.DemeSearch) search {
	seeding := anywhere
	switch {
	case s.Near:
		seeding = nearBest
	case s.Deadline > 0:
		seeding = inBox
	}
	return search{
		size: s.Size, batches: 1 + s.ExtraBatches, top: s.Top, started: s.Born, epsilonGenerations: s.Lenient,
		unscored: s.Fresh, seeding: seeding, hasMigrants: s.Mixed, closed: s.Closed,
		best: core.Fitness(s.Best), bestAtLastGain: core.Fitness(s.Record), lastGain: s.Gained,
		lineage: s.Lineage, deadline: s.Deadline, toBeat: core.Fitness(s.ToBeat),
	}
}

// Restore takes a new engine to the state of a snapshot of the same problem.
// On the same device with the same settings, it then goes on exactly as the old
// one would have. Otherwise it keeps what it can: the best demes if there are
// too many, and only their best-so-far if the algorithm or the deme size is another.
// With rescore, or in another precision, every individual is scored again.
func (e *Engine) Restore(data []byte, rescore bool) error {
	s, err := stored.ReadSnapshot[stored.Population](data)
	if err != nil {
		return err
	}
	p := e.device
	if s.Genes != p.genes || slices.ContainsFunc(s.Demes, func(d stored.Deme) bool { return isMalformed(d, s) }) {
		return errors.New("the snapshot does not fit the problem")
	}
	p.generation, e.evaluations, e.searches.restarts = s.Generation, s.Evaluations, s.Restarts
	alike := s.Method == e.algorithm && s.Traits == p.strategyParams && s.Notebook == len(p.stateLayout.places())
	if alike && s.Method == "cmaes" && e.searches.grows {
		inBatches(&s, p.size)
	}
	alike = alike && s.Size == p.size
	if !alike || len(s.Demes) > p.demes {
		slices.SortStableFunc(s.Demes, func(a, b stored.Deme) int { return core.Compare(bestSoFarOf(a), bestSoFarOf(b)) })
	}
	if !alike {
		return e.restoreBestSoFar(s.Demes)
	}
	rescore = rescore || s.Bits != p.Bits
	if !rescore {
		e.offered = core.Fitness(s.Offered)
	}
	kept := min(len(s.Demes), p.demes)
	var fresh []int
	for d := range p.demes {
		if d >= kept {
			e.searches.begin(d, int64(d), s.Generation)
			fresh = append(fresh, d)
			continue
		}
		if rescore {
			forgetCosts(&s.Demes[d], e.bounds)
		}
		e.restoreDeme(d, s.Demes[d])
	}
	p.findings.summarise()
	p.seed(fresh, e.searches.demes)
	return p.queue.Err()
}

// inBatches gives a snapshot of CMA-ES another size of deme. A population that is too large for that
// goes on in batches, with all that it has learnt. Any of its individuals are as fair a sample as any others.
func inBatches(s *stored.Population, size int) {
	s.Size = size
	for k := range s.Demes {
		if d := &s.Demes[k]; d.Life.Size > size {
			d.Life.Size, d.Life.Top, d.Life.ExtraBatches = size, 1, (1+d.Life.ExtraBatches)*d.Life.Size/size-1
			for row := range d.Rows {
				d.Rows[row] = d.Rows[row][:size]
			}
		}
	}
}

func isMalformed(d stored.Deme, s stored.Population) bool {
	return d.Life.Size > s.Size || d.Life.Top > d.Life.Size || d.Life.ExtraBatches < 0 || len(d.Notes) != s.Notebook || len(d.Champion) != s.Genes+2 || len(d.Rows) != s.Genes+s.Traits+2 ||
		slices.ContainsFunc(d.Rows, func(row []float64) bool { return len(row) != d.Life.Size || d.Life.Size < 4 })
}

func bestSoFarOf(d stored.Deme) core.Fitness {
	return core.Fitness{Violation: d.Champion[len(d.Champion)-2], Cost: d.Champion[len(d.Champion)-1]}
}

// forgetCosts marks a deme as unscored, since its stored costs may be lower than any that this
// engine can compute. It also clamps the genes, which in another precision may be a rounding
// error out of bounds.
func forgetCosts(d *stored.Deme, bounds core.Bounds) {
	for j := range bounds.Genes() {
		for i, x := range d.Rows[j] {
			d.Rows[j][i] = min(max(x, bounds.Lower[j]), bounds.Upper[j])
		}
	}
	copy(d.Rows[len(d.Rows)-2:], [][]float64{slices.Repeat([]float64{math.Inf(1)}, d.Life.Size), slices.Repeat([]float64{math.NaN()}, d.Life.Size)})
	copy(d.Champion[bounds.Genes():], []float64{math.Inf(1), math.Inf(1)})
	worst := stored.Fitness(core.Worst())
	d.Life.Fresh, d.Life.Best, d.Life.Record, d.Leader, d.Spread = true, worst, worst, worst, math.NaN()
}

func (e *Engine) restoreDeme(d int, saved stored.Deme) {
	p := e.device
	p.current.Write(d*p.table(), p.pack(saved.Rows))
	p.writeState(d, saved.Notes)
	p.bestSoFar.Write(d*p.record(), saved.Champion)
	p.findings.demes[d] = demeStats{best: core.Fitness(saved.Leader), bestSoFar: bestSoFarOf(saved), spread: saved.Spread}
	e.searches.demes[d] = loadSearch(saved.Life)
}

func (e *Engine) restoreBestSoFar(demes []stored.Deme) error {
	e.device.seed(e.searches.beginAll(e.device.generation), e.searches.demes)
	var bestSoFar [][]float64
	for _, d := range demes {
		if genes := d.Champion[:e.device.genes]; bestSoFarOf(d).Finite() {
			e.bounds.Clamp(genes)
			bestSoFar = append(bestSoFar, genes)
		}
	}
	_, err := e.Admit(bestSoFar)
	return err
}
