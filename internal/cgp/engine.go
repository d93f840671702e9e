// Package cgp is the engine for Cartesian genetic programming, after Harding and
// Banzhaf (2007): each program runs over all rows at once on the device. So do
// mutation, decoding and selection; the host restarts demes, and refines their best graphs.
package cgp

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/clgpu"
	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
	"github.com/skerry-ea/skerry/internal/discover/genome"
	"github.com/skerry-ea/skerry/internal/engine"
)

// Config is what an engine is made from.
type Config struct {
	Device clgpu.Device
	Bits   int // in a real on the device
	engine.Settings
	Discovery *discover.Discovery
	Stream    core.Stream
}

// Engine evolves graphs. It implements engine.Engine, which describes its methods.
type Engine struct {
	device    *device
	discovery *discover.Discovery
	run       genome.Layout // of the genes that come and go
	sendBest  bool
	state
}

// state is all that the host knows of the search.
type state struct {
	generation, evaluations, restarts int64
	executed                          float64

	searches []search
	scores   []score
	front    core.Front  // by the device's errors
	untaken  core.Front  // what has joined the front and TakeCandidates has yet to return
	waiting  [][]float64 // migrants, until a deme restarts

	refinement
}

// New builds the kernel.
func New(c Config) (*Engine, error) { return newInShape(c, shapeFor(c)) }

