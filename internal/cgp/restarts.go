package cgp

import (
	"math"
	"math/bits"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// search is the settings and progress of a deme from one restart to the next.
type search struct {
	// These are copied to the device: see search in mutate.cl.
	span, outputs, constants int    // the nodes, outputs and constants that it uses
	view                     int    // among those of the space
	barred                   uint32 // a bit for each of the first inputs that it does without
	functions                uint32 // a bit for each that it draws from
	parsimony                uint32 // what a node adds to the error, in millionths of it
	parent                   parentState

	started, lastGain int64 // generations
	patience          int64 // generations without a gain, after which it restarts
	scoreAtLastGain   score
}

// parentState says what the kernel must do to a deme's parent before it has children.
type parentState uint32

const (
	scored   parentState = iota // nothing
	unscored                    // score it
	undrawn                     // draw it at random, and score it
)

// Purposes of the host's random numbers, distinct from the device's.
const (
	toRestart uint32 = 1<<31 + iota
	toSend
	toView
)

// newSearch draws how a deme will search. No one setting suits every table: an
// exact law is found in a small graph, soon or not at all, and a close
// approximation in a large one, slowly. So most searches are short, and each
// doubling of patience is half as common (Luby, Sinclair and Zuckerman, 1993).
func (e *Engine) newSearch(deme int, number int64) search {
	s, stream := e.device.shape, e.device.stream
	words := stream.Draw(deme, e.generation, toRestart)
	current := search{
		span: s.Nodes, outputs: s.Outputs, constants: e.run.Constants, functions: maskOf(s.Functions), parent: undrawn,
		started: e.generation, lastGain: e.generation, scoreAtLastGain: score{Error: math.Inf(1)},
	}
	level := min(6, bits.TrailingZeros64(uint64(number+1)))
	if s.circuit {
		current.span, current.patience = max(1, s.Nodes>>core.Below(words[0], 3)), 50_000<<level
		return current
	}
	current.span, current.patience = max(1, s.Nodes>>max(0, 1+core.Below(words[0], 4)-level/2)), 400<<level
	current.parsimony = []uint32{0, 1000, 5000, 20_000}[core.Below(words[1], 4)]
	current.outputs = 1 + core.Below(words[2], s.Outputs)
	if s.targets > 1 {
		// A classifier's error falls by far less with each node, and it needs more features.
		current.outputs, current.parsimony = max(1, s.Outputs>>[]int{0, 0, 1, 3}[core.Below(words[2], 4)]), current.parsimony/20
	}
	// Most laws need few functions beyond arithmetic, so a search leaves some out.
	for i, group := range [][]genome.Function{{genome.Sin, genome.Cos}, {genome.Sqrt}, {genome.Exp}, {genome.Log}, {genome.Pow}, {genome.Less}} {
		if rest := current.functions &^ maskOf(group); words[3]>>i&1 == 0 && rest != 0 {
			current.functions = rest
		}
	}
	current.view, current.barred = e.drawView(deme)
	return current
}

// recordGains records the score of each search for which that is enough of an improvement, and says which those are.
func (e *Engine) recordGains() (gained []bool) {
	gained = make([]bool, len(e.scores))
	for deme, s := range e.scores {
		if current := &e.searches[deme]; current.parent == scored && e.isGain(current.scoreAtLastGain, s) {
			current.scoreAtLastGain, current.lastGain, gained[deme] = s, e.generation, true
		}
	}
	return gained
}

func (e *Engine) isGain(last, s score) bool {
	margin := 0.98
	if e.device.targets > 1 {
		margin = 0.997
	}
	moreAccurate := s.Error < last.Error*margin || e.device.circuit && s.Error < last.Error
	exactAndSmaller := s.Error <= last.Error && e.isExact(s) && s.Nodes < last.Nodes
	return moreAccurate || exactAndSmaller
}

// hasSettled reports whether the last gain is longer ago than both the patience
// and half the time that it took to reach that gain.
func (s search) hasSettled(generation int64) bool {
	return generation-s.lastGain >= max(s.patience, (s.lastGain-s.started)/2)
}

func (e *Engine) isExact(s score) bool { return s.Error <= 1.001*e.device.floor() }

// restartSettled begins a new search in each deme that has settled. Every fourth deme starts
// from a migrant or from the island's front, and the others from a random graph.
func (e *Engine) restartSettled() {
	restarts := e.restarts
	for deme := range e.searches {
		if current := &e.searches[deme]; current.hasSettled(e.generation) {
			*current = e.newSearch(deme, int64(len(e.searches))+e.restarts)
			e.restarts++
			if deme%4 == 0 && (len(e.searches) > 1 || e.restarts%2 == 0) {
				e.restartFromKnownGraph(deme)
			}
		}
	}
	if e.restarts > restarts {
		e.device.writeSearches(e.searches)
	}
}

func (e *Engine) restartFromKnownGraph(deme int) {
	var genes []float64
	switch {
	case len(e.waiting) > 0:
		genes, e.waiting = e.waiting[0], e.waiting[1:]
	case len(e.front) > 0:
		genes = e.pickFromFront(deme)
	default:
		return
	}
	g, fits := e.device.space.GraphOf(genes)
	if !fits {
		return
	}
	current := &e.searches[deme]
	current.view, current.barred, current.constants = 0, e.scaledInputs(), max(e.run.Constants, len(g.WithoutIdleConstants().Constants))
	current.span, current.functions, current.parent = min(e.device.Nodes, max(current.span, 3*len(g.Nodes))), maskOf(e.device.Functions), unscored
	current.outputs = max(current.outputs, len(g.Outputs)) // Those that it lacks start as the first input.
	e.device.writeParent(deme, e.device.parentOf(g, current.span), score{})
}

// pickFromFront takes the most accurate graph half of the time, and otherwise a random one. Of
// circuits it always takes the most accurate.
func (e *Engine) pickFromFront(deme int) []float64 {
	at := core.Below(e.device.stream.Draw(deme, e.generation, toSend)[0], 2*len(e.front))
	if e.device.circuit {
		at = len(e.front)
	}
	return e.front[min(at, len(e.front)-1)].Genes
}
