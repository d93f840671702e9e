package operators

import (
	"bytes"
	"encoding"
	"encoding/gob"
	"errors"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// snapshot is all of an engine's state, in no device's terms. It is stored as
// a gob, so fields may be added but never renamed.
type snapshot struct {
	Method                        string
	Bits, Genes, Traits, Notebook int
	Size                          int // of the largest deme

	Generation, Evaluations, Restarts int64
	Offered                           core.Fitness
	Demes                             []storedDeme
}

type storedDeme struct {
	Life life

	Leader core.Fitness // at the last survey, as is Spread
	Spread float64

	Notes    []float64   // with its operator's state
	Champion []float64   // a record
	Rows     [][]float64 // of its table, each Size long
}

// MarshalBinary may run while the engine goes on.
func (s *snapshot) MarshalBinary() ([]byte, error) {
	type fields snapshot // without this method, which gob would call
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode((*fields)(s))
	return data.Bytes(), err
}

// Snapshot copies the engine's state off the device. Encoding it, which takes
// longer, is left to the caller's own goroutine.
func (e *Engine) Snapshot() (encoding.BinaryMarshaler, error) {
	p := e.device
	s := &snapshot{
		Method: e.method, Bits: p.Bits, Genes: p.genes, Traits: p.traits, Notebook: p.notebook, Size: p.size,
		Generation: p.generation, Evaluations: e.evaluations, Restarts: e.lives.restarts, Offered: e.offered,
	}
	table := p.table()
	tables, notes, champions := p.current.Read(0, p.demes*table), p.notes.Read(0, p.demes*p.notebook), p.champions.Read(0, p.demes*p.record())
	for d, life := range e.lives.demes {
		stored := storedDeme{
			Life: life, Leader: e.standings[d].leader, Spread: e.standings[d].spread,
			Notes: notes[d*p.notebook:][:p.notebook], Champion: champions[d*p.record():][:p.record()],
		}
		stored.Rows = p.unpack(tables[d*table:][:table], life.Size)
		s.Demes = append(s.Demes, stored)
	}
	return s, p.queue.Err()
}

// Restore takes a new engine to the state of a snapshot of the same problem.
// On the same device with the same settings, it then goes on exactly as the old
// one would have. Otherwise it keeps what it can: the best demes if there are
// too many, and only their champions if the algorithm or the deme size is another.
func (e *Engine) Restore(data []byte) error {
	type fields snapshot
	var s snapshot
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode((*fields)(&s)); err != nil {
		return err
	}
	p := e.device
	if s.Genes != p.genes || slices.ContainsFunc(s.Demes, s.misshapen) {
		return errors.New("the snapshot does not fit the problem")
	}
	p.generation, e.evaluations, e.lives.restarts = s.Generation, s.Evaluations, s.Restarts
	alike := s.Method == e.method && s.Traits == p.traits && s.Notebook == p.notebook && s.Size == p.size
	if !alike || len(s.Demes) > p.demes {
		slices.SortStableFunc(s.Demes, func(a, b storedDeme) int { return core.Compare(a.champion(), b.champion()) })
	}
	if !alike {
		return e.restoreChampions(s.Demes)
	}
	if s.Bits == p.Bits {
		e.offered = s.Offered
	}
	kept := min(len(s.Demes), p.demes)
	var fresh []int
	for d := range p.demes {
		if d >= kept {
			e.lives.begin(d, int64(d), s.Generation)
			fresh = append(fresh, d)
			continue
		}
		if s.Bits != p.Bits {
			s.Demes[d].forgetCosts(e.bounds)
		}
		e.restoreDeme(d, s.Demes[d])
	}
	p.seed(fresh, e.lives.demes)
	return p.queue.Err()
}

func (s *snapshot) misshapen(d storedDeme) bool {
	return d.Life.Size > s.Size || d.Life.Top > d.Life.Size || len(d.Notes) != s.Notebook || len(d.Champion) != s.Genes+2 || len(d.Rows) != s.Genes+s.Traits+2 ||
		slices.ContainsFunc(d.Rows, func(row []float64) bool { return len(row) != d.Life.Size || d.Life.Size < 4 })
}

func (d *storedDeme) champion() core.Fitness {
	return core.Fitness{Violation: d.Champion[len(d.Champion)-2], Cost: d.Champion[len(d.Champion)-1]}
}

// forgetCosts readies a deme for another precision, in which its costs may be
// too good to beat, and its genes a rounding error out of bounds.
func (d *storedDeme) forgetCosts(bounds core.Bounds) {
	for j := range bounds.Genes() {
		for i, x := range d.Rows[j] {
			d.Rows[j][i] = min(max(x, bounds.Lower[j]), bounds.Upper[j])
		}
	}
	copy(d.Rows[len(d.Rows)-2:], [][]float64{slices.Repeat([]float64{math.Inf(1)}, d.Life.Size), slices.Repeat([]float64{math.NaN()}, d.Life.Size)})
	copy(d.Champion[bounds.Genes():], []float64{math.Inf(1), math.Inf(1)})
	d.Life.Fresh, d.Life.Best, d.Life.Record, d.Leader, d.Spread = true, core.Worst(), core.Worst(), core.Worst(), math.NaN()
}

func (e *Engine) restoreDeme(d int, stored storedDeme) {
	p := e.device
	p.current.Write(d*p.table(), p.pack(stored.Rows))
	p.notes.Write(d*p.notebook, stored.Notes)
	p.champions.Write(d*p.record(), stored.Champion)
	e.standings[d] = standing{leader: stored.Leader, champion: stored.champion(), spread: stored.Spread}
	e.lives.demes[d] = stored.Life
}

func (e *Engine) restoreChampions(demes []storedDeme) error {
	e.device.seed(e.lives.beginAll(e.device.generation), e.lives.demes)
	var champions [][]float64
	for _, d := range demes {
		if genes := d.Champion[:e.device.genes]; d.champion().Finite() {
			e.bounds.Clamp(genes)
			champions = append(champions, genes)
		}
	}
	_, err := e.Admit(champions)
	return err
}
