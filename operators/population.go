package operators

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// layout is the way in which a population goes through generations.
type layout interface {
	// warmUp launches the kernels of a generation, to no effect.
	warmUp()
	// evolve runs so many generations. It stops early only if an objective on the host fails, and
	// then returns the number of children that were left unscored.
	evolve(generations int64) (unscored int64, err error)
	// headStart may start the next generations on the device, while the host reads the results of
	// the last ones.
	headStart(generations int64)
	// resize says that the demes' sizes may have changed.
	resize()
	// rank sorts the demes, if the layout does that in kernels of its own. It comes before each
	// kernel that needs ranks.
	rank(useEpsilon bool)
}

// population is the demes on a device: their buffers, and a typed launcher for
// each kernel that both layouts have. kernels/table.cl describes the buffers.
type population struct {
	shape
	state
	layout      layout
	searches    []search // as they were last seeded
	queue       *clgpu.Queue
	program     *clgpu.Program
	stream      core.Stream
	stateLayout stateLayout
	migrants    int
	groupLimit  int // the work-items that a kernel allows in a group, if that is fewer than it was built for
	generation  int64
	findings    findings  // of the last survey that was read
	unread      bool      // a later survey has been launched
	numbers     []float64 // room to read into, which is used again
	ahead       int64     // generations of a head start that nothing has invalidated yet

	seedKernel, surveyKernel, admitKernel *clgpu.Kernel

	spare, bounds, rates, data clgpu.Reals
	leaders, boxes             clgpu.Reals
	stats, outbox, inbox       clgpu.Reals
	shapes, listed, lists      *clgpu.Buffer[uint32]
}

// state is the buffers that carry one generation to the next.
type state struct{ current, demeState, bestSoFar clgpu.Reals }

// maxImmigrants is the most migrants that a deme takes in at once.
const maxImmigrants = 512

// shapeWords is SHAPE, of kernels/deme.cl.
const shapeWords = 5

func newPopulation(c Config, s shape, m *method) *population {
	q := clgpu.Open(c.Device)
	p := &population{shape: s, queue: q, stream: c.Stream, stateLayout: m.state, migrants: c.Migration.Migrants}
	p.state, p.spare, p.stats = p.newState(), p.reals(s.demes*s.table()), p.reals(s.demes*statsReals)
	p.outbox, p.inbox = p.reals(s.demes*p.migrants*p.record()), p.reals(min(s.size/2, maxImmigrants)*p.record())
	p.leaders, p.boxes = p.reals(s.demes*p.record()), p.reals(s.demes*2*s.genes)
	p.shapes, p.listed = clgpu.NewBuffer[uint32](q, s.demes*shapeWords), clgpu.NewBuffer[uint32](q, s.demes*2)
	p.lists = clgpu.NewBuffer[uint32](q, int(core.Bit(s.staged))*s.demes*4*s.capacity())
	p.bounds = clgpu.RealsOf(q, s.Dialect, c.Bounds.Lower, c.Bounds.Upper, c.Levels)
	p.rates, p.data = clgpu.RealsOf(q, s.Dialect, m.rates), clgpu.RealsOf(q, s.Dialect, c.Evaluator.Data...)
	if q.Err() == nil {
		p.bestSoFar.Write(0, slices.Repeat([]float64{math.Inf(1)}, s.demes*p.record()))
	}

	p.program = q.Build(m.file, s.Dialect, m.source(s, c.Evaluator))
	p.seedKernel, p.surveyKernel, p.admitKernel = p.kernel("seed_demes", s.items), p.kernel("survey", s.items), p.kernel("admit", s.items)
	if s.staged {
		p.layout = newStages(p, m, c.Evaluator)
	} else {
		p.layout = newResident(p)
	}
	return p
}

func (p *population) kernel(name string, items int) *clgpu.Kernel {
	k := p.program.Kernel(name)
	if limit := k.MaxGroupSize(); limit < items {
		p.groupLimit = limit
	}
	return k
}

func (p *population) reals(n int) clgpu.Reals { return clgpu.NewReals(p.queue, p.Dialect, n) }

func (p *population) newState() state {
	return state{p.reals(p.demes * p.table()), p.reals(p.demes * p.stateLayout.reals()), p.reals(p.demes * p.record())}
}

// record is the number of reals in an individual outside a table.
func (p *population) record() int { return p.genes + 2 }

// arguments puts those that every kernel starts with before a kernel's own.
func (p *population) arguments(own []any) []any {
	return append([]any{
		p.current, p.spare, p.shapes, p.demeState, p.lists, p.bounds, p.rates, p.stream.Seed, uint32(p.stream.Slot), uint64(p.generation),
	}, own...)
}

// launch gives a work-group to each of so many demes.
func (p *population) launch(k *clgpu.Kernel, demes int, args ...any) {
	p.ahead = 0
	k.Launch(demes, p.items, p.arguments(args)...)
}

// seed restarts the listed demes. all has the current search of every deme.
func (p *population) seed(listed []int, all []search) {
	shapes, orders, boxes := make([]uint32, 0, shapeWords*len(all)), make([]uint32, 0, 2*len(listed)), make([]float64, 2*p.genes*len(listed))
	for d := range all {
		s := &all[d]
		shapes = append(shapes, uint32(s.size), uint32(s.top), uint32(s.batches), uint32(s.started), uint32(s.epsilonGenerations))
	}
	for k, d := range listed {
		orders = append(orders, uint32(d), uint32(all[d].seeding))
		copy(boxes[2*k*p.genes:], all[d].box.Centre)
		copy(boxes[(2*k+1)*p.genes:], all[d].box.Reach)
	}
	p.searches, p.ahead = all, 0
	p.boxes.Send(0, boxes)
	p.shapes.Send(0, shapes)
	p.listed.Send(0, orders)
	p.layout.resize()
	if len(listed) > 0 {
		p.launch(p.seedKernel, len(listed), p.bestSoFar, p.listed, p.boxes)
	}
}

// countGenerations records that so many generations have been queued. Each swaps the two
// tables.
func (p *population) countGenerations(generations int64) {
	p.generation += generations
	if generations%2 == 1 {
		p.current, p.spare = p.spare, p.current
	}
}

// exchange gives demes 0, every, 2*every… the emigrants of the deme that is offset places
// further on. It must follow a survey, which selects them.
func (p *population) exchange(offset, every int) {
	p.launch(p.admitKernel, core.CeilDiv(p.demes, every),
		p.outbox, uint32(p.demes), uint32(p.migrants), uint32(offset), uint32(0), uint32(every))
}

// admit puts unscored migrants into a deme. They must be at most half of it.
func (p *population) admit(deme int, migrants [][]float64) {
	var records []float64
	for _, genes := range migrants {
		records = append(append(records, genes...), math.Inf(1), math.NaN())
	}
	p.inbox.Write(0, records)
	p.layout.rank(false)
	p.launch(p.admitKernel, 1, p.inbox, uint32(1), uint32(len(migrants)), uint32(0), uint32(deme), uint32(1))
}

func (p *population) readBestSoFar(deme int) []float64 {
	return p.bestSoFar.Read(deme*p.record(), p.genes)
}

func (p *population) readEmigrants(deme int) (migrants [][]float64) {
	parcel := p.migrants * p.record()
	for record := range slices.Chunk(p.outbox.Read(deme*parcel, parcel), p.record()) {
		migrants = append(migrants, record[:p.genes])
	}
	return migrants
}
