package operators

import "github.com/skerry-ea/skerry/clgpu"

// resident is the launcher of kernels/resident.cl.
type resident struct {
	*population
	evolveKernel *clgpu.Kernel
	copy         state // that a head start works on
	roster       *clgpu.Buffer[uint32]
	groups       int // in a launch
}

func newResident(p *population) *resident {
	r := &resident{population: p, evolveKernel: p.kernel("evolve", p.items), roster: p.newRoster()}
	if p.overlaps {
		r.copy = p.newState()
	}
	return r
}

func (r *resident) warmUp() { r.launchEvolve(0) }

func (r *resident) evolve(generations int64) (unscored int64, err error) {
	if 0 < r.ahead && r.ahead <= generations {
		r.state, r.copy = r.copy, r.state
		r.countGenerations(r.ahead)
		generations -= r.ahead
	}
	r.launchEvolve(generations)
	r.countGenerations(generations)
	return 0, nil
}

func (r *resident) launchEvolve(generations int64) {
	passes := int(generations)
	if r.inLocal() {
		passes = 1
	}
	r.launch(r.evolveKernel.Moving(2*passes*r.demes*r.tableBytes()), r.groups, r.bestSoFar, r.data, r.roster, uint32(generations))
}

// headStart evolves a copy of the demes. The random numbers are counter-based, so the result
// is the same as if the demes themselves had evolved. If they are changed meanwhile, the copy
// is dropped.
func (r *resident) headStart(generations int64) {
	generations &^= 1 // An even number ends in the table that it began in.
	if !r.overlaps || generations == 0 {
		return
	}
	r.queue.Background(func() {
		r.queue.Copy(r.copy.current, r.current)
		r.queue.Copy(r.copy.demeState, r.demeState)
		r.queue.Copy(r.copy.bestSoFar, r.bestSoFar)
		r.state, r.copy = r.copy, r.state
		r.launchEvolve(generations)
		r.state, r.copy = r.copy, r.state
	})
	r.ahead = generations
}

// rank has nothing to do: each work-group ranks its own deme.
func (*resident) rank(bool) {}
