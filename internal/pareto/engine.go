// Package pareto is the engine for several objectives. Variation, evaluation and selection are
// OpenCL C, in kernels/; docs/operators.md describes them.
package pareto

import (
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/engine"
	"github.com/skerry-ea/skerry/internal/objective"
)

// Config is what an engine is made from.
type Config struct {
	Device clgpu.Device
	Bits   int // in a real on the device
	engine.Settings
	Bounds    core.Bounds
	Levels    []float64 // for each gene, the number of values of its discrete variable, or 0
	Evaluator objective.Evaluator
	Stream    core.Stream
}

// Engine evolves fronts on a device. Its open demes live for ever, take in migrants and visitors from
// other demes, and supply the candidates. Under auto, every second deme is not open but explores.
type Engine struct {
	shape
	config   Config
	method   method
	exchange int64 // generations between visits, or 0

	queue                       *clgpu.Queue
	evolveKernel, visitKernel   *clgpu.Kernel
	tables, bounds, rates, data clgpu.Reals
	notes                       *clgpu.Buffer[uint32]

	generation, evaluations, restarts int64
	born                              int64       // the generation at which the demes were first seeded
	waiting                           [][]float64 // migrants
	best                              core.Fitness
	offers
}

// Purposes of the host's random numbers, distinct from those in kernels/deme.cl.
const (
	toVisit uint32 = 1<<31 + iota
	toSend
	toOffer
)

// New builds the kernels. The first generation seeds the demes.
func New(c Config) (*Engine, error) { return newInShape(c, shapeFor(c)) }

func newInShape(c Config, s shape) (*Engine, error) {
	q, m := clgpu.Open(c.Device), methods[c.Algorithm.Name]
	e := &Engine{
		shape: s, config: c, method: m, queue: q, best: core.Worst(),
		tables: clgpu.NewReals(q, s.Dialect, s.demes*s.tableReals()), notes: clgpu.NewBuffer[uint32](q, s.demes*m.noteWords(s)),
		bounds: clgpu.RealsOf(q, s.Dialect, c.Bounds.Lower, c.Bounds.Upper, c.Levels),
		rates:  clgpu.RealsOf(q, s.Dialect, m.rates(c.Algorithm)), data: clgpu.RealsOf(q, s.Dialect, c.Evaluator.Data...),
	}
	if s.demes > 1 {
		e.exchange = *c.Migration.BetweenDemes
	}
	program := q.Build(c.Algorithm.Name, s.Dialect, m.source(c, s))
	e.evolveKernel, e.visitKernel = program.Kernel("evolve"), program.Kernel("visit")
	if most := min(e.evolveKernel.MaxGroupSize(), e.visitKernel.MaxGroupSize()); most < s.items {
		// The kernel needs so many registers that a group must be smaller than the device's largest.
		q.Close()
		s.items = core.PowerOfTwoBelow(most)
		return newInShape(c, s)
	}
	empty, blank := s.emptyTable(), make([]uint32, m.noteWords(s))
	for d := 0; d < s.demes && q.Err() == nil; d++ {
		e.writeTable(d, empty)
		e.notes.Write(d*len(blank), blank)
	}
	e.launch(0, 0, 0) // Some drivers compile a kernel at its first launch.
	if e.exchange > 0 {
		e.visit(0)
	}
	if err := q.Finish(); err != nil {
		e.Close()
		return nil, err
	}
	e.offered = make([][]uint64, e.openDemes())
	return e, nil
}

// Close frees the device.
func (e *Engine) Close() { e.queue.Close() }

// Demes is the number of demes.
func (e *Engine) Demes() int { return e.demes }

// Round is a number of generations that takes some milliseconds: a power of two.
func (e *Engine) Round() int64 { return e.round }

// Layout is always the same: a work-group has a deme.
func (e *Engine) Layout() string { return "resident" }

// Best is the best fitness, by the first objective, among the candidates so far.
func (e *Engine) Best() core.Fitness { return e.best }

