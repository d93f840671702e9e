package island

import (
	"math"
	"strconv"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/spec"
)

// rescore gives the host the last word: best and target use only its float64 values.
func (i *Island) rescore(generation int64) error {
	if i.problem.Discovery != nil {
		return i.growFront(generation)
	}
	i.report.Tally.Offer(i.team.leading().Best())
	for _, e := range i.team.mates {
		for _, ending := range e.TakeEndings() {
			i.report.Tally.Add(ending)
		}
	}
	if i.host == nil {
		if err := i.tryCandidates(); err != nil {
			return err
		}
	} else if best := i.host.Best(); best != nil {
		i.try(*best)
	}
	if best := i.report.Fitness(); best.Gains(i.record) {
		i.record, i.report.Gained = best, generation
	}
	return nil
}

// tryCandidates scores the device's best few again, or if that is slow, its best one.
func (i *Island) tryCandidates() error {
	few := 4
	if i.problem.Work() > 1e5 {
		few = 1
	}
	candidates, err := i.team.candidates(few)
	for rank, candidate := range candidates {
		if i.report.Precision == string(spec.Float32) {
			shorten(candidate.Genes)
		}
		scored, taken := i.try(candidate)
		if rank > 0 || i.problem.Opaque() {
			continue
		}
		if scored.Violation > 0 && (candidate.Feasible() && candidate.Better(i.report.Fitness()) || i.isStuck()) {
			scored, taken = i.try(i.problem.Repair(core.Individual{Genes: candidate.Genes, Fitness: scored}))
		}
		if !taken && disagree(candidate.Fitness, scored) {
			i.approach(candidate.Genes)
		}
	}
	return err
}

// isStuck holds, at doubling generations, while no point is feasible. A repair
// is then worth a try even from afar.
func (i *Island) isStuck() bool {
	generation := i.team.progress().Generation
	return !i.report.Fitness().Feasible() && generation >= core.Review && generation&(generation-1) == 0
}

// shorten reads each float32 as the shortest decimal that gives it, so that a
// gene that equals a formula's 0.7 on the device does so on the host too.
func shorten(genes []float64) {
	for j, x := range genes {
		genes[j], _ = strconv.ParseFloat(strconv.FormatFloat(x, 'e', -1, 32), 64) // It was just written.
	}
}

// try scores a point, and takes it as the best if it is.
func (i *Island) try(candidate core.Individual) (_ core.Fitness, taken bool) {
	i.problem.Bounds.Clamp(candidate.Genes)
	scored := i.problem.Rescore(candidate)
	if taken = scored.Better(i.report.Fitness()); taken {
		i.report.Best = &scored
	}
	return scored.Fitness, taken
}

// disagree reports whether the host finds a point worse by more than rounding explains.
func disagree(device, host core.Fitness) bool {
	device.Violation *= 1.01
	device.Cost += 0.01 * math.Abs(device.Cost)
	return device.Better(host)
}

// approach halves its way from the best towards a point on the edge of a cliff,
// where the device has rounded to one side and the host to the other.
func (i *Island) approach(edge []float64) {
	for range 30 {
		if i.report.Best == nil {
			return
		}
		middle := make([]float64, len(edge))
		for j, x := range i.report.Best.Genes {
			middle[j] = (x + edge[j]) / 2
		}
		if _, taken := i.try(core.Individual{Genes: middle}); !taken {
			edge = middle
		}
	}
}
