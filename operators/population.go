package operators

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// layout is the way in which a population goes through generations.
type layout interface {
	// evolve stops early only with an error from the host's objective. It then
	// counts the children that were left unscored.
	evolve(generations int64) (unscored int64, err error)
	// rank readies the demes for a kernel that ranks them.
	rank(lenient bool)
}

// population is the demes on a device: their buffers, and a typed launcher for
// each kernel that both layouts have. kernels/table.cl describes the buffers.
type population struct {
	shape
	layout     layout
	lives      []life // as they were last seeded
	queue      *clgpu.Queue
	stream     core.Stream
	notebook   int // reals in a deme's notes, with its operator's state
	migrants   int
	generation int64

	seedKernel, surveyKernel, admitKernel *clgpu.Kernel

	current, spare, notes, bounds, rates, data clgpu.Reals
	champions, standings, outbox, inbox        clgpu.Reals
	shapes, listed, lists                      *clgpu.Buffer[uint32]
}

// standing is how a deme stood at the last survey.
type standing struct {
	leader, laggard core.Fitness // the best and the worst that it holds
	champion        core.Fitness // the best that it has ever held
	spread          float64

	leniency   float64      // what its lenient phase would start from
	opening    core.Fitness // the leader of this life's first generation
	openedFlat bool         // all of which were as good
}

// mostArrivals is the most migrants that a deme takes in at once.
const mostArrivals = 512

const standingReals, noteReals = 11, 6

func newPopulation(c Config, s shape, r *recipe) *population {
	q := clgpu.Open(c.Device)
	p := &population{shape: s, queue: q, stream: c.Stream, notebook: noteReals + r.state, migrants: c.Run.Migration.Migrants}
	reals := func(n int) clgpu.Reals { return clgpu.NewReals(q, s.Dialect, n) }

	p.current, p.spare = reals(s.demes*s.table()), reals(s.demes*s.table())
	p.notes, p.standings = reals(s.demes*p.notebook), reals(s.demes*standingReals)
	p.outbox, p.inbox = reals(s.demes*p.migrants*p.record()), reals(min(s.size/2, mostArrivals)*p.record())
	p.shapes, p.listed = clgpu.NewBuffer[uint32](q, s.demes*4), clgpu.NewBuffer[uint32](q, s.demes*2)
	p.lists = clgpu.NewBuffer[uint32](q, int(one(s.staged))*s.demes*4*s.capacity())
	p.bounds = clgpu.RealsOf(q, s.Dialect, c.Bounds.Lower, c.Bounds.Upper, c.Levels)
	p.rates, p.data = clgpu.RealsOf(q, s.Dialect, r.rates), clgpu.RealsOf(q, s.Dialect, c.Evaluator.Data...)
	if p.champions = reals(s.demes * p.record()); q.Err() == nil {
		p.champions.Write(0, slices.Repeat([]float64{math.Inf(1)}, s.demes*p.record()))
	}

	program := q.Build(s.Dialect, r.source(s, c.Evaluator))
	p.seedKernel, p.surveyKernel, p.admitKernel = program.Kernel("seed_demes"), program.Kernel("survey"), program.Kernel("admit")
	if s.staged {
		p.layout = newStages(p, program, r, c.Evaluator)
	} else {
		p.layout = resident{p, program.Kernel("evolve")}
	}
	return p
}

// record is the number of reals in an individual outside a table.
func (p *population) record() int { return p.genes + 2 }

// arguments puts those that every kernel starts with before a kernel's own.
func (p *population) arguments(own []any) []any {
	return append([]any{
		p.current, p.spare, p.shapes, p.notes, p.lists, p.bounds, p.rates, p.stream.Seed, uint32(p.stream.Slot), uint64(p.generation),
	}, own...)
}

// launch gives a work-group to each of so many demes.
func (p *population) launch(k *clgpu.Kernel, demes int, args ...any) {
	k.Launch(demes, p.items, p.arguments(args)...)
}

// seed starts the listed demes afresh, in the shapes that all gives them.
func (p *population) seed(listed []int, all []life) {
	var shapes, orders []uint32
	for _, d := range all {
		shapes = append(shapes, uint32(d.Size), uint32(d.Top), uint32(d.Born), uint32(d.Lenient))
	}
	for _, d := range listed {
		orders = append(orders, uint32(d), one(all[d].Near))
	}
	p.lives = all
	p.shapes.Write(0, shapes)
	p.listed.Write(0, orders)
	if len(listed) > 0 {
		p.launch(p.seedKernel, len(listed), p.champions, p.listed)
	}
}

// turn notes that so many generations have been queued.
func (p *population) turn(generations int64) {
	if p.generation += generations; generations%2 == 1 {
		p.current, p.spare = p.spare, p.current
	}
}

func (p *population) survey() {
	p.layout.rank(false)
	p.launch(p.surveyKernel, p.demes, p.champions, p.standings, p.outbox, uint32(p.migrants))
}

// exchange gives every so many demes the emigrants of the deme shift places on.
// It follows a survey.
func (p *population) exchange(shift, every int) {
	p.launch(p.admitKernel, (p.demes+every-1)/every,
		p.outbox, uint32(p.demes), uint32(p.migrants), uint32(shift), uint32(0), uint32(every))
}

// admit puts unscored migrants into a deme, of which they are at most half.
func (p *population) admit(deme int, migrants [][]float64) {
	var records []float64
	for _, genes := range migrants {
		records = append(append(records, genes...), math.Inf(1), math.NaN())
	}
	p.inbox.Write(0, records)
	p.layout.rank(false)
	p.launch(p.admitKernel, 1, p.inbox, uint32(1), uint32(len(migrants)), uint32(0), uint32(deme), uint32(1))
}

func (p *population) readStandings() []standing {
	standings := make([]standing, 0, p.demes)
	for s := range slices.Chunk(p.standings.Read(0, p.demes*standingReals), standingReals) {
		fitness := func(at int) core.Fitness { return core.Fitness{Violation: s[at], Cost: s[at+1]} }
		standings = append(standings, standing{
			leader: fitness(0), laggard: fitness(2), champion: fitness(4), spread: s[6], leniency: s[7], opening: fitness(8), openedFlat: s[10] != 0,
		})
	}
	return standings
}

func (p *population) readChampion(deme int) []float64 {
	return p.champions.Read(deme*p.record(), p.genes)
}

func (p *population) readEmigrants(deme int) (migrants [][]float64) {
	parcel := p.migrants * p.record()
	for record := range slices.Chunk(p.outbox.Read(deme*parcel, parcel), p.record()) {
		migrants = append(migrants, record[:p.genes])
	}
	return migrants
}
