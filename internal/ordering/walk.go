package ordering

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/objective"
)

//go:embed walk.cl
var walkSource string

// A stored walker has these after its genes, as in walk.cl. With several objectives, its aim's weights and ideal and its costs follow.
const (
	violationAt = iota
	costAt
	risesAt
	weightAt
	temperatureAt
	walkerExtras
)

// witnessCount is how many children the moves are judged by.
const witnessCount = 16

// walk is the climber of any objective on the device.
type walk struct {
	shape
	genes, objectives, witnesses int
	moves                        *moves

	queue                         *clgpu.Queue
	kernel                        *clgpu.Kernel
	walkers, amounts, gains       clgpu.Reals
	bounds, data, termData        clgpu.Reals
	words, terms, starts, readers *clgpu.Buffer[uint32]
	records                       []float64 // the host's copy of walkers
}

func newWalk(c Config, s shape, m *moves) (*walk, error) {
	q, bounds := clgpu.Open(c.Device), c.Task.Bounds
	dialect := clgpu.Dialect{Bits: c.Bits, Lanes: s.lanes, Preface: c.Evaluator.Preface}
	vectors, index := core.CeilDiv(s.childCount(), s.lanes), indexTerms(c)
	w := &walk{shape: s, genes: bounds.Genes(), objectives: c.Task.Objectives, witnesses: min(vectors, core.CeilDiv(witnessCount, s.lanes)), moves: m, queue: q}
	w.records = make([]float64, vectors*s.lanes*w.record())
	w.walkers, w.gains = clgpu.NewReals(q, dialect, len(w.records)), clgpu.NewReals(q, dialect, w.witnesses*int(s.steps))
	w.words, w.amounts = clgpu.NewBuffer[uint32](q, 4*int(s.steps)), clgpu.NewReals(q, dialect, 3*int(s.steps))
	w.bounds = clgpu.RealsOf(q, dialect, bounds.Lower, bounds.Upper)
	w.data, w.termData = clgpu.RealsOf(q, dialect, c.Evaluator.Data...), clgpu.RealsOf(q, dialect, index.data...)
	w.terms, w.starts, w.readers = wordsOf(q, index.terms), wordsOf(q, index.starts), wordsOf(q, index.readers)
	w.kernel = q.Build("walk", dialect, fmt.Sprintf("#define GENES %d\n#define CODED %d\n%s%s%s",
		w.genes, core.Bit(c.Evaluator.Coded), c.Evaluator.Source, index.source, walkSource)).Kernel("walk_all")
	w.group = min(w.group, w.kernel.MaxGroupSize())
	w.launch(0, 0) // Some drivers compile a kernel at its first launch.
	if err := q.Finish(); err != nil {
		q.Close()
		return nil, err
	}
	return w, nil
}

// record is the numbers of a stored walker.
func (w *walk) record() int { return w.genes + walkerExtras + 3*w.objectives }

func (w *walk) close() { w.queue.Close() }

// launch takes the first so many vectors through so many moves.
func (w *walk) launch(vectors, moves int) {
	w.kernel.Launch(core.CeilDiv(core.CeilDiv(w.childCount(), w.lanes), w.group), w.group, w.walkers, uint32(vectors), w.words, w.amounts, w.bounds,
		uint32(moves), w.gains, uint32(w.witnesses), w.data, w.termData, w.terms, w.starts, w.readers)
}

func (w *walk) climb(children []*child, _ int64, random *rand.Rand) (evaluations int64, err error) {
	moves := w.moves.draw(int(w.steps), random)
	words, amounts := make([]uint32, 0, 4*len(moves)), make([]float64, 0, 3*len(moves))
	for _, m := range moves {
		words, amounts = append(words, uint32(m.kind), uint32(m.first), uint32(m.last), uint32(m.shift)), append(amounts, m.amounts[0], m.amounts[1], m.allowance)
	}
	w.words.Send(0, words)
	w.amounts.Send(0, amounts)
	if err := w.run(children, len(moves)); err != nil {
		return 0, err
	}
	gains := w.gains.Read(0, w.witnesses*len(moves))
	for i, gain := range gains[len(moves):] {
		gains[i%len(moves)] += gain
	}
	w.moves.learn(moves, gains[:len(moves)])
	return w.perGeneration(), w.queue.Err()
}

// run takes children through the moves that the device has.
func (w *walk) run(children []*child, moves int) error {
	vectors := core.CeilDiv(len(children), w.lanes)
	records := w.records[:vectors*w.lanes*w.record()]
	for i := range vectors * w.lanes {
		c, cell := children[i%len(children)], w.cellsOf(i) // A spare lane repeats a child.
		for j, x := range c.Genes {
			records[cell(j)] = x
		}
		records[cell(w.genes+weightAt)], records[cell(w.genes+temperatureAt)] = c.weight, c.heat()
		for k, x := range slices.Concat(c.aim.weights, c.aim.ideal) {
			records[cell(w.genes+walkerExtras+k)] = x
		}
	}
	w.walkers.Send(0, records)
	w.launch(vectors, moves)
	w.walkers.ReadInto(0, records)
	if err := w.queue.Err(); err != nil {
		return err
	}
	for i, c := range children {
		cell := w.cellsOf(i)
		for j := range c.Genes {
			c.Genes[j] = records[cell(j)]
		}
		c.Violation, c.Cost, c.rises = records[cell(w.genes+violationAt)], records[cell(w.genes+costAt)], records[cell(w.genes+risesAt)]
		c.Costs = nil // Others may hold the old ones.
		for k := range w.objectives {
			c.Costs = append(c.Costs, records[cell(w.genes+walkerExtras+2*w.objectives+k)])
			c.Cost = c.Costs[0]
		}
		c.merit = c.meritOf(c.Individual)
		w.moves.bounds.Clamp(c.Genes)
	}
	return nil
}

// cellsOf says where the numbers of the ith walker lie among the records.
func (w *walk) cellsOf(i int) func(j int) int {
	first := i/w.lanes*w.lanes*w.record() + i%w.lanes
	return func(j int) int { return first + j*w.lanes }
}

// Scorer returns a way to score single points with the engine's kernel, for an objective in OpenCL C.
func (e *Engine) Scorer() objective.Scorer {
	w := e.climber.(*walk)
	return func(genes []float64, patches ...objective.Patch) (core.Fitness, error) {
		c := &child{Individual: core.Individual{Genes: slices.Clone(genes)}}
		err := objective.WithPatches(w.data, patches, func() error { return w.run([]*child{c}, 0) })
		return c.Fitness, err
	}
}

// wordsOf returns a buffer with some words, of which there may be none.
func wordsOf(q *clgpu.Queue, words []uint32) *clgpu.Buffer[uint32] {
	b := clgpu.NewBuffer[uint32](q, max(1, len(words)))
	b.Write(0, words)
	return b
}
