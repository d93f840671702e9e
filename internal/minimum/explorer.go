package minimum

import "github.com/skerry-ea/skerry/internal/local"

// explorer tries points for a check of an answer, on all of the rows or on a sample.
type explorer struct {
	*local.Explorer
	whole *Minimum

	resolutions []float64 // of each value at the answer, in a search for rivals
}

func (m *Minimum) explore(work float64) *explorer {
	if m.Sample != nil {
		if sample, err := m.Sample(); err == nil {
			return &explorer{Explorer: sample.Explore(work), whole: m}
		}
	}
	return &explorer{Explorer: m.Explore(work), whole: m}
}

func (e *explorer) isSample() bool { return e.Search != e.whole.Search }

// confirm carries a point that was found on a sample over to all of the rows.
func (e *explorer) confirm(found local.Point) local.Point {
	if !e.isSample() {
		return found
	}
	return e.whole.Polish(e.whole.At(found.Values), local.PolishWork/2)
}
