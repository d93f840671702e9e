package task

import (
	"cmp"

	"github.com/skerry-ea/skerry/spec"
)

// The limits up to which a CPU answers as soon as a GPU, and as well. docs/performance.md has the measurements.
const (
	smallTruthTable = 16  // rows
	smallTable      = 128 // rows of a regression
	briefSearch     = 1e9 // additions, which take one core about as long as a GPU takes to open
)

// PrefersCPU says in a few words why a CPU would answer sooner than a GPU; otherwise it is empty.
// It goes by the run file and the size of the data alone, so a run always gets the same kind of device.
func (t *Task) PrefersCPU() (reason string) {
	switch {
	case t.OnHost:
		return "the objective does not run on the device"
	case t.Discovery != nil && t.hasSmallTable():
		return "a table this small needs generations more than demes"
	case t.Genome == Reals && t.Predictable && t.isBrief():
		return "the budget is too small to repay starting a GPU"
	}
	return ""
}

func (t *Task) hasSmallTable() bool {
	kind, rows := t.Discovery.Kind, t.Data.Rows()
	return kind == spec.Circuit && rows <= smallTruthTable || kind == spec.Regression && rows <= smallTable
}

// isBrief reports whether the stop rules leave little work. A number of generations
// does so only if the demes are given too: a GPU would have far more, and so find more.
func (t *Task) isBrief() bool {
	const perGene, perChild, largestDeme = 60, 600, 128 // what variation and ranking add, as guesses
	stop, population := t.Run.Stop, t.Run.Population
	affordable := briefSearch / (t.Work + float64(perGene*t.Bounds.Genes()+perChild))
	inGenerations := float64(stop.Generations) * float64(population.Demes) * float64(cmp.Or(population.Size, largestDeme))
	fits := func(evaluations float64) bool { return 0 < evaluations && evaluations <= affordable }
	return fits(float64(stop.Evaluations)) || fits(inGenerations)
}
