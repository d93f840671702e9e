package cgp

import (
	"math"
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
	"github.com/skerry-ea/skerry/internal/discover"
)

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
