package operators

import (
	"cmp"
	"math/bits"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// shape is how a population lies on a device. It follows from the device and
// the problem, never from a timing, because it can change rounding.
type shape struct {
	clgpu.Dialect
	genes  int
	traits int
	size   int // of the largest deme
	demes  int
	items  int // work-items in a deme's work-group, a power of two

	localMemory int // bytes that a work-group may use for its tables and scratch

	round int64
	pace  float64 // seconds for an evaluation, as a guess
}

// capacity is the number of columns in a deme's table. On a CPU, rows whose
// length is a large power of two would compete for the same lines of the cache.
func (s shape) capacity() int {
	columns := (s.size + s.Lanes - 1) / s.Lanes * s.Lanes
	if s.Lanes > 1 && columns%64 == 0 {
		columns += s.Lanes
	}
	return columns
}

// table is the number of reals in it.
func (s shape) table() int { return (s.genes + s.traits + 2) * s.capacity() }

// localBytes is the size of a scratch that holds both tables, with room for padding.
func (s shape) localBytes() int {
	return (2*s.table()+4*s.items)*s.Bits/8 + 4*(s.items+3*s.capacity()) + 256
}

func shapeFor(c Config, r *recipe) shape {
	s := shape{
		Dialect: clgpu.Dialect{Bits: c.Bits, Lanes: 16},
		genes:   c.Bounds.Genes(), traits: r.traits, size: cmp.Or(c.Run.Population.Size, r.largest), items: 1,
	}
	typical := cmp.Or(c.Run.Population.Size, r.typical)
	if c.Device.GPU {
		s.Lanes, s.items = 1, powerOfTwoBelow(min(2*s.size-1, 256, c.Device.MaxGroupSize))
		s.localMemory = c.Device.LocalMemory
	} else if s.size <= 8 {
		s.Lanes = 8
	}

	// A small budget is better spent on generations than on demes.
	s.demes = r.demesPerUnit * c.Device.ComputeUnits
	if budget := c.Run.Stop.Evaluations; budget > 0 {
		s.demes = int(min(int64(s.demes), budget/(int64(s.size)*10*core.Patience(s.genes))))
	}
	s.demes = cmp.Or(c.Run.Population.Demes, max(1, min(s.demes, int(min(c.Device.Memory/16, 1<<30)/int64(s.table()*s.Bits/8)))))

	seconds := s.generationSeconds(c, c.Evaluator.Work+r.work+float64(8*typical), typical)
	s.round = int64(powerOfTwoBelow(int(min(core.LongestRound, roundSeconds/seconds))))
	s.pace = seconds / float64(s.demes*typical)
	return s
}

// A round should be long beside a launch and short beside a person's patience.
const roundSeconds = 0.008

// generationSeconds is a guess, good to a factor of a few, given the work of
// one individual.
func (s shape) generationSeconds(c Config, work float64, size int) float64 {
	perUnit := float64(size * ((s.demes + c.Device.ComputeUnits - 1) / c.Device.ComputeUnits))
	if !c.Device.GPU {
		return work * perUnit / 8e9
	}
	const lanesInFlight = 512
	seconds := work * max(1, perUnit/lanesInFlight) * 2e-9
	if s.Bits == 64 {
		seconds *= 4
	}
	return seconds
}

// powerOfTwoBelow is the largest power of two up to n, or 1.
func powerOfTwoBelow(n int) int { return 1 << (bits.Len(uint(max(1, n))) - 1) }
