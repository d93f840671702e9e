package cgp

import (
	"cmp"
	_ "embed"
	"fmt"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/spec"
)

var (
	//go:embed decode.cl
	decodeSource string
	//go:embed interpret.cl
	interpretSource string
	//go:embed score.cl
	scoreSource string
	//go:embed mutate.cl
	mutateSource string
	//go:embed evolve.cl
	evolveSource string
)

// shape is how the search lies on a device.
type shape struct {
	clgpu.Dialect
	genome.Layout
	space             *discover.Space
	circuit, absolute bool
	targets           int

	tile, tiles    int // vectors that a work-item takes at a time, and how often
	localSlots     int // slots in local memory
	screenTiles    int // the tiles after which a poor child is rejected, or 0
	localWorkspace bool

	demes, children int
	launch, round   int64   // generations
	refining        float64 // the host's work during each launch, on average, in rough nanoseconds
}

// tileLength is how many numbers of a column are in one tile, and columnLength how many in all
// tiles.
func (s shape) tileLength() int   { return s.tile * s.SubGroup * s.Lanes }
func (s shape) columnLength() int { return s.tiles * s.tileLength() }
func (s shape) cells() int        { return s.Terminals() + s.Nodes + s.Outputs }

// workspaceBytes is at least the size of a workspace in evolve.cl.
func (s shape) workspaceBytes() int { return 36*s.cells() + 24*(s.Constants+1) + 4 }

func shapeFor(c Config) shape {
	d, space := c.Discovery, c.Discovery.NewSpace()
	s := shape{
		Dialect: clgpu.Dialect{Bits: c.Bits, Lanes: c.Device.Lanes(), SubGroup: 1}, Layout: space.Layout, space: space,
		circuit: d.Kind == spec.Circuit, absolute: d.Loss == "absolute", targets: len(d.Training.Targets),
		children: cmp.Or(c.Population.Size, 4), demes: 4 * c.Device.ComputeUnits,
	}
	length, most := d.Training.Count(), 4*64/c.Bits // A CPU's tile of each slot stays in its first cache.
	if s.circuit {
		length, s.demes = core.CeilDiv(length, 32), 2*c.Device.ComputeUnits
	}
	if c.Device.GPU {
		// A launch waits for its slowest deme, so a regression shares its rows among many work-items.
		// The others spend more of their time outside the rows, where a large group only idles.
		rowsEach := 128
		if d.Kind == spec.Regression {
			rowsEach = 4
		}
		s.SubGroup = min(max(32, core.PowerOfTwoBelow(length/rowsEach)), 128, core.PowerOfTwoBelow(c.Device.MaxGroupSize))
		s.demes, most = 16*c.Device.ComputeUnits, 8
		if d.Kind == spec.Regression && c.Bits == 32 && length >= 256*s.SubGroup {
			most = 16 // Fewer instructions are decoded for each row, and the last tile wastes little.
		}
	}
	vectors := core.CeilDiv(length, s.SubGroup*s.Lanes)
	s.tiles = core.CeilDiv(vectors, most)
	s.tile = core.CeilDiv(vectors, s.tiles)
	if s.tiles > 1 && !s.absolute {
		s.screenTiles = core.CeilDiv(s.tiles, 8)
	}
	if c.Device.GPU {
		// The local memory that a group leaves is room for more groups, and on NVIDIA's GPUs for the cache.
		s.localSlots = min(12, c.Device.LocalMemory/2/(s.tile*s.SubGroup*c.Bits/8))
		s.localSlots = min(s.localSlots, s.slots()) // The operands past the slots are the direct ones.
		s.localWorkspace = s.workspaceBytes() <= c.Device.LocalMemory/6
	}
	if budget := c.Budget; budget > 0 {
		s.demes = max(1, min(s.demes, int(budget/100_000)))
	}
	s.demes = cmp.Or(c.Population.Demes, s.demes)

	// A guess at the seconds of a generation, for launches of about 20 ms.
	seconds := float64(s.children) * (1e-6 + float64(s.columnLength())*3e-9) * float64(core.CeilDiv(s.demes, c.Device.ComputeUnits))
	if c.Device.GPU {
		seconds = float64(s.children) * (3e-5 + float64(s.columnLength()*core.CeilDiv(s.demes, c.Device.ComputeUnits))*5e-10)
	}
	generations := func(time float64) int64 {
		return int64(core.PowerOfTwoBelow(int(min(core.LongestRound, time/seconds))))
	}
	// After a round the host scores the new graphs, which on a large table takes a while.
	s.launch, s.round = generations(0.02), generations(min(max(0.02, 4e-6*float64(d.Training.Count())), 1))
	share := 0.4
	if c.Device.GPU {
		share = 0.1 // A refinement may outlast its launch, and then the whole GPU waits.
	}
	s.refining = share * 1e9 * seconds * float64(s.launch)
	return s
}

// floor is the error below which the device cannot tell programs apart.
func (s shape) floor() float64 {
	switch {
	case s.absolute && s.Bits == 32:
		return 1e-3
	case s.absolute:
		return 1e-7
	case s.Bits == 32:
		return 2e-5
	default:
		return 1e-12
	}
}

func (s shape) source() string {
	return fmt.Sprintf("#define INPUTS %d\n#define CONSTANTS %d\n#define NODES %d\n#define OUTPUTS %d\n#define TARGETS %d\n#define FUNCTIONS %du\n"+
		"#define CIRCUIT %d\n#define ABSOLUTE %d\n#define TILE %d\n#define ONE_TILE %d\n#define LOCAL_SLOTS %d\n#define SLOTS %d\n"+
		"#define LOCAL_WORKSPACE %d\n#define WORKSPACE_BYTES %d\n#define FLOOR ((real)%ef)\n",
		s.Inputs, s.Constants, s.Nodes, s.Outputs, s.targets, maskOf(s.Functions),
		core.Bit(s.circuit), core.Bit(s.absolute), s.tile, core.Bit(s.tiles == 1), s.localSlots, s.slots(),
		core.Bit(s.localWorkspace), s.workspaceBytes(), s.floor()) +
		decodeSource + interpretSource + scoreSource + mutateSource + evolveSource
}

// slots is the most values that a program may need at once. One that needs more counts as not finite.
func (s shape) slots() int {
	if s.circuit {
		return min(s.cells(), 256)
	}
	return min(s.cells(), 64+2*s.Outputs)
}

func maskOf(functions []genome.Function) (mask uint32) {
	for _, f := range functions {
		mask |= 1 << f
	}
	return mask
}
