package minimum

import (
	"math"

	"github.com/skerry-ea/skerry/internal/answer"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/stored"
)

// archive keeps the best individual.
type archive struct {
	bounds  core.Bounds
	rescore func(core.Individual) core.Individual
	repair  func(core.Individual) core.Individual // nil if the host cannot try points of its own
	work    float64                               // of one evaluation, in additions

	// tiesByGenes is for an objective on the host, whose rounds are timed: which of
	// two equal points is offered first would depend on the clock.
	tiesByGenes bool

	best   *core.Individual
	record core.Fitness // the best at the last gain
}

// Rescore scores an individual again on the host, in float64.
func (m *Minimum) Rescore(i core.Individual) core.Individual { return m.Score(i.Genes) }

// NewArchive returns an empty archive.
func (m *Minimum) NewArchive() answer.Archive {
	return &archive{bounds: m.Bounds, rescore: m.Rescore, repair: m.Repair, work: m.Work(), record: core.Worst()}
}

func (a *archive) Finds() core.Finds { return core.Finds{Best: a.best} }

func (a *archive) Merge(finds core.Finds) {
	winsTie := a.tiesByGenes && a.best != nil && finds.Best != nil && finds.Best.Precedes(a.best)
	if winsTie || finds.Fitness().Better(a.Finds().Fitness()) {
		a.best = finds.Best
	}
}

func (a *archive) Record() stored.Record     { return stored.Record{Best: stored.Fitness(a.record)} }
func (a *archive) SetRecord(r stored.Record) { a.record = core.Fitness(r.Best) }

// Batch is how many of the device's candidates are scored again: a few, or one if scoring is slow.
func (a *archive) Batch() int {
	if a.work > 1e5 {
		return 1
	}
	return 4
}

func (a *archive) Submit(candidates []core.Individual, generation int64) (gained bool) {
	for rank, candidate := range candidates {
		scored, taken := a.try(candidate)
		if rank == 0 && a.repair != nil {
			a.rescue(candidate, scored, taken, generation)
		}
	}
	gained = a.Finds().Fitness().Gains(a.record)
	if gained {
		a.record = a.best.Fitness
	}
	return gained
}

// try scores a point, and takes it as the best if it is.
func (a *archive) try(candidate core.Individual) (_ core.Fitness, taken bool) {
	a.bounds.Clamp(candidate.Genes)
	scored := a.rescore(candidate)
	a.Merge(core.Finds{Best: &scored})
	return scored.Fitness, a.best == &scored
}

// rescue looks near the device's best candidate, if the host has scored it worse.
func (a *archive) rescue(candidate core.Individual, scored core.Fitness, taken bool, generation int64) {
	best := a.Finds().Fitness()
	stuck := !best.Feasible() && RepairIsDue(generation)
	if scored.Violation > 0 && (stuck || candidate.Feasible() && candidate.Better(best)) {
		scored, taken = a.try(a.repair(core.Individual{Genes: candidate.Genes, Fitness: scored}))
	}
	if !taken && disagree(candidate.Fitness, scored) {
		a.approach(candidate.Genes)
	}
}

// RepairIsDue holds at doubling generations. While no point is feasible, a repair is then worth a try even from afar.
func RepairIsDue(generation int64) bool {
	return generation >= core.Review && generation&(generation-1) == 0
}

// disagree reports whether the host finds a point worse by more than rounding explains.
func disagree(device, host core.Fitness) bool {
	device.Violation *= 1.01
	device.Cost += 0.01 * math.Abs(device.Cost)
	return device.Better(host)
}

// approach bisects between the best and a point at a jump in the cost, where the
// device has rounded to the good side and the host to the bad one.
func (a *archive) approach(edge []float64) {
	for range 30 {
		if a.best == nil {
			return
		}
		middle := make([]float64, len(edge))
		for j, x := range a.best.Genes {
			middle[j] = (x + edge[j]) / 2
		}
		if !a.bounds.Contains(middle) { // No permutation lies between two others.
			return
		}
		if _, taken := a.try(core.Individual{Genes: middle}); !taken {
			edge = middle
		}
	}
}
