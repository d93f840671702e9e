package cgp

import (
	"cmp"
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
)

// refinement is the state of the host's part in a regression: which views pay, and which graphs it refines.
type refinement struct {
	credit      float64   // work that the host has yet to do, in rough nanoseconds
	viewRecords []float64 // for each view, the least merit of a search in it; infinite until it is tried
	refined     []float64 // the merits of the latest graphs that were refined
}

// drawView chooses a view for a search, and the inputs that it does without. A
// quarter of the searches have the target as it is, and most others a view that has done well.
func (e *Engine) drawView(deme int) (view int, barred uint32) {
	space := e.device.space
	if !space.Refines() {
		return 0, 0
	}
	words := e.device.stream.Draw(deme, e.generation, toView)
	if deme == 0 && e.generation == 0 { // The front then has a graph from the first generation on.
		return 0, e.scaledInputs()
	}
	for k := range []int{0, 1, 3, 6}[core.Below(words[0], 4)] {
		// An untried view wins a tournament, and the earlier ones are the likelier.
		drawn := e.device.stream.Draw(deme, e.generation, toView+1+uint32(k))
		rival := min(core.Below(drawn[0], len(space.Views)), core.Below(drawn[1], len(space.Views)))
		if k == 0 || e.isLikelier(rival, view) {
			view = rival
		}
	}
	for k, scaling := range space.Scalings { // Each search has an input either raw or scaled.
		if scaled := e.run.Inputs + k; words[1]>>k&1 == 0 {
			barred |= 1 << scaled
		} else {
			barred |= 1 << scaling.Input
		}
	}
	if spent := space.Views[view].Spent; core.Below(words[2], 4) > 0 && len(spent) < e.run.Inputs {
		for _, input := range spent {
			barred |= 1 << input
			if k := slices.IndexFunc(space.Scalings, func(s discover.Scaling) bool { return s.Input == input }); k >= 0 {
				barred |= 1 << (e.run.Inputs + k)
			}
		}
	}
	return view, barred
}

func (e *Engine) isLikelier(view, other int) bool {
	return math.IsInf(e.viewRecords[view], 1) || !math.IsInf(e.viewRecords[other], 1) && e.viewRecords[view] < e.viewRecords[other]
}

// scaledInputs has a bit for each.
func (e *Engine) scaledInputs() uint32 {
	return (1<<len(e.device.space.Scalings) - 1) << e.run.Inputs
}

// isPlain reports whether the search's graphs are models as they are.
func (e *Engine) isPlain(s search) bool {
	return s.view == 0 && s.barred&e.scaledInputs() == e.scaledInputs()
}

// merit is a deme's error and size as one number, of which less is better.
func (e *Engine) merit(deme int) float64 {
	return math.Log(e.scores[deme].Error) + 0.1*float64(e.sizeOf(deme))
}

// lag is the logarithm of a deme's error over the front's at its size.
func (e *Engine) lag(deme int) float64 {
	least := math.Inf(1)
	for _, entry := range e.front {
		if entry.Size <= e.sizeOf(deme) {
			least = entry.Error
		}
	}
	return math.Log(e.scores[deme].Error / least)
}

// refineBest refines the parents of demes that have settled, or have just gained on the front. The more
// credit the host has, the further a graph may lag behind the front, so it spends its share on the most promising.
func (e *Engine) refineBest(gained []bool) {
	const creditPerLag, mostLag, remembered = 5e6, 12, 256
	if !e.device.space.Refines() {
		return
	}
	e.credit = min(e.credit+e.device.refining, max(e.device.refining, mostLag*creditPerLag))
	var demes []int
	for deme, s := range e.searches {
		if !s.hasSettled(e.generation) && (!gained[deme] || e.lag(deme) >= -0.5) {
			continue
		}
		e.viewRecords[s.view] = min(e.viewRecords[s.view], e.merit(deme), math.MaxFloat64) // It has been tried, even if nothing was finite.
		if core.IsFinite(e.scores[deme].Error) {
			demes = append(demes, deme)
		}
	}
	slices.SortStableFunc(demes, func(a, b int) int { return cmp.Compare(e.merit(a), e.merit(b)) })
	for _, deme := range demes {
		merit := e.merit(deme) + 1e-3*float64(e.searches[deme].view) // Exact graphs differ in nothing else.
		isKnown := slices.ContainsFunc(e.refined, func(other float64) bool { return math.Abs(merit-other) < 1e-7 })
		if isKnown || max(e.lag(deme), -mostLag) > e.credit/creditPerLag {
			continue
		}
		entries, work := e.device.space.Refine(e.searches[deme].view, e.graphOf(deme), e.front)
		e.join(entries...)
		e.credit, e.refined = e.credit-work, append(slices.Clip(e.refined[max(0, len(e.refined)-remembered+1):]), merit)
	}
}
