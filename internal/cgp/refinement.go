package cgp

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover/genome"
)

// refinement is the state of the host's part in a regression: which views pay, and which graphs it refines.
type refinement struct {
	credit      float64   // work that the host has yet to do, in rough nanoseconds
	viewRecords []float64 // for each view, the least merit of a search in it; infinite until it is tried
	refined     []float64 // the fingerprints of the latest graphs that were refined
}

// find is a deme's parent, as a graph to refine.
type find struct {
	deme, view, size int
	error            float64
	graph            genome.Graph // empty until it is known to be promising
}

func (e *Engine) findOf(deme int) find {
	return find{deme: deme, view: e.searches[deme].view, size: e.sizeOf(deme), error: e.scores[deme].Error}
}

// merit is the error and the size as one number, of which less is better.
func (f find) merit() float64 { return math.Log(f.error) + 0.1*float64(f.size) }

// fingerprint is the same for finds that are likely to be one graph. Exact ones differ in nothing but their view.
func (f find) fingerprint() float64 { return f.merit() + 1e-3*float64(f.view) }

func (f find) matches(fingerprint float64) bool { return math.Abs(f.fingerprint()-fingerprint) < 1e-7 }

// lag is the logarithm of a find's error over the front's at its size.
func (e *Engine) lag(f find) float64 {
	least := math.Inf(1)
	for _, entry := range e.front {
		if entry.Size <= f.size {
			least = entry.Error
		}
	}
	return math.Log(f.error / least)
}

const creditPerLag, mostLag = 5e6, 12

// isPromising reports whether a find is new, and near enough to the front. The more credit
// the host has, the further a find may lag, so it spends its share on the most promising.
func (e *Engine) isPromising(f find) bool {
	return !slices.ContainsFunc(e.refined, f.matches) && max(e.lag(f), -mostLag) <= e.credit/creditPerLag
}

// promisingFinds gives the host its credit for a launch, and fetches the best
// few parents of the demes that have settled, or have just gained on the front.
func (e *Engine) promisingFinds(gained []bool) (finds []find) {
	const most = 32 // The credit seldom pays for so many.
	if !e.device.space.Refines() {
		return nil
	}
	e.credit = min(e.credit+e.device.refining, max(e.device.refining, mostLag*creditPerLag))
	for deme, s := range e.searches {
		f := e.findOf(deme)
		if !s.hasSettled(e.generation) && (!gained[deme] || e.lag(f) >= -0.5) {
			continue
		}
		e.viewRecords[s.view] = min(e.viewRecords[s.view], f.merit(), math.MaxFloat64) // It has been tried, even if nothing was finite.
		if core.IsFinite(f.error) && e.isPromising(f) {
			finds = append(finds, f)
		}
	}
	slices.SortStableFunc(finds, func(a, b find) int { return cmp.Compare(a.merit(), b.merit()) })
	finds = slices.CompactFunc(finds, func(a, b find) bool { return a.matches(b.fingerprint()) }) // Many demes may settle on one graph.
	finds = finds[:min(len(finds), most)]
	for k, f := range finds {
		finds[k].graph = e.graphOf(f.deme)
	}
	return finds
}

// refine adds to the front what it can make of each find in turn, while that is still promising. It does not use the device.
func (e *Engine) refine(finds []find) {
	const remembered = 256
	for _, f := range finds {
		if !e.isPromising(f) {
			continue
		}
		entries, work := e.device.space.Refine(f.view, f.graph, e.front)
		e.join(entries...)
		e.credit, e.refined = e.credit-work, append(slices.Clip(e.refined[max(0, len(e.refined)-remembered+1):]), f.fingerprint())
	}
}