func newInShape(c Config, s shape) (*Engine, error) {
	e := &Engine{device: newDevice(c, s), discovery: c.Discovery, run: c.Discovery.Layout, sendBest: c.Migration.Send == "best"}
	e.viewRecords = slices.Repeat([]float64{math.Inf(1)}, len(s.space.Views))
	for deme := range s.demes {
		e.searches = append(e.searches, e.newSearch(deme, int64(deme)))
	}
	e.device.writeSearches(e.searches)
	e.scores, _ = e.device.evolve(0, 0, 0) // Some drivers compile a kernel at its first launch.
	if err := e.device.queue.Err(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

// Close frees the device.
func (e *Engine) Close() { e.device.queue.Close() }

// Demes is the number of demes.
func (e *Engine) Demes() int { return e.device.demes }

// Round is a number of generations that takes some milliseconds: a power of two.
func (e *Engine) Round() int64 { return e.device.round }

// Layout names the way in which the search lies on the device.
func (e *Engine) Layout() string { return "graph" }

func (e *Engine) childrenPerGeneration() int64 { return int64(e.device.demes * e.device.children) }

// Advance evolves up to the given generation. It stops earlier if the next generation would
// take the engine's total of evaluations past allowance.
func (e *Engine) Advance(generation, allowance int64) error {
	d := e.device
	for d.queue.Err() == nil {
		n := min(generation-e.generation, (allowance-e.evaluations)/e.childrenPerGeneration(), d.launch-e.generation%d.launch)
		if n <= 0 {
			break
		}
		var refining core.Group
		if e.generation%d.launch == 0 {
			finds := e.promisingFinds(e.recordGains())
			e.restartSettled()
			refining.Go(func() { e.refine(finds) }) // The host refines while the device evolves.
		}
		scores, executed := d.evolve(e.generation, n, d.children)
		refining.Wait()
		e.scores, e.executed = scores, e.executed+executed*float64(e.discovery.Training.Count())/float64(d.tiles)
		e.generation, e.evaluations = e.generation+n, e.evaluations+n*e.childrenPerGeneration()
		for deme := range e.searches {
			e.searches[deme].parent = scored
		}
		e.growFront()
	}
	return d.queue.Err()
}

// growFront fetches the parents that belong on the front, the best first, so
// that those which they beat are never fetched.
func (e *Engine) growFront() {
	admitted := func(deme int) bool {
		if last := len(e.front) - 1; e.device.circuit && last >= 0 && e.scores[deme].Error > e.front[last].Error {
			return false // A smaller circuit is of no use if it has more wrong bits.
		}
		// A gain of under 0.2% is not worth scoring again on the host.
		err := e.scores[deme].Error
		return e.front.Admits(e.sizeOf(deme), err) && (e.device.circuit || e.isExact(e.scores[deme]) || e.front.Admits(e.sizeOf(deme), 1.002*err))
	}
	var demes []int
	for deme := range e.searches {
		if e.isPlain(e.searches[deme]) && admitted(deme) {
			demes = append(demes, deme)
		}
	}
	slices.SortStableFunc(demes, func(a, b int) int {
		return cmp.Or(cmp.Compare(e.scores[a].Error, e.scores[b].Error), e.sizeOf(a)-e.sizeOf(b))
	})
	for _, deme := range demes {
		if !admitted(deme) {
			continue
		}
		if genes, ok := e.device.space.GenesOf(e.graphOf(deme)); ok {
			e.join(core.Entry{Size: e.sizeOf(deme), Error: e.scores[deme].Error, Genes: genes})
		}
	}
}

func (e *Engine) join(entries ...core.Entry) {
	e.front, e.untaken = e.front.With(entries...), e.untaken.With(entries...)
}

func (e *Engine) graphOf(deme int) genome.Graph {
	return e.device.graphOf(e.device.readParents(deme, 1)[0], e.searches[deme])
}

// sizeOf is that of the model which a deme's parent would be, with its view undone.
func (e *Engine) sizeOf(deme int) int {
	s := e.searches[deme]
	return e.discovery.Size(e.scores[deme].Nodes, s.outputs) + e.device.space.Views[s.view].Size()
}

// Progress says how far the engine has come.
func (e *Engine) Progress() core.Progress {
	return core.Progress{Generation: e.generation, Evaluations: e.evaluations, Next: e.childrenPerGeneration(), Restarts: e.restarts, Nodes: e.executed}
}

// Best is the least error that the engine has reached, by the device's own measure.
func (e *Engine) Best() core.Fitness {
	if len(e.front) == 0 {
		return core.Worst()
	}
	return core.Fitness{Cost: e.front[len(e.front)-1].Error}
}

// TakeCandidates returns up to n graphs that have joined the front since it was
// last called. It leaves their fitness to the host.
func (e *Engine) TakeCandidates(n int) (candidates []core.Individual, err error) {
	for _, entry := range e.untaken[:min(n, len(e.untaken))] {
		candidates = append(candidates, core.Individual{Genes: entry.Genes})
	}
	e.untaken = e.untaken[len(candidates):]
	return candidates, nil
}

// Emigrants returns a graph of the front: its best, or a random one.
func (e *Engine) Emigrants() ([][]float64, error) {
	switch {
	case len(e.front) == 0:
		return nil, nil
	case e.sendBest:
		return [][]float64{e.run.Pad(e.front[len(e.front)-1].Genes)}, nil
	default:
		return [][]float64{e.run.Pad(e.pickFromFront(len(e.searches)))}, nil
	}
}

// Admit keeps the newest few migrants, for demes to restart from.
func (e *Engine) Admit(migrants [][]float64) (admitted int, err error) {
	const most = 4
	admitted = min(len(migrants), most)
	e.waiting = slices.Concat(migrants[:admitted], e.waiting[:min(len(e.waiting), most-admitted)])
	return admitted, nil
}

// Errors puts a graph into each deme, and returns their errors by the device's
// own measure. It is for checking and timing the interpreter, and spoils the search.
func (e *Engine) Errors(graphs func(deme int) genome.Graph) (evaluate func() ([]float64, error)) {
	for deme := range e.searches {
		g := graphs(deme).WithRoom(e.device.Inputs, e.device.Constants)
		e.searches[deme] = search{span: len(g.Nodes), outputs: len(g.Outputs), constants: e.device.Constants, parent: unscored}
		e.device.writeParent(deme, e.device.parentOf(g, len(g.Nodes)), score{Error: math.Inf(1)})
	}
	return func() (errors []float64, err error) {
		e.device.writeSearches(e.searches)
		scores, _ := e.device.evolve(0, 1, 1)
		for _, s := range scores {
			errors = append(errors, s.Error)
		}
		return errors, e.device.queue.Err()
	}
}
