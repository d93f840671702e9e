package operators

import (
	"cmp"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
)

// shape is how a population lies on a device. It follows from the device and
// the problem, after Qin, Raimondo, Forbes and Ong (2012), and never from a
// timing, because it can change rounding.
type shape struct {
	clgpu.Dialect
	genes          int
	strategyParams int
	size           int // of the largest deme
	demes          int
	items          int // work-items in a work-group that has a deme, a power of two

	smallestTeam int // of the work-items that share such a group, where demes differ in size; otherwise 0

	localMemory int // bytes that such a group may use for its table and scratch

	overlaps bool // the device has cores of its own, which can work while the host does

	staged          bool
	manyDonors      bool // children take genes from anywhere in a very large deme
	group           int  // work-items in a staged work-group of several sub-groups, a power of two
	groupsPerLaunch int  // the most of those groups in one launch

	round, review     int64   // generations
	evaluationSeconds float64 // as a guess
}

// groupColumns is the number of individuals that a staged work-group has.
func (s shape) groupColumns() int { return s.group / s.SubGroup * s.Lanes }

// hasTeams reports whether evolve gives several small demes to one work-group.
func (s shape) hasTeams() bool {
	return !s.staged && 0 < s.smallestTeam && s.smallestTeam < s.items && s.capacity() == s.items
}

// childrenFitInLocal reports whether a staged work-group's children, with their decoded values, leave
// room in local memory for as many groups as a compute unit can run.
func (s shape) childrenFitInLocal(c Config) bool {
	if !s.staged || s.Lanes > 1 || c.Evaluator.Host != nil {
		return false
	}
	bytes := s.groupColumns() * (s.wide() + 4) * (1 + int(core.Bit(c.Evaluator.Coded))) * s.Bits / 8
	return bytes <= min(s.localMemory/2, 256*s.group)
}

// copiesDonors reports whether each generation begins with copy_donors, of kernels/staged.cl.
func (s shape) copiesDonors() bool { return s.manyDonors && s.Lanes > 1 }

// A GPU's compute unit has these limits, which OpenCL has no way to ask for. They
// hold for NVIDIA's and AMD's of the last ten years.
const (
	unitRegisters, unitGroups = 1 << 16, 16
	warp                      = 32 // work-items that run in step
	// With more registers than this for each work-item, too few work-items run at once to hide
	// latency.
	mostRegisters = 128
)

// registers is a guess at the 32-bit registers of a resident work-item that
// holds its column. It is fitted to what NVIDIA's assembler allots.
func (s shape) registers() int { return max(64, core.RoundUp((32+s.rows())*s.Bits/32-8, 8)) }

// occupancy is the number of resident work-groups that a GPU's compute unit runs at once.
func (s shape) occupancy() int {
	return min(unitGroups, unitRegisters/(min(s.registers(), mostRegisters)*max(warp, s.items)))
}

// inLocal reports whether a table fits in a work-group's scratch, with room for
// padding, and a column in each work-item.
func (s shape) inLocal() bool {
	return !s.staged && s.Lanes == 1 && s.capacity() <= s.items && s.registers() <= mostRegisters &&
		s.tableBytes()+4*s.items*s.Bits/8+4*(s.items+3*s.capacity())+256 <= s.localMemory
}

// Guesses at times, in seconds, which are good to a factor of a few.
const (
	// A round should be much longer than the overhead of a launch, but short enough for the run to
	// respond at once. The staged layout sorts for the host once a round, and so has longer ones.
	residentRound, stagedRound = 0.025, 0.06
	longestLaunch              = 0.04
	// A GPU has so many demes that the host takes about this long to review them.
	hostReview = 0.0007
	// The default population is kept small enough for a generation to take at most this long.
	longestGeneration = 0.05

	cpuAddition, gpuAddition, hostAddition = 1 / 8e9, 2e-9, 1e-9
)

func shapeFor(c Config, m *method) shape {
	s := shape{
		Dialect: clgpu.Dialect{Bits: c.Bits, Lanes: c.Device.Lanes(), Preface: c.Evaluator.Preface},
		genes:   c.Bounds.Genes(), strategyParams: m.strategyParams, size: cmp.Or(c.Population.Size, m.largest), items: 1, group: 1,
	}
	s.staged = isStaged(c, s.size)
	if s.staged {
		s.SubGroup = 1
	}
	switch {
	case c.Device.GPU:
		s.fitGPU(c)
	case c.Evaluator.Host != nil && !c.Evaluator.Host.Quick():
		s.Lanes = 1 // It compiles faster, and speed is up to the host.
	case s.size <= 8 || c.Evaluator.Host != nil:
		s.Lanes = 8
	}
	s.manyDonors = s.size > core.MaxResident && m.hasDonors && c.Evaluator.Host == nil
	typical := min(s.size, cmp.Or(c.Population.Size, m.typical))
	work := c.Evaluator.Work + m.work + float64(8*min(typical, sortRun))
	if c.Population.Size == 0 && s.generationSeconds(c, work, typical) > 2*longestGeneration {
		s.size, typical = m.smallest, m.smallest
	}
	s.demes = cmp.Or(c.Population.Demes, s.defaultDemes(c, m, work, typical))

	seconds, round := s.generationSeconds(c, work, typical), residentRound
	if s.staged {
		groups := s.demes * s.capacity() / s.groupColumns()
		s.groupsPerLaunch, round = max(4*c.Device.ComputeUnits, int(float64(groups)*longestLaunch/seconds)), stagedRound
	}
	round = max(round, min(1, 4*c.Evaluator.Work*hostAddition)) // The host scores the best again after each.
	s.round = int64(core.PowerOfTwoBelow(int(min(core.LongestRound, round/seconds))))
	s.evaluationSeconds = seconds / float64(s.demes*typical)
	s.review = s.reviewPeriod(c, seconds)
	return s
}

