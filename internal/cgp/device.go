package cgp

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/spec"
)

// device is the demes' buffers, and a typed launcher for their one kernel.
type device struct {
	shape
	queue  *clgpu.Queue
	kernel *clgpu.Kernel
	stream core.Stream
	work   []float64 // the nodes that each deme ran in the last launch

	graphs, workspaces, searches, order *clgpu.Buffer[uint32] // a ushort4 is two words
	constants, scores                   clgpu.Reals
	data                                any
}

// score is the error and the number of active nodes of a deme's parent.
type score struct {
	Error float64
	Nodes int
}

const searchWords = 8

func newDevice(c Config, s shape) *device {
	q := clgpu.Open(c.Device)
	zeros := func(n int) *clgpu.Buffer[uint32] {
		b := clgpu.NewBuffer[uint32](q, n)
		if q.Err() == nil {
			b.Write(0, make([]uint32, n))
		}
		return b
	}
	workspaceWords := 0
	if !s.localWorkspace {
		workspaceWords = s.demes * s.workspaceBytes() / 4
	}
	d := &device{
		shape: s, queue: q, stream: c.Stream,
		graphs: zeros(s.demes * 2 * s.cells()), workspaces: clgpu.NewBuffer[uint32](q, workspaceWords), searches: zeros(s.demes * searchWords),
		order: zeros(s.demes), work: make([]float64, s.demes),
		constants: clgpu.RealsOf(q, s.Dialect, make([]float64, s.demes*s.Constants)), scores: clgpu.RealsOf(q, s.Dialect, make([]float64, s.demes*3)),
	}
	if c.Discovery.Kind == spec.Circuit {
		words := s.words(c.Discovery.Training)
		buffer := clgpu.NewBuffer[uint32](q, len(words))
		buffer.Write(0, words)
		d.data = buffer
	} else {
		d.data = clgpu.RealsOf(q, s.Dialect, s.numbers(s.space)...)
	}
	d.kernel = q.Build("cgp", s.Dialect, s.source()).Kernel("evolve")
	return d
}

// evolve runs count generations. It returns each deme's score, and the nodes that were run,
// summed over tiles.
func (d *device) evolve(generation, count int64, children int) (scores []score, executed float64) {
	d.order.Write(0, d.startingOrder())
	d.kernel.Launch(d.demes, d.SubGroup, d.graphs, d.constants, d.workspaces, d.searches, d.order, d.scores, d.data,
		uint32(d.tiles), uint32(d.screenTiles), uint32(len(d.space.Views)), d.stream.Seed, uint32(d.stream.Slot), uint64(generation), uint32(count), uint32(children))
	for s := range slices.Chunk(d.scores.Read(0, 3*d.demes), 3) {
		d.work[len(scores)] = s[2]
		scores, executed = append(scores, score{s[0], int(s[1])}), executed+s[2]
	}
	return scores, executed
}

// startingOrder is the order in which a launch starts the demes. Some take ten times as long
// as others, and a slow one that started late would keep the whole device waiting.
func (d *device) startingOrder() []uint32 {
	order := make([]uint32, d.demes)
	for deme := range order {
		order[deme] = uint32(deme)
	}
	slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(d.work[b], d.work[a]) })
	if d.Lanes > 1 {
		slices.Reverse(order) // PoCL deals them to its threads in batches, of which the first is the largest.
	}
	return order
}

func (d *device) writeSearches(searches []search) {
	words := make([]uint32, 0, searchWords*len(searches))
	for _, settings := range searches {
		words = append(words, uint32(settings.span), uint32(settings.outputs), uint32(settings.constants), uint32(settings.view), settings.barred,
			settings.functions, settings.parsimony, uint32(settings.parent))
	}
	d.searches.Write(0, words)
}

// parent is a deme's graph as it lies on the device.
type parent struct {
	Cells     []uint32
	Constants []float64
}

func (d *device) readParents(first, count int) (parents []parent) {
	words, reals := 2*d.cells(), d.Constants
	cells, constants := d.graphs.Read(first*words, count*words), d.constants.Read(first*reals, count*reals)
	for i := range count {
		parents = append(parents, parent{cells[i*words:][:words], constants[i*reals:][:reals]})
	}
	return parents
}

func (d *device) writeParent(deme int, p parent, s score) {
	d.graphs.Write(deme*2*d.cells(), p.Cells)
	d.constants.Write(deme*d.Constants, p.Constants)
	d.scores.Write(3*deme, []float64{s.Error, float64(s.Nodes)})
}

// graphOf reads the part of a parent that a search uses.
func (s shape) graphOf(p parent, settings search) genome.Graph {
	g := genome.Graph{Inputs: s.Inputs, Constants: p.Constants}
	for cell := range slices.Chunk(p.Cells[2*s.Terminals():][:2*settings.span], 2) {
		g.Nodes = append(g.Nodes, genome.Node{Function: genome.Function(cell[0]), A: int(cell[0] >> 16), B: int(cell[1] & math.MaxUint16)})
	}
	for k := range settings.outputs {
		g.Outputs = append(g.Outputs, int(p.Cells[2*(s.Terminals()+s.Nodes+k)]>>16))
	}
	return g
}

// parentOf spreads a graph's nodes evenly over a span, so that it has room to
// grow. The nodes between them are inactive, and soon drift.
func (s shape) parentOf(g genome.Graph, span int) parent {
	p := parent{make([]uint32, 2*s.cells()), g.Constants}
	place := func(cell int) uint32 {
		if cell >= s.Terminals() {
			cell = s.Terminals() + (cell-s.Terminals()+1)*span/len(g.Nodes) - 1
		}
		return uint32(cell)
	}
	for cell := s.Terminals(); cell < s.Terminals()+span; cell++ {
		p.Cells[2*cell], p.Cells[2*cell+1] = uint32(s.Functions[cell%len(s.Functions)])|uint32(cell-1)<<16, uint32(cell%s.Terminals())
	}
	for i, n := range g.Nodes {
		at := 2 * place(s.Terminals()+i)
		p.Cells[at], p.Cells[at+1] = uint32(n.Function)|place(n.A)<<16, place(n.B)
	}
	for k, cell := range g.Outputs {
		p.Cells[2*(s.Terminals()+s.Nodes+k)] = place(cell) << 16
	}
	return p
}
