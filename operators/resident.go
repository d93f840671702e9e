package operators

import "github.com/skerry-ea/skerry/clgpu"

// resident is the launcher of kernels/resident.cl.
type resident struct {
	*population
	kernel *clgpu.Kernel
}

func (r resident) evolve(generations int64) (unscored int64, err error) {
	r.launch(r.kernel, r.demes, r.champions, r.data, uint32(generations))
	r.turn(generations)
	return 0, nil
}

// rank has nothing to do: each work-group ranks its own deme.
func (resident) rank(bool) {}