// reviewPeriod is the number of generations between looks for demes to restart, given the seconds of one.
// A GPU may be through the least number sooner than the host is through its demes. It then gets
// more, up to a quarter of the patience. Only a formula's cost is known well enough for that.
func (s shape) reviewPeriod(c Config, seconds float64) int64 {
	review, most := int64(core.Review), min(core.LongestRound/2, core.Patience(s.genes)/4)
	isFormula := s.Preface == "" && c.Evaluator.Host == nil
	if c.Device.GPU && isFormula {
		for float64(review)*seconds < hostReview && 2*review <= most {
			review *= 2
		}
	}
	return review
}

// isStaged picks the layout. On a GPU the staged one is faster once the genes no longer fit in
// registers, or a long sum can be shared. On a CPU it is used where one core for a deme, or
// one launch for a whole generation, would be too slow.
func isStaged(c Config, size int) bool {
	e, genes := c.Evaluator, c.Bounds.Genes()
	switch {
	case c.Population.Layout != "":
		return c.Population.Layout == "staged"
	case e.Host != nil || max(size, genes) > core.MaxResident:
		return true
	case c.Device.GPU:
		return e.Breadth > 0 && genes > 100 || e.Breadth >= 2048
	default:
		return e.Work > 1e6
	}
}

func (s *shape) fitGPU(c Config) {
	most := core.PowerOfTwoBelow(min(256, c.Device.MaxGroupSize))
	s.items, s.localMemory, s.overlaps = min(core.PowerOfTwoAbove(s.size), most), c.Device.LocalMemory, true
	if c.Population.Size == 0 {
		s.smallestTeam = warp
	}
	if s.staged {
		s.items, s.SubGroup = most, min(core.PowerOfTwoAbove(max(min(4, (s.genes+7)/8), max(s.genes, c.Evaluator.Breadth)/32)), most)
		s.group = min(most, max(s.SubGroup, 64), s.SubGroup*core.PowerOfTwoAbove(s.size))
		s.LocalGenes = s.childrenFitInLocal(c)
	}
}

func (s shape) defaultDemes(c Config, m *method, work float64, typical int) int {
	units := c.Device.ComputeUnits
	demes := m.demesPerUnit * units
	switch {
	case c.Evaluator.Host != nil:
		demes = max(3, m.demesPerUnit) // With fewer, a quick function mostly waits for round trips.
	case s.staged && c.Device.GPU:
		demes = min(demes, max(m.demesPerUnit, 1024*demes/(typical*s.SubGroup)))
	case c.Device.GPU && c.Population.Size == 0 && c.Algorithm.Name == "auto":
		demes *= 2 // Half of them learn, and those are small.
	case c.Device.GPU && c.Population.Size > 0 && c.Algorithm.Name != "auto":
		demes = s.occupancy() * units
	}
	if s.size > core.MaxResident {
		demes = 1
	}
	// A small budget is better spent on generations than on demes.
	if budget := c.Budget; budget > 0 {
		size := s.size
		if c.Evaluator.Host != nil {
			size = typical // Too few points in a generation would leave the run waiting for round trips.
		}
		demes = int(min(int64(demes), budget/(int64(size)*10*core.Patience(s.genes))))
	}
	s.demes = max(1, min(demes, int(min(c.Device.Memory/16, 1<<30)/int64(s.tableBytes()))))
	for s.staged && s.demes > 1 && s.generationSeconds(c, work, typical) > longestGeneration {
		s.demes = s.demes * 3 / 4
	}
	return s.demes
}

// generationSeconds is a guess, given the work of one individual and the size of a deme.
func (s shape) generationSeconds(c Config, work float64, size int) float64 {
	units, demes := c.Device.ComputeUnits, max(1, s.demes)
	perUnit := float64(size * core.CeilDiv(demes, units))
	if s.staged {
		perUnit = float64(size*demes) / float64(units)
	}
	if !c.Device.GPU {
		return work * max(perUnit, float64(s.Lanes)) * cpuAddition
	}
	const lanesInFlight = 512
	seconds := work * max(1/float64(max(1, s.SubGroup)), perUnit/lanesInFlight) * gpuAddition
	if s.Bits == 64 {
		seconds *= 4
	}
	return seconds
}
