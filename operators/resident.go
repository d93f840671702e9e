package operators

import "github.com/skerry-ea/skerry/clgpu"

// resident is the launcher of kernels/resident.cl.
type resident struct {
	*population
	evolveKernel *clgpu.Kernel
	copy         state // that a head start works on
}

func newResident(p *population) *resident {
	r := &resident{population: p, evolveKernel: p.kernel("evolve", p.items)}
	if p.overlaps {
		r.copy = p.newState()
	}
	return r
}

func (r *resident) warmUp() { r.launchEvolve(0) }

func (r *resident) evolve(generations int64) (unscored int64, err error) {
	if 0 < r.ahead && r.ahead <= generations {
		r.state, r.copy = r.copy, r.state
		r.turn(r.ahead)
		generations -= r.ahead
	}
	r.launchEvolve(generations)
	r.turn(generations)
	return 0, nil
}

func (r *resident) launchEvolve(generations int64) {
	passes := int(generations)
	if r.inLocal() {
		passes = 1
	}
	r.launch(r.evolveKernel.Moving(2*passes*r.demes*r.tableBytes()), r.demes, r.champions, r.data, uint32(generations))
}

// headStart works on a copy. Since randomness is a counter, that comes to just
// what the demes would have, and if they are changed meanwhile it is simply dropped.
func (r *resident) headStart(generations int64) {
	generations &^= 1 // so that it ends in its own table
	if !r.overlaps || generations == 0 {
		return
	}
	r.queue.Background(func() {
		r.queue.Copy(r.copy.current, r.current)
		r.queue.Copy(r.copy.notes, r.notes)
		r.queue.Copy(r.copy.champions, r.champions)
		r.state, r.copy = r.copy, r.state
		r.launchEvolve(generations)
		r.state, r.copy = r.copy, r.state
	})
	r.ahead = generations
}

// rank has nothing to do: each work-group ranks its own deme.
func (*resident) rank(bool) {}