// Progress says how far the engine has come.
func (e *Engine) Progress() core.Progress {
	return core.Progress{Generation: e.generation, Evaluations: e.evaluations, Next: int64(e.demes * e.size), Restarts: e.restarts}
}

func (e *Engine) openDemes() int { return core.CeilDiv(e.demes, e.stride) }

// Advance evolves up to the given generation. It stops earlier if the next generation would
// take the engine's total of evaluations past allowance.
func (e *Engine) Advance(generation, allowance int64) error {
	for each := e.Progress().Next; e.queue.Err() == nil; {
		count := min(generation-e.generation, (allowance-e.evaluations)/each, e.round)
		if count <= 0 {
			break
		}
		visitors := 0
		if e.exchange > 0 {
			count = min(count, e.exchange-e.generation%e.exchange)
			if e.generation%e.exchange == 0 && e.generation > e.born {
				visitors = e.visitors()
				e.visit(visitors)
			}
		}
		migrants := e.placeMigrants()
		if len(e.waiting) > 0 {
			count = 1
		}
		e.launch(count, migrants, visitors)
		e.restarts += e.seedingsBefore(e.generation+count) - e.seedingsBefore(e.generation)
		e.generation, e.evaluations = e.generation+count, e.evaluations+count*each
	}
	return e.queue.Finish()
}

func (e *Engine) launch(count int64, migrants, visitors int) {
	stream := e.config.Stream
	e.evolveKernel.Launch(e.demes, e.items, e.tables, e.notes, e.bounds, e.rates, e.data, stream.Seed, uint32(stream.Slot),
		uint64(e.generation), uint64(e.born), uint32(count), uint32(e.stride), uint32(e.shortestLife()), uint32(migrants), uint32(visitors))
}

// seedingsBefore counts the restarts before a generation. The kernel evolve has the same lives.
func (e *Engine) seedingsBefore(generation int64) (count int64) {
	for k := range e.demes - e.openDemes() {
		count += max(0, generation-e.born-1) / int64(e.shortestLife()<<(2*(k%3)))
	}
	return count
}

func (e *Engine) visitors() int {
	if e.method.explores {
		return e.size
	}
	return e.config.Migration.Migrants
}

// visit copies members of a random other deme to each open one.
func (e *Engine) visit(visitors int) {
	words, first := e.config.Stream.Draw(0, e.generation, toVisit), 0
	if e.config.Migration.Send != "best" {
		first = core.Below(words[1], e.size)
	}
	e.visitKernel.Launch(e.openDemes(), e.items, e.tables, uint32(e.demes), uint32(e.stride), uint32(1+core.Below(words[0], e.demes-1)), uint32(first), uint32(visitors))
}

// Admit keeps migrants to take the places of children in the next generation. It returns how many it had room for.
func (e *Engine) Admit(migrants [][]float64) (int, error) {
	admitted := min(len(migrants), max(0, e.openDemes()*e.size-len(e.waiting)))
	for _, genes := range migrants[:admitted] {
		e.waiting = append(e.waiting, slices.Clone(genes))
	}
	return admitted, nil
}

// placeMigrants fills the children's columns of one open deme after another with those that wait, and counts them.
func (e *Engine) placeMigrants() (placed int) {
	for d := 0; d < e.demes && len(e.waiting) > 0; d += e.stride {
		t, n := e.readTable(d), min(len(e.waiting), e.size)
		for i, genes := range e.waiting[:n] {
			t.setColumn(t.child(i), genes)
		}
		e.writeTable(d, t)
		e.waiting, placed = e.waiting[n:], placed+n
	}
	return placed
}

func (e *Engine) readTable(deme int) table {
	return table{e.shape, e.tables.Read(deme*e.tableReals(), e.tableReals())}
}

func (e *Engine) writeTable(deme int, t table) { e.tables.Write(deme*e.tableReals(), t.numbers) }
