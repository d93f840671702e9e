package pareto

import (
	"cmp"
	"math"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// shape is how the demes lie on a device. It follows from the device and the problem, and never from a timing.
type shape struct {
	clgpu.Dialect
	genes, objectives int
	size, demes       int
	items             int // work-items in a work-group, which has a deme
	stride            int // from one open deme to the next
	round             int64
}

const (
	largestSize, smallestSize = 128, 32 // by default
	demesPerUnit              = 4

	// Guesses at times, in seconds, which are good to a factor of a few.
	roundSeconds, longestGeneration = 0.025, 0.05
	usualLife, longestLife          = 2, 30 // of an exploring deme: past the first there are fewer demes, and past the second none explores
	cpuAddition, gpuAddition        = 1 / 8e9, 4e-9
)

func shapeFor(c Config) shape {
	s := shape{
		Dialect: clgpu.Dialect{Bits: c.Bits, Lanes: c.Device.Lanes(), Preface: c.Evaluator.Preface},
		genes:   c.Bounds.Genes(), objectives: c.Evaluator.Objectives, size: largestSize, demes: max(1, c.Population.Demes), items: 1, stride: 1,
	}
	if c.Budget > 0 { // About as many generations as members.
		s.size = min(s.size, max(smallestSize, int(math.Sqrt(float64(c.Budget)/float64(s.demes)))/16*16))
	}
	if s.generationSeconds(c) > 2*longestGeneration {
		s.size = smallestSize
	}
	s.size = cmp.Or(c.Population.Size, s.size)
	if c.Device.GPU {
		s.items = min(core.PowerOfTwoAbove(s.size), core.PowerOfTwoBelow(min(128, c.Device.MaxGroupSize)))
	}
	s.demes = cmp.Or(c.Population.Demes, s.defaultDemes(c))
	if methods[c.Algorithm.Name].explores && s.demes > 1 && *c.Migration.BetweenDemes > 0 && s.lifeSeconds(c) < longestLife {
		s.stride = 2
	}
	s.round = int64(core.PowerOfTwoBelow(int(min(core.LongestRound, roundSeconds/s.generationSeconds(c)))))
	return s
}

func (s shape) defaultDemes(c Config) int {
	units := c.Device.ComputeUnits
	s.demes = demesPerUnit * units
	for s.demes > units && s.lifeSeconds(c) > usualLife {
		s.demes /= 2
	}
	if c.Budget > 0 { // A small budget is better spent on generations than on demes.
		s.demes = int(min(int64(s.demes), c.Budget/int64(s.size*s.shortestLife())))
	}
	return max(1, min(s.demes, int(min(c.Device.Memory/16, 1<<30)/int64(s.tableReals()*s.Bits/8))))
}

// extremes is the number of columns that hold the ends of a front and its corners, which for two objectives are the same.
func (s shape) extremes() int {
	if s.objectives == 2 {
		return 2
	}
	return min(2*s.objectives, s.size*2/3)
}

// longestEpoch is the most generations between new aims, and shortestLife the fewest between two seedings of a deme.
func (s shape) longestEpoch() int { return max(256, core.PowerOfTwoBelow(16*s.genes)) }
func (s shape) shortestLife() int { return 4 * s.longestEpoch() }

func (s shape) lifeSeconds(c Config) float64 {
	return float64(s.shortestLife()) * s.generationSeconds(c)
}

// generationSeconds is a guess.
func (s shape) generationSeconds(c Config) float64 {
	work := c.Evaluator.Work + float64(40*s.genes) + methods[c.Algorithm.Name].pairWork*float64(s.size*(s.objectives+2))
	demesInTurn := float64(core.CeilDiv(s.demes, c.Device.ComputeUnits))
	if c.Device.GPU {
		return work * math.Ceil(float64(s.size)/largestSize) * math.Ceil(demesInTurn/demesPerUnit) * gpuAddition * float64(s.Bits/32)
	}
	return work * float64(s.capacity()) * demesInTurn * cpuAddition
}
