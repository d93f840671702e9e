package convergence

import (
	"slices"

	"github.com/skerry-ea/skerry/internal/core"
)

// Sample is the best objective at a moment of a run.
type Sample struct {
	Seconds     float64 `json:"seconds"`
	Evaluations int64   `json:"evaluations"`
	Objective   float64 `json:"objective"`
}

const maxSamples = 2000

// history has a sample for each new best that is feasible. When it is full, every second one
// goes, so a run of any length takes the same room.
type history []Sample

func (h *history) add(s Sample) {
	if len(*h) == maxSamples {
		for i := range maxSamples / 2 {
			(*h)[i] = (*h)[2*i]
		}
		*h = (*h)[:maxSamples/2]
	}
	*h = append(*h, s)
}

func (t *Tracker) sample(f core.Fitness) Sample {
	return Sample{Seconds: t.elapsed.Seconds(), Evaluations: t.Evaluations(), Objective: t.task.Objective(f)}
}

// History returns how the best objective has moved, up to now. Of several objectives, it follows the first.
func (t *Tracker) History() []Sample {
	if t.retracted {
		return nil
	}
	samples := append([]Sample(nil), t.history...)
	a := t.Answer()
	if a == nil || !a.Feasible() {
		return samples
	}
	last := t.sample(a.Fitness)
	if a.Front != nil { // The answer is a compromise, and not the best.
		last = t.sample(t.Best())
	}
	if !slices.Contains(samples[max(0, len(samples)-1):], last) {
		samples = append(samples, last)
	}
	return samples
}
