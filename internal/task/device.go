package task

import "github.com/skerry-ea/skerry/spec"

// The limits up to which a CPU answers as soon as a GPU, and as well. docs/performance.md has the measurements.
const (
	smallTruthTable = 16  // rows
	smallTable      = 128 // rows of a regression
)

// PrefersCPU says in a few words why a CPU would answer sooner than a GPU; otherwise it is empty.
// It goes by the run file and the size of the data alone, so a run always gets the same kind of device.
// A formula keeps the GPU however small its budget: a CPU's driver takes longer to compile it.
func (t *Task) PrefersCPU() (reason string) {
	switch {
	case t.Sweep != nil:
		return t.Sweep.Sample.PrefersCPU()
	case t.OnHost:
		return "the objective does not run on the device"
	case t.Genome == Ordering && t.Route() != nil:
		return "the moves on a route differ too much for a GPU's lanes"
	case t.Discovery != nil && t.hasSmallTable():
		return "a table this small needs generations more than demes"
	}
	return ""
}

// PrefersOneIsland reports whether one island serves a CPU better than two that share it: a batch of fits
// has no use for migrants, and one island makes a fit on each core with less overhead.
// It takes the run file, so that the CPU's driver, which is told its threads first, can load while the data is read.
func PrefersOneIsland(run *spec.Run) bool { return run.HasEach() && run.IsFit() }

func (t *Task) hasSmallTable() bool {
	kind, rows := t.Discovery.Kind, t.Data.Rows()
	return kind == spec.Circuit && rows <= smallTruthTable || kind == spec.Regression && rows <= smallTable
}
