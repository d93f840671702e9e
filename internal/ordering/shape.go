package ordering

import (
	"cmp"
)

// shape is the sizes of a search. They follow from the task and the device, and are never timed.
type shape struct {
	layout       string
	followsRoute bool
	bits         int // in a real on the device

	demeCount, size int
	lanes, group    int   // children in a vector, and work-items in a work-group
	steps           int64 // moves of each child in a generation
	round           int64

	patience    int64   // moves without a gain, after which a descent has settled
	firstWarmth int64   // moves for which the children of a deme's first search are annealed
	riseRate    float64 // the part of the moves that should make a child worse, when it begins
}

const (
	// cpuGenerationWork is what a child does in a generation, in additions. A vector of them then takes about a millisecond.
	cpuGenerationWork = 3e5
	// gpuGenerationWork is more, since the host has thousands of children to tend after each.
	gpuGenerationWork = 8 * cpuGenerationWork
	// mostGenes is what all children together may have by default: the host reads them after each generation.
	mostGenes = 1 << 20
	// leastGenerations is how many a budget of evaluations should last for.
	leastGenerations = 64
	// looksPerPlace is the length of a generation on a route. It begins with one look from every place.
	looksPerPlace = 16
	// unknownSteps is the moves of a generation where the work of the objective is only a guess.
	unknownSteps = 128
)

func shapeFor(c Config) shape {
	t, genes := c.Task, c.Task.Bounds.Genes()
	s := shape{layout: "whole", followsRoute: c.Task.FollowsRoute(), bits: c.Bits, size: 16, demeCount: c.Device.ComputeUnits, lanes: c.Device.Lanes(), group: 1, round: 8}
	work, others, neighbours := cpuGenerationWork, genes, 0
	for _, p := range t.Bounds.Permutations {
		neighbours, others = neighbours+p.Count*(p.Count-1)/2, others-p.Count
	}
	neighbours += 16 * others
	s.patience, s.firstWarmth, s.riseRate = 2*int64(neighbours), 16*int64(neighbours), 0.4/float64(genes)
	if c.Device.GPU {
		work, s.group, s.round = gpuGenerationWork, min(64, c.Device.MaxGroupSize), 1
		s.demeCount = max(1, min(8*c.Device.ComputeUnits, mostGenes/(genes*s.size)))
	}
	affordable := work / t.MoveWork()
	s.steps = int64(max(1, affordable, min(unknownSteps, 8*affordable), 4/t.SwapShare())) // A launch should outweigh the host's work after it.
	switch host := c.Evaluator.Host; {
	case host != nil && t.Frugal:
		s.size, s.demeCount, s.steps, s.firstWarmth = max(2, host.Workers), 1, 1, 0
	case host != nil:
		s.size, s.demeCount, s.steps, s.firstWarmth = max(8, host.Workers), 1, 16, s.firstWarmth/4
	case s.followsRoute:
		s.layout, s.lanes, s.size, s.steps, s.round = "route", 1, 8, int64(looksPerPlace*genes), 1
		s.patience, s.firstWarmth = s.steps, 0
	case t.UserCode:
		s.steps = unknownSteps
	case t.SwapShare() < 1:
		s.layout = "terms"
	}
	s.size, s.demeCount = cmp.Or(c.Population.Size, s.size), cmp.Or(c.Population.Demes, s.demeCount)
	s.steps = min(s.steps, max(s.patience, unknownSteps))
	if c.Budget > 0 {
		if c.Population.Demes == 0 {
			s.demeCount = int(max(1, min(int64(s.demeCount), c.Budget/(int64(s.size)*16*(s.firstWarmth+s.patience)))))
		}
		s.size = int(min(int64(s.size), c.Budget))
		s.steps = max(1, min(s.steps, c.Budget/int64(leastGenerations*s.childCount())))
	}
	return s
}

func (s shape) childCount() int { return s.demeCount * s.size }

func (s shape) perGeneration() int64 { return int64(s.childCount()) * s.steps }
